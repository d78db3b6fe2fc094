package dev.berth.engine.rebalance;

import dev.berth.engine.model.Share;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.InvalidPlanException;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.verify.Proposal;
import dev.berth.engine.verify.Verifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** A working plan's changes as waves, which the verifier has passed one by one. */
final class Waves {
  private Waves() {}

  static List<Wave> of(WorkingPlan working) {
    WavePlanner order = working.sequence();
    if (!order.sound()) {
      throw new InvalidPlanException(List.of("its changes cannot be put in any order"));
    }
    return order.waves().stream().map(steps -> wave(working, order, steps)).toList();
  }

  private static Wave wave(WorkingPlan working, WavePlanner order, List<WaveStep> steps) {
    List<Move> moves = new ArrayList<>();
    for (WaveStep step : steps) {
      for (int i = 0; i < step.changes().size(); i++) {
        Change change = step.changes().get(i);
        Item item = change.item();
        String reason =
            change.preempted()
                ? "preempted by " + order.preemptorOf(item)
                : item.workload().running() ? working.spot(item).reason() : RebalanceStart.PENDING;
        moves.add(move(working, item, item.current(), step.dips(i), reason));
      }
    }
    moves.sort(Comparator.comparing(Move::workload));
    return new Wave(moves);
  }

  /** The item's move from a layout to the one that it has on the working plan. */
  static Move move(WorkingPlan working, Item item, Layout from, boolean dip, String reason) {
    Layout to = working.layout(item);
    List<Share> after = shares(working.problem(), item, to);
    return new Move(
        item.workload().id(),
        shares(working.problem(), item, from),
        after,
        dip,
        reason,
        working.limits().restarts(item, from, to),
        dip ? CarriedState.of(item.workload(), after) : Map.of());
  }

  static List<Share> shares(Problem problem, Item item, Layout layout) {
    return !layout.placed() && Change.differs(item, layout)
        ? List.of()
        : problem.sharesOf(item, layout);
  }

  static Proposal proposal(Problem problem, Item item, Layout layout) {

    return new Proposal(
        item.workload(),
        shares(problem, item, layout),
        layout.placed(),
        problem.seatingsOf(layout));
  }

  /**
   * Checks the fleet during and after each wave.
   *
   * @param complete whether every fan-out should have all its clusters in the end
   * @throws InvalidPlanException if the verifier refuses any of it
   */
  static void verify(WorkingPlan working, List<Wave> waves, boolean complete) {
    Problem problem = working.problem();
    Map<WorkloadId, Item> items = new HashMap<>();
    problem.items().forEach(item -> items.put(item.workload().id(), item));
    List<Proposal> state =
        new ArrayList<>(
            problem.items().stream().map(item -> proposal(problem, item, item.current())).toList());
    for (int done = 0; done < waves.size(); done++) {
      List<Proposal> meanwhile = new ArrayList<>(state);
      for (Move move : waves.get(done).moves()) {
        Item item = Objects.requireNonNull(items.get(move.workload()));
        meanwhile.set(
            item.index(), new Proposal(item.workload(), meanwhile(move), false, List.of()));
        state.set(item.index(), proposal(problem, item, working.layout(item)));
      }
      refuse(Verifier.duringWave(problem.fleet(), problem.rulings(), meanwhile));
      if (done + 1 < waves.size()) {
        refuse(Verifier.betweenWaves(problem.fleet(), problem.rulings(), state));
      }
    }
    List<Proposal> end =
        problem.items().stream()
            .map(item -> proposal(problem, item, working.layout(item)))
            .toList();
    refuse(
        complete && !working.withholdsRoom()
            ? Verifier.violations(problem.fleet(), problem.rulings(), end)
            : Verifier.betweenWaves(problem.fleet(), problem.rulings(), end));
  }

  /** What runs in the middle of a move: both layouts or, if it dips, what they have in common. */
  static List<Share> meanwhile(Move move) {
    Map<String, Integer> from = new TreeMap<>();
    move.from().forEach(share -> from.put(share.cluster(), share.replicas()));
    Map<String, Integer> running = move.dip() ? new TreeMap<>() : from;
    for (Share share : move.to()) {
      if (!move.dip()) {
        running.merge(share.cluster(), share.replicas(), Math::max);
      } else if (from.containsKey(share.cluster())) {
        running.put(share.cluster(), Math.min(share.replicas(), from.get(share.cluster())));
      }
    }
    return running.entrySet().stream()
        .map(entry -> new Share(entry.getKey(), entry.getValue()))
        .toList();
  }

  static void refuse(List<String> violations) {
    if (!violations.isEmpty()) {
      throw new InvalidPlanException(violations);
    }
  }
}
