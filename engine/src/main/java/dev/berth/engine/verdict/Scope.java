package dev.berth.engine.verdict;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What one operation holds still, frees to move, closes or sets aside. It never changes. It speaks
 * in verdicts, so that the search and the verifier read it as they read the rules: see {@link
 * Rulings#within}. Workloads count by name, so a scope also fits later states of its fleet.
 */
public final class Scope {
  private final Map<WorkloadId, List<Verdict>> added = new HashMap<>();
  private final Map<WorkloadId, Predicate<Verdict>> waived;
  private final List<Verdict> fleetWide;

  private Scope(
      Map<WorkloadId, List<Verdict>> added,
      Map<WorkloadId, Predicate<Verdict>> waived,
      List<Verdict> fleetWide) {
    added.forEach((id, verdicts) -> this.added.put(id, List.copyOf(verdicts)));
    this.waived = new HashMap<>(waived);
    this.fleetWide = List.copyOf(fleetWide);
  }

  /** Leaves some of a fleet's workloads exactly as they are. */
  public static Builder holding(Fleet fleet, Predicate<Workload> held, ScopeReason why) {
    Builder scope = builder();
    Reason reason = why.reason();
    fleet.workloads().stream().filter(held).forEach(each -> scope.hold(each, reason));
    return scope;
  }

  public static Builder builder() {
    return new Builder();
  }

  /** The same scope, silent about these workloads. */
  public Scope except(Set<WorkloadId> workloads) {
    Scope rest = new Scope(added, waived, fleetWide);
    rest.added.keySet().removeAll(workloads);
    rest.waived.keySet().removeAll(workloads);
    return rest;
  }

  /** A workload's own verdicts as this scope leaves them. */
  List<Verdict> amend(WorkloadId workload, List<Verdict> given) {
    List<Verdict> more = added.getOrDefault(workload, List.of());
    Predicate<Verdict> dropped = waived.get(workload);
    if (more.isEmpty() && dropped == null) {
      return given;
    }
    List<Verdict> amended = new ArrayList<>(given);
    if (dropped != null) {
      amended.removeIf(dropped);
    }
    amended.addAll(more);
    return Collections.unmodifiableList(amended);
  }

  List<Verdict> fleetWide() {
    return fleetWide;
  }

  /** A reason here is a {@link ScopeReason}'s, or that of the rule whose consequence it is. */
  public static final class Builder {
    private final Map<WorkloadId, List<Verdict>> added = new HashMap<>();
    private final Map<WorkloadId, Predicate<Verdict>> waived = new HashMap<>();
    private final List<Verdict> fleetWide = new ArrayList<>();

    private Builder() {}

    /** The workload is left exactly as it is. */
    public Builder hold(Workload workload, Reason reason) {
      return add(workload, new Verdict.Hold(reason));
    }

    /** The workload is planned again, settled or not. */
    public Builder replan(Workload workload, Reason reason) {
      return add(workload, new Verdict.Replan(Verdict.Mode.STEADY, reason));
    }

    public Builder close(
        Workload workload, Cluster cluster, Verdict.Closure closure, Reason reason) {
      return add(workload, new Verdict.Bar(closure, cluster, reason));
    }

    /** Keeps room from all but its owners, if it has any. */
    public Builder reserve(
        Cluster cluster, Resources amounts, @Nullable Workloads owners, Reason reason) {
      fleetWide.add(new Verdict.Reserve(cluster, amounts, owners, reason));
      return this;
    }

    /** A cap that follows from a rule's share. */
    Builder limit(Verdict.Limit limit) {
      fleetWide.add(limit);
      return this;
    }

    /** The cluster can grow by these amounts. */
    public Builder headroom(Cluster cluster, Resources amounts, Reason reason) {
      fleetWide.add(new Verdict.Headroom(cluster, amounts, reason));
      return this;
    }

    /** Any other verdict on one workload. */
    public Builder add(Workload workload, Verdict verdict) {
      added.computeIfAbsent(workload.id(), first -> new ArrayList<>(2)).add(verdict);
      return this;
    }

    /** Some of the verdicts on the workload itself do not bind this operation. */
    public Builder waive(Workload workload, Predicate<Verdict> which) {
      waived.merge(workload.id(), which, Predicate::or);
      return this;
    }

    public Scope build() {
      return new Scope(added, waived, fleetWide);
    }
  }
}
