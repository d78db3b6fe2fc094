package dev.berth.engine.plan;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Resources;

/**
 * A cluster's use after a plan. Its use before is {@link Cluster#used}.
 *
 * @param growth the capacity, yet to be autoscaled, that the plan relies on
 */
public record ClusterUse(Cluster cluster, Resources after, Resources growth) {}
