package dev.berth.engine.model;

/** One pod template of a workload that has several, such as Flink's task managers. */
public record Component(String name, int replicas, Requirements requirements) {
  public Component {
    if (replicas < 0) {
      throw new IllegalArgumentException("component " + name + " has " + replicas + " replicas");
    }
  }
}
