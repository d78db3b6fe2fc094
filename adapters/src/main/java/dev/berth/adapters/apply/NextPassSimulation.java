package dev.berth.adapters.apply;

import dev.berth.adapters.rules.RuleLoader;
import dev.berth.engine.Planner;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Runs the next scheduling pass on paper, on the fleet as a plan leaves it.
 *
 * @param involved the bindings that the plan relies on, moved or not
 * @param karmadas whether a binding is karmada-scheduler's
 */
record NextPassSimulation(
    Fleet fleet, Set<WorkloadId> involved, RuleBook rules, Predicate<WorkloadId> karmadas) {

  /** Why each move that would not last would not. What is stopped is meant to be placed again. */
  SortedMap<WorkloadId, String> reversals(
      Map<WorkloadId, LayoutDifference> shifts, Function<WorkloadId, String> terms) {
    SortedMap<WorkloadId, String> reversals = new TreeMap<>();
    for (boolean karmada : List.of(false, true)) {
      Predicate<WorkloadId> judged = id -> shifts.containsKey(id) && karmadas.test(id) == karmada;
      if (involved.stream().noneMatch(judged)) {
        continue;
      }
      Fleet after = after(shifts, terms, karmada);
      Rulings rulings = (karmada ? RuleLoader.load(List.of(), List.of()) : rules).evaluate(after);
      PlanOptions options =
          PlanOptions.defaults()
              .withSolver(karmada ? SolverChoice.KARMADA : SolverChoice.named("fast"));
      for (Decision next : Planner.plan(after, rulings, options).decisions()) {
        WorkloadId id = next.workload().id();
        LayoutDifference shift = shifts.get(id);
        if (shift != null && judged.test(id)) {
          reversal(shift, next, rulings, karmada ? "karmada-scheduler" : "Berth")
              .ifPresent(why -> reversals.put(id, why));
        }
      }
    }
    return reversals;
  }

  /** Room is left out, since a lack of it holds a move in place only for a while. */
  private Fleet after(
      Map<WorkloadId, LayoutDifference> shifts,
      Function<WorkloadId, String> terms,
      boolean karmada) {
    return Fleet.of(
        fleet.clusters().stream()
            .map(cluster -> cluster.toBuilder().used(Resources.NONE).build())
            .toList(),
        fleet.workloads().stream()
            .filter(each -> involved.contains(each.id()))
            .map(
                each -> {
                  LayoutDifference shift = shifts.get(each.id());
                  return shift == null
                      ? each.toBuilder().suspended(true).build()
                      : moved(each, shift, terms.apply(each.id()), karmada);
                })
            .filter(Workload::running)
            .toList(),
        List.of());
  }

  private static Workload moved(
      Workload workload, LayoutDifference shift, String term, boolean karmada) {
    return workload.toBuilder()
        .clusters(shift.to())
        .currentTerm(term)
        .evictedFrom(List.of())
        .reports(List.of())
        .runningNeeds(null)
        .earlierTolerations(null)
        .suspended(false)
        .rescheduleRequested(false)
        // karmada-scheduler places a duplicate again on every pass.
        .placementChanged(karmada && !workload.divided())
        .build();
  }

  private static Optional<String> reversal(
      LayoutDifference shift, Decision next, Rulings rulings, String scheduler) {
    LayoutDifference pass = new LayoutDifference(shift.to(), next.clusters());
    for (String cluster : pass.gaining()) {
      if (shift.losing().contains(cluster)) {
        String advice =
            next.workload().divided() ? "" : "; taint that cluster, or take it out of the policy";
        return Optional.of(scheduler + "'s next pass would put it back on " + cluster + advice);
      }
    }
    for (String cluster : pass.losing()) {
      if (shift.gaining().contains(cluster)) {
        return Optional.of(scheduler + "'s next pass would take it off " + cluster + " again");
      }
    }
    for (Verdict verdict : rulings.binding(next.workload())) {
      if (verdict instanceof Verdict.Evict evict
          && evict.seconds() <= 0
          && shift.gaining().contains(evict.cluster().name())) {
        return Optional.of(
            "it would be evicted from " + evict.cluster().name() + ": " + evict.reason().text());
      }
    }
    return Optional.empty();
  }
}
