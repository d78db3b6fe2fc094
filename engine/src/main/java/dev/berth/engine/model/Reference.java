package dev.berth.engine.model;

import java.util.Map;

/** An object that a template names, and that will follow it whether or not it has a binding yet. */
public record Reference(
    ResourceType type, String name, Map<String, String> labels, Map<String, String> annotations) {
  public Reference {
    labels = Sorted.copyOf(labels);
    annotations = Sorted.copyOf(annotations);
  }
}
