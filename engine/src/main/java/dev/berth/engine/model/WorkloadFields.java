package dev.berth.engine.model;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the input states of a {@link Workload}. It is public so that rules can read it. */
public abstract class WorkloadFields {
  WorkloadFields() {}

  public abstract WorkloadId id();

  public abstract ResourceType type();

  /** The template's name: {@code web} where the binding is {@code web-deployment}. */
  public abstract String name();

  /** The template's UID, which breaks ties in division; empty if unknown. */
  public abstract String uid();

  public abstract Map<String, String> labels();

  public abstract Map<String, String> annotations();

  /** Its label {@code berth.dev/team}, or else its namespace. */
  public final String team() {
    return labels().getOrDefault("berth.dev/team", id().namespace());
  }

  /** When the binding was created. One without a time counts as the newest. */
  public abstract @Nullable Instant created();

  /** What it runs, with the default requests of its namespace. */
  public abstract Needs needs();

  /** What its binding states, where defaults make that differ from {@link #needs}. */
  public abstract @Nullable Needs statedNeeds();

  /** What Karmada stored in its binding, where its template's needs are counted instead. */
  public abstract @Nullable Needs storedNeeds();

  /** The limits of one replica, or of one set of components; none if its template is unknown. */
  public abstract Resources limits();

  /** Null if it has one size on every cluster. */
  public abstract @Nullable Overrides overrides();

  /** What runs now, where a manifest changes the needs of a binding that is already placed. */
  public abstract @Nullable Needs runningNeeds();

  public abstract Placement placement();

  /** False for a binding without {@code spec.placement}, which only follows its parents. */
  public abstract boolean hasPlacement();

  /** Whether the placement differs from the one last applied, as Karmada compares them. */
  public abstract boolean placementChanged();

  /** Where it runs now, in stored order. */
  public abstract List<Share> clusters();

  /** The name of the {@code clusterAffinities} term in use; empty if none is recorded. */
  public abstract String currentTerm();

  /** Whether {@code rescheduleTriggeredAt} is later than {@code lastScheduledTime}. */
  public abstract boolean rescheduleRequested();

  /** The clusters that its eviction tasks name. */
  public abstract List<String> evictedFrom();

  public abstract int priority();

  /**
   * Its PriorityClass's {@code preemptionPolicy}: {@code PreemptLowerPriority} or {@code Never}.
   */
  public abstract String preemptionPolicy();

  /** Whether {@code suspension.scheduling} is set. */
  public abstract boolean suspended();

  /** Why it is not this scheduler's to change, as when it is another's; empty if it is. */
  public abstract String offLimits();

  /** Whether dispatch to every cluster is suspended. */
  public abstract boolean dispatchSuspended();

  public abstract List<String> dispatchSuspendedOn();

  /**
   * When a scheduler last placed it, from which its run counts; null if its binding does not say.
   */
  public abstract @Nullable Instant lastMoved();

  public abstract TemplateFacts template();

  /** {@code key=value}, or empty for no group. */
  public abstract String affinityGroup();

  /** {@code key=value}, or empty for no group. */
  public abstract String antiAffinityGroup();

  /** The bindings that this one follows as a dependency. */
  public abstract List<WorkloadId> requiredBy();

  /** What follows it on a control plane, which binds a dependency only once this is placed. */
  public abstract List<Reference> references();

  /** For a CustomResourceDefinition, the types that a cluster serves once it has it. */
  public abstract List<ResourceType> defines();

  public abstract FailoverPolicy failover();

  /** What its clusters say about their copies. */
  public abstract List<Report> reports();

  /** The tolerations of the placement last applied; null if that is the present one. */
  public abstract @Nullable List<Toleration> earlierTolerations();
}
