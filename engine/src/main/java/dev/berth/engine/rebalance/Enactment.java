package dev.berth.engine.rebalance;

import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verify.Proposal;
import dev.berth.engine.verify.Verifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Some waves of an operation, judged on the fleet as it has since become.
 *
 * @param decisions for the moves that are still to be made; none if there is an objection
 */
public record Enactment(List<Decision> decisions, List<String> objections) {
  /** Verifies the moves together. Those that have been made already are left out. */
  public static Enactment of(Operation operation, List<Wave> waves, Fleet fleet, Rulings rulings) {
    Problem problem = new Problem(fleet, Stage.loosen(fleet, rulings));
    Map<WorkloadId, Item> items = new HashMap<>();
    problem.items().forEach(item -> items.put(item.workload().id(), item));
    Set<WorkloadId> moved =
        waves.stream()
            .flatMap(wave -> wave.moves().stream())
            .map(Move::workload)
            .collect(Collectors.toSet());
    Map<Item, Decision> due = new LinkedHashMap<>();
    List<String> objections = new ArrayList<>();
    for (Decision planned : operation.plan().decisions()) {
      Workload then = planned.workload();
      Item item = items.get(then.id());
      if (!moved.contains(then.id()) || (item != null && done(planned, item.workload()))) {
        continue;
      }
      if (item == null || !same(then, item.workload())) {
        objections.add(then + (item == null ? " has been deleted" : " has changed"));
      } else {
        due.put(item, planned.toBuilder().workload(item.workload()).build());
      }
    }
    if (objections.isEmpty()) {
      objections.addAll(violations(problem, due));
    }
    return new Enactment(objections.isEmpty() ? List.copyOf(due.values()) : List.of(), objections);
  }

  /** A pending binding may have been placed as soon as an earlier wave made room. */
  private static boolean done(Decision planned, Workload now) {
    return Set.copyOf(now.clusters()).equals(Set.copyOf(planned.clusters()))
        || (!planned.workload().running() && now.running());
  }

  private static boolean same(Workload then, Workload now) {
    return then.clusters().equals(now.clusters())
        && then.needs().equals(now.needs())
        && then.placement().equals(now.placement());
  }

  /** The ledger only finds nodes for the pods. The verifier judges. */
  private static List<String> violations(Problem problem, Map<Item, Decision> due) {
    Ledger ledger = new Ledger(problem);
    due.keySet().forEach(ledger::lift);
    List<Proposal> proposals = new ArrayList<>();
    for (Item item : problem.items()) {
      Decision decision = due.get(item);
      if (decision == null) {
        proposals.add(new Proposal(item.workload(), item.workload().clusters(), false, List.of()));
        continue;
      }
      Layout bare = problem.layoutOf(item.workload(), decision.clusters()).under(0);
      Layout seated = Objects.requireNonNullElse(ledger.seat(item, bare), bare);
      ledger.land(item, seated);
      proposals.add(
          new Proposal(
              item.workload(),
              decision.clusters(),
              decision.status() != Status.PENDING,
              Itinerary.proposal(problem, item, seated).seatings()));
    }
    return Verifier.betweenWaves(problem.fleet(), problem.rulings(), proposals);
  }
}
