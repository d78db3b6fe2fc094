package dev.berth.engine.rebalance;

import dev.berth.engine.model.Topology;
import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.problem.Domains;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Plural;
import dev.berth.engine.search.Booking;
import dev.berth.engine.search.Deadline;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Pursues the goals in turn on one working plan, again and again until none of them moves anything.
 */
final class GoalSearch {
  private static final int MOST_ROUNDS = 12;

  /** With no budget the changes are many, and ordering them for each step costs their square. */
  private static final long MOST_ORDERED_TO_ADVISE = 800_000;

  /** What a move that restarts counts for, between two plans that both restart something. */
  private static final int MOVES_PER_RESTART = 3;

  /** An objective, and whether it was asked for or only does what {@code plan} would. */
  private record Task(Goal goal, GoalObjective objective, boolean asked, double before) {}

  private final RebalancePlan working;
  private final Fitting fitting;
  private final FanOutMoves fanOuts;
  private final PlanOptions options;
  private final Deadline deadline;
  private final List<Task> tasks = new ArrayList<>();
  private final Set<Task> declined = new HashSet<>();
  private final List<String> notes = new ArrayList<>();

  private @Nullable CostObjective cost;
  private boolean cutShort;
  private final boolean advisory;

  GoalSearch(RebalanceStart start, Budget budget, PlanOptions options, Deadline deadline) {
    List<Goal> goals = start.wanted().goals();
    this.deadline = deadline;
    this.options = options;
    advisory = !budget.equals(start.wanted().budget());
    working = start.workingPlan(budget);
    if (advisory) {
      working.order().limitEffort(MOST_ORDERED_TO_ADVISE);
    }
    SplittableRandom random = new SplittableRandom(options.seed());
    fitting = new Fitting(working, start, random);
    fanOuts = new FanOutMoves(working);
    PlacePendingObjective placing =
        new PlacePendingObjective(fitting, start::reason, random, options);
    for (Goal goal : goals) {
      objectives(goal, placing, start, random)
          .forEach(objective -> tasks.add(new Task(goal, objective, true, objective.figure())));
    }
    if (!start.wanted().has(Goal.Kind.PLACE_PENDING)) {
      int drains = (int) goals.stream().takeWhile(goal -> goal.kind() == Goal.Kind.DRAIN).count();
      tasks.add(drains, new Task(new Goal(Goal.Kind.PLACE_PENDING, ""), placing, false, 0));
    }
  }

  /**
   * Avoids restarts with any number of moves. Where pending work needs some all the same, that can
   * double the moves to spare a few, so the plan with the fewest moves is set against it.
   */
  static GoalSearch best(
      RebalanceStart start,
      Budget budget,
      PlanOptions options,
      Deadline deadline,
      Runnable onHeldBack) {
    GoalSearch sparing = new GoalSearch(start, budget, options, deadline);
    sparing.working.budgetUse().onHeldBack(onHeldBack);
    if (!start.wanted().has(Goal.Kind.PLACE_PENDING)) {
      return sparing.run();
    }
    try (BackgroundSearch beside =
        new BackgroundSearch(
            "fewest-moves",
            options,
            (own, limit) -> {
              GoalSearch direct = new GoalSearch(start, budget, own, limit);
              direct.working.ignoreRestarts();
              return direct.run();
            })) {
      boolean likelyNeeded = sparing.working.mayRestart() && start.leavesPending();
      if (likelyNeeded) {
        beside.start();
      }
      if (sparing.run().working.restarts() == 0 || (deadline.getAsBoolean() && !likelyNeeded)) {
        return sparing;
      }
      GoalSearch direct = beside.result(deadline);
      return Arrays.compare(direct.result(), sparing.result()) < 0 ? direct : sparing;
    }
  }

  private double[] result() {
    BudgetUse spent = working.budgetUse();
    return DoubleStream.concat(
            Arrays.stream(figures()),
            DoubleStream.of(
                spent.preempted(), spent.moves() + (MOVES_PER_RESTART - 1.0) * spent.restarts()))
        .toArray();
  }

  private List<GoalObjective> objectives(
      Goal goal, PlacePendingObjective placing, RebalanceStart start, SplittableRandom random) {
    return switch (goal.kind()) {
      case PLACE_PENDING -> List.of(placing);
      case FIX_DRIFT -> List.of(DriftObjective.of(fitting, goal));
      case UNSTICK -> List.of(new UnstickObjective(fitting, goal));
      case DRAIN -> List.of(RepairObjective.drain(fitting, goal));
      case FAILBACK -> List.of(RepairObjective.failback(fitting, goal));
      case LEVEL -> List.of(new LevelObjective(fitting, goal, start.drained()));
      case CONSOLIDATE -> List.of(new ConsolidateObjective(fitting, goal));
      case COST -> {
        cost = new CostObjective(fitting, goal, random, !advisory);
        yield List.of(cost);
      }
      case SURVIVE -> {
        Topology topology = Topology.named(goal.argument()).orElseThrow();
        Domains domains = working.problem().clusterIndex().domains(topology);
        if (domains.count() < 3) {
          notes.add(
              "The fleet has fewer than two %ss, so no move helps it survive the loss of one."
                  .formatted(topology));
        }
        yield List.of(
            new FailoverRoomObjective(fitting, goal, domains),
            new DomainSpreadObjective(fitting, goal, domains));
      }
    };
  }

  GoalSearch run() {
    List<Booking> before = List.of();
    for (int round = 0; round < MOST_ROUNDS && !before.equals(working.snapshot()); round++) {
      boolean exact = working.order().plansEachStep();
      before = working.snapshot();
      for (int i = 0; i < tasks.size(); i++) {
        run(tasks.get(i), asked(tasks.subList(0, i)), round == 0);
      }
      Rounds returns = rounds(asked(tasks), false);
      returns.descend(() -> 0, ReturnMoves.of(fitting, returns));
      // What a fan-out takes may leave the goals something more to do.
      fanOuts.run(
          rounds(asked(tasks).stream().filter(DriftObjective.class::isInstance).toList(), false));
      // A round whose order was misjudged has been taken back, and is run again.
      if (exact != working.order().plansEachStep()) {
        before = List.of();
      } else if (deadline.ending() != Ending.COMPLETE) {
        break;
      }
    }
    cutShort = deadline.ending() != Ending.COMPLETE;
    return this;
  }

  private void run(Task task, List<GoalObjective> earlier, boolean first) {
    GoalObjective objective = task.objective;
    if (!task.asked || declined.contains(task)) {
      objective.routine(rounds(List.of(), !working.budget().noDowntime()));
      return;
    }
    if (!first || working.budget().minGainPercent() == 0) {
      pursue(task, earlier, first);
      return;
    }
    List<Booking> atFirst = working.snapshot();
    objective.routine(rounds(List.of(), !working.budget().noDowntime()));
    List<Booking> unmoved = working.snapshot();
    double from = objective.figure();
    int moves = working.budgetUse().moves();
    working.apply(atFirst);
    pursue(task, earlier, first);
    double gain = from == 0 ? 0 : 100 * (from - objective.figure()) / from;
    if (gain < working.budget().minGainPercent()) {
      if (working.budgetUse().moves() > moves) {
        notes.add(
            String.format(
                Locale.ROOT,
                "%s would gain only %.1f%% with %s, so it moves nothing.",
                task.goal,
                gain,
                Plural.count(working.budgetUse().moves() - moves, "move")));
      }
      declined.add(task);
      working.apply(unmoved);
      working.commit();
    }
  }

  /** A ring of moves, in which one has to stop first, is a last resort and never a nicety. */
  private void pursue(Task task, List<GoalObjective> earlier, boolean first) {
    fitting.renewEffort();
    GoalObjective objective = task.objective;
    Rounds rounds = rounds(earlier, false);
    working.improving(task.goal.improves());
    // Only the goal cost has a measure to weigh against a penalty.
    working.keepSoftRules(task.goal.improves() && task.goal.kind() != Goal.Kind.COST);
    boolean sparing = task.goal.improves() && objective.sparesRestarts();
    if (sparing) {
      // Work restarts for an improvement only when no harmless move is left.
      working.withoutRestarts(
          () -> {
            objective.pursue(rounds);
            return true;
          });
    }
    if (!sparing || working.mayRestart()) {
      objective.pursue(rounds);
    }
    if (first) {
      rounds.tryStockMoves(objective::cost, task.goal.toString());
    }
    working.improving(false);
    working.keepSoftRules(false);
    if (!task.goal.improves() && rounds.refusedDips() && !working.budget().noDowntime()) {
      objective.pursue(rounds(earlier, true));
    }
  }

  private Rounds rounds(List<GoalObjective> earlier, boolean mayForceDips) {
    return new Rounds(working, earlier, mayForceDips, options, deadline);
  }

  private static List<GoalObjective> asked(List<Task> tasks) {
    return tasks.stream().filter(Task::asked).map(Task::objective).toList();
  }

  /** Whether a fan-out skips a cluster with room, because the budget has no move left for it. */
  boolean budgetLimited() {
    return fanOuts.budgetLimited();
  }

  RebalancePlan workingPlan() {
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

  private Outcome outcome(Task task, GoalObjective unbudgeted, Plan plan) {
    GoalObjective objective = task.objective;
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
        task.goal,
        objective.measure,
        task.before,
        after,
        reachable,
        remaining.isEmpty()
            && reachable >= after
            && !(cutShort && objective instanceof CostObjective),
        remaining.stream().map(item -> unmetReasons.of(item, limit.apply(item))).toList());
  }

  /** See {@link Operation#movesBound}. */
  OptionalInt movesBound() {
    return asked(tasks).stream()
        .filter(PlacePendingObjective.class::isInstance)
        .mapToInt(placing -> ((PlacePendingObjective) placing).movesBound(deadline))
        .findFirst();
  }

  /** The goal cost, if it was asked for. */
  @Nullable CostObjective cost() {
    return cost;
  }

  boolean effortSpent() {
    return tasks.stream().anyMatch(task -> task.objective.effortSpent());
  }

  /** Whether no goal has anything left to gain. */
  boolean atZero() {
    return Arrays.stream(figures()).allMatch(figure -> figure == 0);
  }

  /** How far each goal is from being reached, the most important first. */
  double[] figures() {
    return asked(tasks).stream().mapToDouble(GoalObjective::figure).toArray();
  }
}
