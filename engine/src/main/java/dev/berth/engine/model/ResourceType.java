package dev.berth.engine.model;

/** An API version and kind, such as {@code apps/v1 Deployment}. */
public record ResourceType(String apiVersion, String kind) implements Subject {
  @Override
  public String toString() {
    return apiVersion + " " + kind;
  }
}
