package dev.berth.engine.model;

/** An entry of {@code spec.clusters}. Component sets and non-workloads have 0 replicas. */
public record Share(String cluster, int replicas) {
  public Share {
    if (replicas < 0) {
      throw new IllegalArgumentException(cluster + " cannot have " + replicas + " replicas");
    }
  }

  @Override
  public String toString() {
    return replicas == 0 ? cluster : cluster + ":" + replicas;
  }
}
