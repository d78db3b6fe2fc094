package dev.berth.engine.model;

/** A binding's name. A ClusterResourceBinding has an empty namespace. */
public record WorkloadId(String namespace, String name) implements Comparable<WorkloadId> {
  public String bindingKind() {
    return namespace.isEmpty() ? "ClusterResourceBinding" : "ResourceBinding";
  }

  @Override
  public int compareTo(WorkloadId other) {
    int byNamespace = namespace.compareTo(other.namespace);
    return byNamespace != 0 ? byNamespace : name.compareTo(other.name);
  }

  @Override
  public String toString() {
    return namespace.isEmpty() ? name : namespace + "/" + name;
  }
}
