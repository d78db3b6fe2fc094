package dev.berth.engine.rebalance;

import dev.berth.engine.explain.Decisions;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.StuckReplicas;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.Comparator;
import java.util.List;

/**
 * Makes the next run's moves in this one. The search is heuristic and starts from what runs, so
 * from its own result it may find more. That only proposes: the campaign's board judges each layout
 * again.
 */
final class Rerun {
  private static final int MOST_RERUNS = 8;

  private Rerun() {}

  static void untilNothingMoves(
      Campaign campaign, Stage stage, RebalanceOptions wanted, PlanOptions options, Clock clock) {
    Board board = campaign.board();
    for (int run = 0;
        run < MOST_RERUNS && !board.changed().isEmpty() && !campaign.atZero() && !clock.expired();
        run++) {
      Fleet result = result(stage, board);
      Stage next =
          new Stage(
              result, rulings(stage, board, result), wanted, options.withTimeLimit(clock.left()));
      Board proposed =
          new Campaign(next, wanted.goals(), wanted.budget().unlimited(), options, clock)
              .run()
              .board();
      if (proposed.changed().isEmpty() || !adopt(proposed, board, clock)) {
        return;
      }
      campaign.run();
    }
  }

  private static Fleet result(Stage stage, Board board) {
    List<Cluster> clusters =
        new Decisions(board.ledger())
            .clusterUse().stream()
                .map(use -> use.cluster().toBuilder().used(use.after()).build())
                .toList();
    List<Workload> workloads =
        board.problem().items().stream().map(item -> result(board, item)).toList();
    return Fleet.of(clusters, workloads, stage.asPlanned().fleet().quotas());
  }

  private static Workload result(Board board, Item item) {
    Workload.Builder workload = item.workload().toBuilder().runningNeeds(null);
    return decided(board, item)
        ? workload
            .clusters(Itinerary.shares(board.problem(), item, board.layout(item)))
            .placementChanged(false)
            .rescheduleRequested(false)
            .build()
        : workload.build();
  }

  private static boolean decided(Board board, Item item) {
    return board.changed(item) || board.layout(item).placed();
  }

  /** The same verdicts, less those that asked for the decisions that have now been made. */
  private static Rulings rulings(Stage stage, Board board, Fleet result) {
    Rulings rulings = stage.rulings().copy();
    for (Item item : board.problem().items()) {
      Workload after = result.workloads().get(item.index());
      if (!after.equals(item.workload())) {
        stage.rulings().on(item.workload()).forEach(verdict -> rulings.inherit(after, verdict));
      }
      if (decided(board, item)) {
        rulings.withdraw(
            after,
            verdict -> verdict instanceof Verdict.Replan || verdict instanceof Verdict.Stuck);
        for (StuckReplicas stuck : board.stuck(item)) {
          rulings.inherit(
              after,
              new Verdict.Stuck(
                  board.problem().geography().cluster(stuck.cluster()),
                  stuck.under(board.layout(item)),
                  stuck.reason()));
        }
      }
    }
    return rulings;
  }

  /** Takes all of the proposed layouts, if each binding can go straight to its own. */
  private static boolean adopt(Board proposed, Board board, Clock clock) {
    Referee referee = new Referee(board, List.of(), false, clock);
    Referee.Trial trial = referee.begin();
    List<Item> items =
        proposed.changed().stream()
            .map(theirs -> board.problem().items().get(theirs.index()))
            .sorted(Comparator.comparingInt(Item::rank))
            .toList();
    if (items.stream().anyMatch(item -> item.role() == Item.Role.FIXED)) {
      return false;
    }
    items.forEach(board::lift);
    for (Item item : items) {
      Board.Spot spot = proposed.spot(item);
      Layout layout =
          spot.layout().placed()
              ? board.ledger().validate(item, spot.layout().seated(List.of()))
              : spot.layout();
      if (layout == null) {
        return referee.settle(trial, false);
      }
      board.improving(spot.improving());
      board.land(item, layout, spot.reason());
      board.improving(false);
    }
    return referee.settle(trial, new Relocator(board, item -> false).staysTogether(items));
  }
}
