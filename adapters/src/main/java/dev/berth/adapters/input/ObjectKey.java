package dev.berth.adapters.input;

import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.WorkloadId;
import java.util.Map;

/** What makes two objects the same object. The namespace is empty for an object that is in none. */
public record ObjectKey(String kind, String group, String namespace, String name)
    implements Comparable<ObjectKey> {

  /** What Berth reads an object for. */
  public enum Role {
    CLUSTER,
    BINDING,
    QUOTA,
    POLICY,
    PRIORITY_CLASS,
    DEFINITION,
    /** Anything else, which a policy may select. */
    TEMPLATE
  }

  private static final Map<ResourceType, Role> ROLES =
      Map.of(
          grouped(Kinds.CLUSTER), Role.CLUSTER,
          grouped(Kinds.BINDING), Role.BINDING,
          grouped(Kinds.CLUSTER_BINDING), Role.BINDING,
          grouped(Kinds.QUOTA), Role.QUOTA,
          grouped(Kinds.POLICY), Role.POLICY,
          grouped(Kinds.CLUSTER_POLICY), Role.POLICY,
          grouped(Kinds.PRIORITY_CLASS), Role.PRIORITY_CLASS,
          grouped(Kinds.DEFINITION), Role.DEFINITION);

  public static ObjectKey of(String apiVersion, String kind, String namespace, String name) {
    return new ObjectKey(kind, Kinds.group(apiVersion), namespace, name);
  }

  public static ObjectKey of(ResourceType type, String namespace, String name) {
    return of(type.apiVersion(), type.kind(), namespace, name);
  }

  public static ObjectKey ofCluster(String name) {
    return of(Kinds.CLUSTER, "", name);
  }

  public static ObjectKey of(WorkloadId binding) {
    return of(
        Kinds.BINDING.apiVersion(), binding.bindingKind(), binding.namespace(), binding.name());
  }

  private static ResourceType grouped(ResourceType type) {
    return new ResourceType(Kinds.group(type.apiVersion()), type.kind());
  }

  public Role role() {
    return ROLES.getOrDefault(new ResourceType(group, kind), Role.TEMPLATE);
  }

  /** Such as {@code apps/Deployment}, or {@code /Service} in the core group. */
  String groupKind() {
    return group + "/" + kind;
  }

  /** Whether it is of this type, in any version of its API. */
  boolean is(ResourceType type) {
    return kind.equals(type.kind()) && group.equals(Kinds.group(type.apiVersion()));
  }

  /** Its namespace and name, which for a binding are its workload's. */
  public WorkloadId id() {
    return new WorkloadId(namespace, name);
  }

  @Override
  public int compareTo(ObjectKey other) {
    int order = kind.equals(other.kind) ? 0 : kind.compareTo(other.kind);
    order = (order != 0 || group.equals(other.group)) ? order : group.compareTo(other.group);
    order = order != 0 ? order : namespace.compareTo(other.namespace);
    return order != 0 ? order : name.compareTo(other.name);
  }

  /** A record's own hash makes ns-1/app-20 collide with ns-2/app-10. */
  @Override
  public int hashCode() {
    return (kind.hashCode() * 1_000_003 + namespace.hashCode()) * 1_000_003 + name.hashCode();
  }

  @Override
  public String toString() {
    return kind + " " + id();
  }
}
