package dev.berth.engine.incremental;

import dev.berth.engine.Planner;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Status;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Scope;
import dev.berth.engine.verdict.ScopeReason;
import dev.berth.engine.verdict.Workloads;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * Room kept for a binding that has waited long, and for its gang, so that smaller ones cannot take
 * each piece of it as it comes free.
 *
 * @param amounts by cluster
 */
public record SetAside(WorkloadId owner, int priority, SortedMap<String, Resources> amounts) {

  private static final int STEPS = 4;

  /**
   * Finds where the workload would fit soonest if the clusters drained evenly. There is nothing to
   * set aside if it would never fit, or if room is not what it lacks.
   *
   * @param evenIfFree whether room that it could take now is kept for it too
   */
  public static Optional<SetAside> find(
      IncrementalFleet incremental, Workload workload, boolean evenIfFree, PlanOptions options) {
    for (int step = STEPS; step >= 0; step--) {
      BigDecimal share = BigDecimal.valueOf((double) step / STEPS);
      List<Decision> gang =
          trial(incremental, workload, cluster -> drained(cluster, share), options);
      Decision decision = decisionOn(workload, gang);
      if (decision.status() != Status.PENDING) {
        SortedMap<String, Resources> amounts = new TreeMap<>();
        gang.forEach(each -> add(incremental, each.workload(), each.clusters(), amounts));
        return step == STEPS && !evenIfFree
            ? Optional.empty()
            : Optional.of(new SetAside(workload.id(), decision.priority(), amounts));
      }
    }
    return Optional.empty();
  }

  /** What the workload would take on these clusters, kept from all up to the priority. */
  public static SetAside of(
      IncrementalFleet incremental, Workload workload, int priority, List<Share> clusters) {
    SortedMap<String, Resources> amounts = new TreeMap<>();
    add(incremental, workload, clusters, amounts);
    return new SetAside(workload.id(), priority, amounts);
  }

  private static void add(
      IncrementalFleet incremental,
      Workload workload,
      List<Share> clusters,
      Map<String, Resources> amounts) {
    for (Share each : clusters) {
      Cluster cluster = incremental.reported(each.cluster());
      if (cluster != null) {
        amounts.merge(
            cluster.name(), workload.sizeOn(cluster).footprint(each.replicas()), Resources::plus);
      }
    }
  }

  /** Whether the workload would be placed if the clusters of this set-aside emptied. */
  public boolean couldSuffice(
      IncrementalFleet incremental, Workload workload, PlanOptions options) {
    UnaryOperator<Cluster> emptied =
        each -> amounts.containsKey(each.name()) ? drained(each, BigDecimal.ZERO) : each;
    Decision decision = decisionOn(workload, trial(incremental, workload, emptied, options));
    return decision.status() != Status.PENDING;
  }

  private static List<Decision> trial(
      IncrementalFleet incremental,
      Workload workload,
      UnaryOperator<Cluster> asIf,
      PlanOptions options) {
    Excerpt trial = incremental.excerpt(List.of(workload), Set.of(), asIf, null);
    return trial.decisions(Planner.plan(trial.fleet(), trial.rulings(), options));
  }

  private static Decision decisionOn(Workload workload, List<Decision> decisions) {
    return decisions.stream()
        .filter(each -> each.workload().id().equals(workload.id()))
        .findFirst()
        .orElseThrow();
  }

  private static Cluster drained(Cluster cluster, BigDecimal share) {
    Map<String, Quantity> used = new TreeMap<>(cluster.used().asMap());
    used.replaceAll((name, amount) -> Quantity.of(amount.value().multiply(share), amount.binary()));
    return cluster.toBuilder().used(Resources.of(used)).nodes(List.of()).grades(List.of()).build();
  }

  /** Keeps the room from the whole batch, but for work of a higher priority. */
  void impose(
      Scope.Builder scope,
      Fleet fleet,
      Rulings rulings,
      List<Workload> waiting,
      Collection<Workload> batch) {
    List<Workload> owners = new ArrayList<>(waiting);
    batch.stream()
        .filter(each -> Prevailing.priority(rulings.binding(each)) > priority)
        .forEach(owners::add);

    for (Cluster cluster : fleet.clusters()) {
      Resources kept = amounts.get(cluster.name());
      if (kept != null) {
        scope.reserve(cluster, kept, Workloads.of(owners), ScopeReason.SET_ASIDE.reason(owner));
      }
    }
  }
}
