package dev.berth.engine.model;

/** An API version and kind, such as {@code apps/v1 Deployment}. */
public record ResourceType(String apiVersion, String kind) implements Subject {
  /** Whether its pods do a piece of work and end, as a Job's do. */
  public boolean runsToCompletion() {
    return Completion.isExpectedOf(kind);
  }

  @Override
  public String toString() {
    return apiVersion + " " + kind;
  }
}
