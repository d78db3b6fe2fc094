package dev.berth.engine.rebalance;

import dev.berth.engine.model.Topology;
import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.problem.Domains;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Pursues the goals in turn on one working plan, again and again until none of them moves anything.
 */
final class GoalSearch {
  private static final int MOST_ROUNDS = 12;

  /** What a move that restarts counts for, between two plans that both restart something. */
  private static final int MOVES_PER_RESTART = 3;

  /** An objective, and whether it was asked for or only does what {@code plan} would. */
  private record Task(Goal goal, Objective objective, boolean asked, double before) {}

  private final WorkingPlan working;
  private final Fitting fitting;
  private final RebalanceDeadline clock;
  private final List<Task> tasks = new ArrayList<>();
  private final Set<Task> declined = new HashSet<>();
  private final List<String> notes = new ArrayList<>();
  private boolean stinted;
  private boolean cutShort;

  GoalSearch(
      RebalanceStart rebalanceStart,
      List<Goal> goals,
      Budget budget,
      PlanOptions options,
      RebalanceDeadline clock) {
    this.clock = clock;
    working = rebalanceStart.workingPlan(budget);
    SplittableRandom random = new SplittableRandom(options.seed());
    fitting = new Fitting(working, rebalanceStart, random);
    PlacePendingObjective placing =
        new PlacePendingObjective(working, fitting, rebalanceStart::reason, random, options);
    for (Goal goal : goals) {
      objectives(goal, placing, rebalanceStart)
          .forEach(objective -> tasks.add(new Task(goal, objective, true, objective.figure())));
    }
    if (goals.stream().noneMatch(goal -> goal.kind() == Goal.Kind.PLACE_PENDING)) {
      int drains = (int) goals.stream().takeWhile(goal -> goal.kind() == Goal.Kind.DRAIN).count();
      tasks.add(drains, new Task(new Goal(Goal.Kind.PLACE_PENDING, ""), placing, false, 0));
    }
  }

  /**
   * Avoids restarts with any number of moves. Where pending work needs some all the same, that can
   * double the moves to spare a few, so the plan with the fewest moves is set against it.
   */
  static GoalSearch best(
      RebalanceStart rebalanceStart,
      List<Goal> goals,
      Budget budget,
      PlanOptions options,
      RebalanceDeadline clock) {
    GoalSearch sparing = new GoalSearch(rebalanceStart, goals, budget, options, clock).run();
    if (sparing.working.restarts() == 0
        || goals.stream().noneMatch(goal -> goal.kind() == Goal.Kind.PLACE_PENDING)
        || clock.expired()) {
      return sparing;
    }
    GoalSearch direct = new GoalSearch(rebalanceStart, goals, budget, options, clock);
    direct.working.ignoreRestarts();
    return Arrays.compare(direct.run().result(), sparing.result()) < 0 ? direct : sparing;
  }

  private double[] result() {
    BudgetUse spent = working.budgetUse();
    return DoubleStream.concat(
            Arrays.stream(figures()),
            DoubleStream.of(
                spent.preempted(), spent.moves() + (MOVES_PER_RESTART - 1.0) * spent.restarts()))
        .toArray();
  }

  private List<Objective> objectives(
      Goal goal, PlacePendingObjective placing, RebalanceStart rebalanceStart) {
    return switch (goal.kind()) {
      case PLACE_PENDING -> List.of(placing);
      case FIX_DRIFT -> List.of(RepairObjective.drift(working, fitting, goal));
      case UNSTICK -> List.of(new UnstickObjective(working, fitting.relocator(), goal));
      case DRAIN -> List.of(RepairObjective.drain(working, fitting, goal));
      case FAILBACK -> List.of(RepairObjective.failback(working, fitting, goal));
      case LEVEL -> List.of(new LevelObjective(working, fitting, goal, rebalanceStart.drained()));
      case CONSOLIDATE -> List.of(new ConsolidateObjective(working, fitting, goal));
      case SURVIVE -> {
        Domains domains =
            working
                .problem()
                .clusterIndex()
                .domains(
                    switch (goal.argument()) {
                      case "zone" -> Topology.ZONE;
                      case "region" -> Topology.REGION;
                      default -> Topology.CLUSTER;
                    });
        if (domains.count() < 3) {
          notes.add(
              "The fleet has fewer than two "
                  + goal.argument()
                  + "s, so no move helps it survive the loss of one.");
        }
        yield List.of(
            new FailoverRoomObjective(working, fitting, goal, domains),
            new DomainSpreadObjective(working, fitting, goal, domains));
      }
    };
  }

  GoalSearch run() {
    List<WorkingPlan.Spot> before = List.of();
    for (int round = 0; round < MOST_ROUNDS && !before.equals(working.snapshot()); round++) {
      before = working.snapshot();
      for (int i = 0; i < tasks.size(); i++) {
        run(
            tasks.get(i),
            tasks.subList(0, i).stream().filter(Task::asked).map(Task::objective).toList(),
            round == 0);
      }
      trim();
      // What a fan-out takes may leave the goals something more to do.
      fillFanOuts();
    }
    cutShort = clock.ending() != Ending.COMPLETE;
    return this;
  }

  private void run(Task task, List<Objective> earlier, boolean first) {
    Objective objective = task.objective;
    if (!task.asked || declined.contains(task)) {
      objective.routine(new MoveAcceptor(working, earlier, !working.budget().noDowntime(), clock));
      return;
    }
    if (!first || working.budget().minGainPercent() == 0) {
      pursue(task, earlier);
      return;
    }
    List<WorkingPlan.Spot> start = working.snapshot();
    objective.routine(new MoveAcceptor(working, earlier, !working.budget().noDowntime(), clock));
    List<WorkingPlan.Spot> unmoved = working.snapshot();
    double from = objective.figure();
    int moves = working.budgetUse().moves();
    working.restore(start);
    pursue(task, earlier);
    double gain = from == 0 ? 0 : 100 * (from - objective.figure()) / from;
    if (gain < working.budget().minGainPercent()) {
      if (working.budgetUse().moves() > moves) {
        notes.add(
            String.format(
                Locale.ROOT,
                "%s would gain only %.1f%% with %s, so it moves nothing.",
                task.goal,
                gain,
                Wording.count(working.budgetUse().moves() - moves, "move")));
      }
      declined.add(task);
      working.restore(unmoved);
      working.forget();
    }
  }

  /** A ring of moves, in which one has to stop first, is a last resort and never a nicety. */
  private void pursue(Task task, List<Objective> earlier) {
    fitting.renewEffort();
    MoveAcceptor acceptor = new MoveAcceptor(working, earlier, false, clock);
    if (task.goal.improves()) {
      improve(task.objective, acceptor);
      return;
    }
    task.objective.pursue(acceptor);
    if (acceptor.refusedDips() && !working.budget().noDowntime()) {
      task.objective.pursue(new MoveAcceptor(working, earlier, true, clock));
    }
  }

  /** Work restarts for an improvement only when no harmless move is left. */
  private void improve(Objective objective, MoveAcceptor acceptor) {
    working.improving(true);
    working.withoutRestarts(
        () -> {
          objective.pursue(acceptor);
          return true;
        });
    if (working.mayRestart()) {
      objective.pursue(acceptor);
    }
    working.improving(false);
  }

  /** Takes back the moves that no goal needs any more, and swaps victims for smaller ones. */
  private void trim() {
    MoveAcceptor acceptor =
        new MoveAcceptor(
            working,
            tasks.stream().filter(Task::asked).map(Task::objective).toList(),
            false,
            clock);
    for (List<Item> component :
        fitting.byComponent(working.changed().stream().filter(item -> !working.undecided(item)))) {
      if (acceptor.stop() || !component.stream().allMatch(working::changed)) {
        continue;
      }
      boolean madeRoom =
          component.stream()
              .allMatch(item -> working.madeRoom(item) && working.layout(item).placed());
      long[] before = harm();
      MoveAcceptor.Trial trial = acceptor.begin();
      // Whoever moves in its place counts towards the same budget.
      working.improving(component.stream().anyMatch(item -> working.spot(item).improving()));
      boolean back =
          fitting.sendHome(component, madeRoom)
              && working.withoutRestarts(
                  () ->
                      fitting
                          .ejectionChains()
                          .makeRoomFor(component, new EjectionChains.Style(-0.05, 0, false)));
      acceptor.settle(trial, back && Arrays.compare(harm(), before) < 0);
      working.improving(false);
    }
  }

  private long[] harm() {
    return new long[] {
      working.restarts(),
      working.budgetUse().moves(),
      working.budgetUse().dips(),
      working.budgetUse().displaced()
    };
  }

  /** A fan-out that got a new layout takes the room that later moves freed. */
  private void fillFanOuts() {
    stinted = false;
    MoveAcceptor acceptor = new MoveAcceptor(working, List.of(), false, clock);
    for (boolean grew = true; grew; ) {
      grew = false;
      for (Item item : working.problem().movable()) {
        if (item.fanOut() && working.layout(item).placed()) {
          for (int cluster : item.eligible(working.layout(item).term())) {
            grew |= !working.layout(item).has(cluster) && extend(item, cluster, acceptor);
          }
        }
      }
    }
  }

  private boolean extend(Item item, int cluster, MoveAcceptor acceptor) {
    MoveAcceptor.Trial trial = acceptor.begin();
    String reason = working.spot(item).reason();
    Layout was = working.lift(item);
    int[] clusters =
        IntStream.concat(Arrays.stream(was.clusters()), IntStream.of(cluster)).toArray();
    Layout wider =
        working.ledger().validate(item, Layout.duplicated(clusters, item.units(), was.term()));
    if (wider != null) {
      working.land(item, wider, reason);
    }
    boolean kept = acceptor.settle(trial, wider != null);
    stinted |= wider != null && !kept;
    return kept;
  }

  /** Whether a fan-out skips a cluster with room, because the budget has no move left for it. */
  boolean budgetLimited() {
    return stinted;
  }

  WorkingPlan workingPlan() {
    return working;
  }

  List<String> notes() {
    return notes;
  }

  /** {@code unbudgeted} is the same search with no budget, or this one. */
  List<Outcome> outcomes(GoalSearch unbudgeted, Plan plan) {
    List<Task> asked = tasks.stream().filter(Task::asked).toList();
    List<Task> free = unbudgeted.tasks.stream().filter(Task::asked).toList();
    return IntStream.range(0, asked.size())
        .mapToObj(i -> outcome(asked.get(i), free.get(i).objective, plan))
        .toList();
  }

  private Outcome outcome(Task task, Objective unbudgeted, Plan plan) {
    Objective objective = task.objective;
    double after = objective.figure();
    double reachable = unbudgeted.figure();
    boolean limited = reachable < after || cutShort || declined.contains(task);
    working.improving(task.goal.improves());
    List<Item> remaining = objective.remaining(limited);
    working.improving(false);
    Set<Item> remainingAnyway =
        new HashSet<>(reachable < after ? unbudgeted.remaining(false) : remaining);
    UnmetReasons unmetReasons = new UnmetReasons(working, plan, task.goal, objective);
    Function<Item, UnmetReasons.Limit> limit =
        item ->
            declined.contains(task)
                ? UnmetReasons.Limit.MIN_GAIN
                : cutShort
                    ? UnmetReasons.Limit.TIME
                    : remainingAnyway.contains(item)
                        ? UnmetReasons.Limit.NONE
                        : UnmetReasons.Limit.BUDGET;
    return new Outcome(
        task.goal.toString(),
        objective.measure(),
        task.before,
        after,
        reachable,
        remaining.isEmpty() && reachable >= after,
        remaining.stream().map(item -> unmetReasons.of(item, limit.apply(item))).toList());
  }

  /** Whether no goal has anything left to gain. */
  boolean atZero() {
    return Arrays.stream(figures()).allMatch(figure -> figure == 0);
  }

  /** How far each goal is from being reached, the most important first. */
  double[] figures() {
    return tasks.stream()
        .filter(Task::asked)
        .mapToDouble(task -> task.objective.figure())
        .toArray();
  }
}
