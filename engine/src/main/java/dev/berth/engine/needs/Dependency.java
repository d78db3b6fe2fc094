package dev.berth.engine.needs;

import dev.berth.engine.model.LabelSelector;
import dev.berth.engine.model.ResourceType;

/**
 * An object in its workload's namespace that follows the workload to its clusters.
 *
 * @param name empty where the selector picks the objects
 */
public record Dependency(ResourceType type, String name, LabelSelector selector) {}
