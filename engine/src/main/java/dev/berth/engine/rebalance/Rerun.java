package dev.berth.engine.rebalance;

import dev.berth.engine.explain.Decisions;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.StuckReplicas;
import dev.berth.engine.search.Booking;
import dev.berth.engine.search.Deadline;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Scope;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.waves.Waves;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Makes the next run's moves in this one. The search is heuristic and starts from what runs, so
 * from its own result it may find more. That only proposes: the search's working plan judges each
 * layout again.
 */
final class Rerun {
  private static final int MOST_RERUNS = 8;

  /** Over all reruns but the first, since each costs as much as the search. */
  private static final int MOST_BINDINGS = 40_000;

  private Rerun() {}

  static void untilNothingMoves(
      GoalSearch goalSearch,
      RebalanceStart rebalanceStart,
      PlanOptions options,
      Deadline deadline) {
    RebalancePlan working = goalSearch.workingPlan();
    int most = Math.min(MOST_RERUNS, 1 + MOST_BINDINGS / (1 + working.problem().items().size()));
    for (int run = 0;
        run < most
            && !goalSearch.effortSpent()
            && !working.changed().isEmpty()
            && !goalSearch.atZero()
            && !deadline.getAsBoolean();
        run++) {
      Fleet result = result(rebalanceStart, working);
      RebalanceStart next =
          new RebalanceStart(
              result, rulings(rebalanceStart, working, result), rebalanceStart.wanted(), options);
      RebalancePlan proposed =
          new GoalSearch(next, next.wanted().budget().unlimited(), options, deadline)
              .run()
              .workingPlan();
      if (proposed.changed().isEmpty()
          || !adopt(proposed, working, new Rounds(working, List.of(), false, options, deadline))) {
        return;
      }
      goalSearch.run();
    }
  }

  private static Fleet result(RebalanceStart rebalanceStart, RebalancePlan working) {
    List<Cluster> clusters =
        new Decisions(working.ledger())
            .clusterUse().stream()
                .map(use -> use.cluster().toBuilder().used(use.after()).build())
                .toList();
    List<Workload> workloads =
        working.problem().items().stream().map(item -> result(working, item)).toList();
    return Fleet.of(clusters, workloads, rebalanceStart.asPlanned().fleet().quotas());
  }

  private static Workload result(RebalancePlan working, Item item) {
    Workload.Builder workload = item.workload().toBuilder().runningNeeds(null);
    return decided(working, item)
        ? workload
            .clusters(Waves.shares(working.problem(), item, working.layout(item)))
            .placementChanged(false)
            .rescheduleRequested(false)
            .build()
        : workload.build();
  }

  private static boolean decided(RebalancePlan working, Item item) {
    return working.changed(item) || working.layout(item).placed();
  }

  /** The same verdicts, less those that asked for the decisions that have now been made. */
  private static Rulings rulings(
      RebalanceStart rebalanceStart, RebalancePlan working, Fleet result) {
    Scope.Builder scope = Scope.builder();
    for (Item item : working.problem().items()) {
      Workload after = result.workloads().get(item.index());
      boolean decided = decided(working, item);
      // The rules' verdicts are on the workload as it was, so they are given anew.
      scope.waive(after, any -> true);
      rebalanceStart.rulings().on(item.workload()).stream()
          .filter(
              each ->
                  !(decided && (each instanceof Verdict.Replan || each instanceof Verdict.Stuck)))
          .forEach(each -> scope.add(after, each));
      if (decided) {
        for (StuckReplicas stuck : working.stuck(item)) {
          scope.add(
              after,
              new Verdict.Stuck(
                  working.problem().clusterIndex().cluster(stuck.cluster()),
                  stuck.under(working.layout(item)),
                  stuck.reason()));
        }
      }
    }
    return rebalanceStart.rulings().within(scope.build());
  }

  /** Takes all of the proposed layouts, if each binding can go straight to its own. */
  private static boolean adopt(RebalancePlan proposed, RebalancePlan working, Rounds rounds) {
    List<Item> items =
        proposed.changed().stream()
            .map(theirs -> working.problem().items().get(theirs.index()))
            .sorted(Comparator.comparingInt(Item::rank))
            .toList();
    if (items.stream().anyMatch(item -> item.role() == Item.Role.FIXED)) {
      return false;
    }
    BiFunction<Item, Layout, @Nullable Layout> next =
        (item, was) -> {
          Booking booking = proposed.booking(item);
          working.improving(booking.improving());
          return booking.layout().placed()
              ? working.ledger().validate(item, booking.layout().seated(List.of()))
              : booking.layout();
        };
    boolean booked = working.relocate(items, item -> proposed.booking(item).reason(), next);
    working.improving(false);
    boolean allowed = booked && rounds.allow();
    working.undo(allowed ? working.mark() : 0);
    working.commit();
    return allowed;
  }
}
