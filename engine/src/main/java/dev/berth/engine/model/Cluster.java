package dev.berth.engine.model;

import com.google.auto.value.AutoValue;
import com.google.auto.value.extension.memoized.Memoized;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A member cluster. An absent provider or region is empty. */
@AutoValue
public abstract class Cluster implements ClusterSet {
  /** The annotation that, as "true", closes a cluster to new work. */
  public static final String CORDONED = "berth.dev/cordoned";

  Cluster() {}

  public abstract String name();

  public abstract Map<String, String> labels();

  public abstract Map<String, String> annotations();

  public abstract String provider();

  public abstract String region();

  public abstract List<String> zones();

  public abstract List<Taint> taints();

  /** Whether it has a deletion timestamp. */
  public abstract boolean terminating();

  public final boolean cordoned() {
    return "true".equals(annotations().get(CORDONED));
  }

  /** False if it has a Ready condition that is not true. */
  public abstract boolean ready();

  /** False if a control plane holds it, and it has never reported. */
  public abstract boolean reported();

  /** Whether it comes from a control plane, and not from a file written by hand. */
  public abstract boolean registered();

  /** Whether it is Ready and has reported, and Karmada has not tainted it as out of reach. */
  public final boolean healthy() {
    return ready() && reported() && taints().stream().noneMatch(Taint::marksOutage);
  }

  /** False without {@code apiEnablements}: the cluster is then taken to serve every API. */
  public abstract boolean apisKnown();

  public abstract Set<ResourceType> apis();

  /** False without a {@code resourceSummary}: the cluster is then taken to have room. */
  public abstract boolean capacityKnown();

  public abstract Resources allocatable();

  /** False without {@code allocated}: a {@link Fleet} then adds its bindings to {@link #used}. */
  public abstract boolean useKnown();

  /** Allocated plus allocating, but for what is {@link #unstartable}. */
  public abstract Resources used();

  /** What its pods that have no node ask for: {@code allocating}, as reported. */
  public abstract Resources unscheduled();

  /** The part of {@code allocating} that is for pods larger than the whole cluster. */
  public abstract Resources unstartable();

  public abstract NodeSummary nodeSummary();

  /** The share of {@link #allocatable} of the nodes that are not ready, were all nodes alike. */
  @Memoized
  public Resources unreadyRoom() {
    if (nodeSummary().unready() == 0 || !nodes().isEmpty()) {
      return Resources.NONE;
    }
    Map<String, Quantity> room = new TreeMap<>(allocatable().asMap());
    room.replaceAll(
        (name, all) -> {
          long units = Math.max(0, all.unitsRoundedDown(name));
          int total = nodeSummary().total();
          int unready = nodeSummary().unready();
          return Quantity.ofUnits(name, units / total * unready + units % total * unready / total);
        });
    return Resources.of(room);
  }

  /**
   * The most replicas, or sets of components, that it has nodes for if the workload's pods may not
   * share one. Without a count of nodes there is no limit.
   */
  public final int nodesFor(Workload workload) {
    long most = Integer.MAX_VALUE;
    for (Component part : workload.needs().unitParts()) {
      if (part.replicas() > 0 && workload.template().onePerNode(part)) {
        if (!nodes().isEmpty()) {
          long accepted = nodes().stream().filter(part.requirements().nodeClaim()::accepts).count();
          most = Math.min(most, accepted / part.replicas());
        } else if (nodeSummary().known()) {
          most = Math.min(most, nodeSummary().ready() / part.replicas());
        }
      }
    }
    return (int) most;
  }

  /** The resource models that apply, lowest grade first, those with no node included. */
  public abstract List<NodeGrade> grades();

  /** Its nodes in name order, where the input has them. */
  public abstract List<Node> nodes();

  /** Its own ResourceQuotas, where the input has them. */
  public abstract List<MemberQuota> quotas();

  /** Negative for a resource of which more is used than is allocatable. */
  @Memoized
  public Resources free() {
    return allocatable().minus(used());
  }

  /** The share of a resource in use, from 0; 0 where the cluster has none of it. */
  public final double utilization(String resource) {
    return allocatable().has(resource)
        ? used().amount(resource) / allocatable().amount(resource)
        : 0;
  }

  public final boolean serves(ResourceType type) {
    return !apisKnown() || apis().contains(type);
  }

  /** Whether it has the field or label that the topology groups by. */
  public final boolean has(Topology topology) {
    return !topology.domainsOf(this).isEmpty();
  }

  /** Its first zone; empty if it has none. */
  public final String zone() {
    return zones().isEmpty() ? "" : zones().get(0);
  }

  public final String labelOrUnset(String key) {
    return labels().getOrDefault(key, "unset");
  }

  /** Whether it has an annotation or label of this name, for {@link #number}. */
  public final boolean hasProperty(String key) {
    return annotations().containsKey(key) || labels().containsKey(key);
  }

  /**
   * A numeric property, such as a price, from the annotation or else the label of that name.
   *
   * @throws IllegalArgumentException if it is absent or no number
   */
  public final double number(String key) {
    return propertyReader().number(key);
  }

  /** The same for a version. */
  public final Version version(String key) {
    return propertyReader().version(key);
  }

  @Memoized
  PropertyReader propertyReader() {
    return new PropertyReader("cluster " + name(), annotations(), labels());
  }

  @Override
  public final boolean matches(Cluster cluster) {
    return name().equals(cluster.name());
  }

  @Override
  public final int hashCode() {
    return name().hashCode();
  }

  @Override
  public final String toString() {
    return name();
  }

  public abstract Builder toBuilder();

  /** Starts from a cluster of which nothing but the name is known. */
  public static Builder builder(String name) {
    return new AutoValue_Cluster.Builder()
        .name(name)
        .labels(Collections.emptyMap())
        .annotations(Collections.emptyMap())
        .provider("")
        .region("")
        .zones(List.of())
        .taints(List.of())
        .terminating(false)
        .ready(true)
        .reported(true)
        .registered(false)
        .unstartable(Resources.NONE)
        .nodeSummary(NodeSummary.UNKNOWN)
        .apisKnown(false)
        .apis(Set.of())
        .capacityKnown(false)
        .allocatable(Resources.NONE)
        .useKnown(false)
        .used(Resources.NONE)
        .quotas(List.of())
        .unscheduled(Resources.NONE)
        .grades(List.of())
        .nodes(List.of());
  }

  /** Takes its collections as they are: do not change them afterwards. */
  @AutoValue.Builder
  public abstract static class Builder {
    public abstract Builder name(String value);

    public abstract Builder labels(Map<String, String> value);

    public abstract Builder annotations(Map<String, String> value);

    public abstract Builder provider(String value);

    public abstract Builder region(String value);

    public abstract Builder zones(List<String> value);

    public abstract Builder taints(List<Taint> value);

    public abstract Builder terminating(boolean value);

    public abstract Builder ready(boolean value);

    public abstract Builder reported(boolean value);

    public abstract Builder registered(boolean value);

    public abstract Builder unstartable(Resources value);

    public abstract Builder nodeSummary(NodeSummary value);

    public abstract Builder apisKnown(boolean value);

    public abstract Builder apis(Set<ResourceType> value);

    public abstract Builder capacityKnown(boolean value);

    public abstract Builder allocatable(Resources value);

    public abstract Builder useKnown(boolean value);

    public abstract Builder used(Resources value);

    public abstract Builder unscheduled(Resources value);

    public abstract Builder grades(List<NodeGrade> value);

    public abstract Builder nodes(List<Node> value);

    public abstract Builder quotas(List<MemberQuota> value);

    public abstract Cluster build();
  }
}
