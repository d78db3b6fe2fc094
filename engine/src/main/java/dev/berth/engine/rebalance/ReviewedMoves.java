package dev.berth.engine.rebalance;

import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Cause;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import dev.berth.engine.problem.Footprints;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.KeptSoftVerdicts;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Scope;
import dev.berth.engine.verify.Proposal;
import dev.berth.engine.verify.Verifier;
import dev.berth.engine.waves.BookedDecisions;
import dev.berth.engine.waves.Move;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Some moves of a reviewed plan, judged on the fleet as it has since become.
 *
 * @param decisions one for each move; none if there is an objection
 */
public record ReviewedMoves(List<Decision> decisions, List<String> objections) {
  /**
   * Verifies the moves together. Each starts from where its binding is.
   *
   * @param terms the affinity term of each binding after its move
   * @param drained the clusters that the plan empties, over which fixed weights no longer split
   * @param undoes whether what the moves stop was started by the plan that they take back
   */
  public static ReviewedMoves of(
      List<Move> moves,
      Function<WorkloadId, String> terms,
      Set<String> drained,
      boolean undoes,
      Fleet fleet,
      RuleBook rules) {
    Map<WorkloadId, Move> byId = new HashMap<>();
    moves.forEach(move -> byId.put(move.workload(), move));
    Predicate<Workload> takenBack =
        each -> {
          Move move = byId.get(each.id());
          return undoes && move != null && move.to().isEmpty();
        };
    Fleet judged = undoes ? stopped(fleet, takenBack) : fleet;
    Rulings rulings = rules.evaluate(judged);
    Scope.Builder drains = Scope.builder();
    Map<WorkloadId, Decision> due = new LinkedHashMap<>();
    List<Decision> decisions = new ArrayList<>();
    for (Workload workload : fleet.workloads()) {
      Move move = byId.get(workload.id());
      if (move != null) {
        Decision decision = decision(workload, move, terms.apply(workload.id()), rulings);
        decisions.add(decision);
        if (!takenBack.test(workload)) {
          due.put(workload.id(), decision);
          judged.clusters().stream()
              .filter(cluster -> drained.contains(cluster.name()))
              .forEach(
                  cluster ->
                      RebalanceScope.close(drains, workload, cluster, endsOn(move, cluster)));
        }
      }
    }
    Rulings movable = rulings.within(RebalanceScope.movable(judged, rulings));
    Problem problem = new Problem(judged, movable, drains.build(), Catalogue.CONSTRAINTS);
    List<String> objections = violations(problem, due);
    if (!objections.isEmpty()) {
      Function<Item, Layout> after =
          item -> {
            Decision decision = due.get(item.workload().id());
            Layout layout =
                decision == null
                    ? item.current()
                    : problem.layoutOf(item.workload(), decision.clusters());
            return layout.under(item.termOf(layout));
          };
      objections = violations(KeptSoftVerdicts.under(problem, after), due);
    }
    return new ReviewedMoves(objections.isEmpty() ? decisions : List.of(), objections);
  }

  private static boolean endsOn(Move move, Cluster cluster) {
    return move.to().stream().anyMatch(share -> share.cluster().equals(cluster.name()));
  }

  /** The fleet once some workloads have given up their room. */
  private static Fleet stopped(Fleet fleet, Predicate<Workload> stops) {
    List<Workload> stopping = fleet.workloads().stream().filter(stops).toList();
    return fleet
        .withClusters(Footprints.without(fleet.clusters(), stopping))
        .replacing(
            stopping.stream().map(each -> each.toBuilder().clusters(List.of()).build()).toList());
  }

  private static Decision decision(Workload workload, Move move, String term, Rulings rulings) {
    Decision.Builder decision =
        Decision.builder(workload, Status.PLACED)
            .clusters(move.to())
            .term(term)
            .priority(Prevailing.priority(rulings.binding(workload)));
    long placed = move.to().stream().mapToLong(Share::replicas).sum();
    if (move.to().isEmpty() && !workload.needs().scaledToZero()) {
      decision.status(Status.PENDING).cause(Cause.PREEMPTED).reason(move.reason());
    } else if (workload.divided() && placed < workload.replicas()) {
      decision
          .status(Status.PARTIAL)
          .cause(Cause.PLACED_IN_PART)
          .reason(placed + " of its " + workload.replicas() + " replicas have room");
    }
    return decision.build();
  }

  private static List<String> violations(Problem problem, Map<WorkloadId, Decision> due) {
    List<Proposal> proposals = BookedDecisions.of(problem, due).proposals();
    return Verifier.betweenWaves(problem.fleet(), problem.rulings(), proposals);
  }
}
