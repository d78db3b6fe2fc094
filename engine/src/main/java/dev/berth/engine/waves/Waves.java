package dev.berth.engine.waves;

import dev.berth.engine.model.Share;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.InvalidPlanException;
import dev.berth.engine.problem.AffinityComponent;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.verify.Proposal;
import dev.berth.engine.verify.Verifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A plan's changes as waves, which the verifier has passed one by one. */
public final class Waves {
  private Waves() {}

  /** {@code reasons} says why each running item changes. */
  public static List<Wave> of(WavePlanner order, Function<Item, String> reasons) {
    if (!order.sound()) {
      throw new InvalidPlanException(List.of("its changes cannot be put in any order"));
    }
    return order.waves().stream().map(steps -> wave(order, steps, reasons)).toList();
  }

  /** The waves of those decisions that change one of the problem's workloads. */
  public static List<Wave> of(Problem problem, List<Decision> decisions) {
    Map<WorkloadId, List<Share>> targets =
        decisions.stream()
            .filter(Decision::changed)
            .collect(Collectors.toMap(each -> each.workload().id(), Decision::clusters));
    List<Change> changes = new ArrayList<>();
    // Not only the movable: a settled Service changes if its pods do.
    for (Item item : problem.items()) {
      List<Share> to = targets.get(item.workload().id());
      Layout layout = to == null ? item.current() : problem.layoutOf(item.workload(), to).under(0);
      if (Change.differs(item, layout)) {
        changes.add(Change.of(problem, item, layout));
      }
    }
    changes.sort(Comparator.comparingInt(change -> change.item().rank()));
    return of(
        WavePlanner.of(problem, AffinityComponent.all(problem), changes, item -> 0),
        item -> reason(problem, item, Objects.requireNonNull(targets.get(item.workload().id()))));
  }

  private static String reason(Problem problem, Item item, List<Share> to) {
    Verdict.Replan replan = Prevailing.replan(problem.rulings().binding(item.workload()));
    boolean followsPods =
        item.role() != Item.Role.OPEN && !to.containsAll(item.workload().clusters());
    return followsPods || replan == null ? "follows its pods" : replan.reason().text();
  }

  private static Wave wave(
      WavePlanner order, List<WaveStep> steps, Function<Item, String> reasons) {
    List<Move> moves = new ArrayList<>();
    for (WaveStep step : steps) {
      for (int i = 0; i < step.changes().size(); i++) {
        Change change = step.changes().get(i);
        Item item = change.item();
        String reason =
            change.preempted()
                ? "preempted by " + order.preemptorOf(item)
                : item.workload().running() ? reasons.apply(item) : Move.PENDING;
        moves.add(move(order.problem(), item, item.current(), change.to(), step.dips(i), reason));
      }
    }
    moves.sort(Comparator.comparing(Move::workload));
    return new Wave(moves);
  }

  public static Move move(
      Problem problem, Item item, Layout from, Layout to, boolean dip, String reason) {
    List<Share> after = shares(problem, item, to);
    return new Move(
        item.workload().id(),
        shares(problem, item, from),
        after,
        dip,
        reason,
        Change.restarts(item, from, to),
        dip ? CarriedState.of(item.workload(), after) : Map.of());
  }

  public static List<Share> shares(Problem problem, Item item, Layout layout) {
    return !layout.placed() && Change.differs(item, layout)
        ? List.of()
        : problem.sharesOf(item, layout);
  }

  public static Proposal proposal(Problem problem, Item item, Layout layout) {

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
  public static void verify(
      Problem problem, Function<Item, Layout> layouts, List<Wave> waves, boolean complete) {
    Map<WorkloadId, Item> items = new HashMap<>();
    problem.items().forEach(item -> items.put(item.workload().id(), item));
    List<Proposal> state =
        new ArrayList<>(
            problem.items().stream().map(item -> proposal(problem, item, item.current())).toList());
    for (int done = 0; done < waves.size(); done++) {
      List<Proposal> meanwhile = new ArrayList<>(state);
      for (Move move : waves.get(done).moves()) {
        Item item = Objects.requireNonNull(items.get(move.workload()));
        meanwhile.set(item.index(), new Proposal(item.workload(), move.midway(), false, List.of()));
        state.set(item.index(), proposal(problem, item, layouts.apply(item)));
      }
      refuse(Verifier.duringWave(problem.fleet(), problem.rulings(), meanwhile));
      if (done + 1 < waves.size()) {
        refuse(Verifier.betweenWaves(problem.fleet(), problem.rulings(), state));
      }
    }
    List<Proposal> end =
        problem.items().stream().map(item -> proposal(problem, item, layouts.apply(item))).toList();
    refuse(
        complete
            ? Verifier.violations(problem.fleet(), problem.rulings(), end)
            : Verifier.afterLastWave(problem.fleet(), problem.rulings(), end));
  }

  public static void refuse(List<String> violations) {
    if (!violations.isEmpty()) {
      throw new InvalidPlanException(violations);
    }
  }
}
