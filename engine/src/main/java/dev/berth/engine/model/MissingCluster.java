package dev.berth.engine.model;

/** A cluster that some binding runs on, and that the fleet does not have. */
public record MissingCluster(String name) {
  /** For verdicts, which name clusters. Nothing but its name is known. */
  public Cluster cluster() {
    return Cluster.builder(name).ready(false).build();
  }
}
