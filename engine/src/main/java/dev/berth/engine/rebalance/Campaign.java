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

/** Pursues the goals in turn on one board, again and again until none of them moves anything. */
final class Campaign {
  private static final int MOST_ROUNDS = 12;

  /** What a move that restarts counts for, between two plans that both restart something. */
  private static final int MOVES_PER_RESTART = 3;

  /** A pursuit, and whether it was asked for or only does what {@code plan} would. */
  private record Task(Goal goal, Pursuit pursuit, boolean asked, double before) {}

  private final Board board;
  private final Fitting fitting;
  private final Clock clock;
  private final List<Task> tasks = new ArrayList<>();
  private final Set<Task> declined = new HashSet<>();
  private final List<String> notes = new ArrayList<>();
  private boolean stinted;
  private boolean cutShort;

  Campaign(Stage stage, List<Goal> goals, Budget budget, PlanOptions options, Clock clock) {
    this.clock = clock;
    board = stage.board(budget);
    SplittableRandom random = new SplittableRandom(options.seed());
    fitting = new Fitting(board, stage, random);
    Placing placing = new Placing(board, fitting, stage::reason, random, options);
    for (Goal goal : goals) {
      pursuits(goal, placing, stage)
          .forEach(pursuit -> tasks.add(new Task(goal, pursuit, true, pursuit.figure())));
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
  static Campaign best(
      Stage stage, List<Goal> goals, Budget budget, PlanOptions options, Clock clock) {
    Campaign sparing = new Campaign(stage, goals, budget, options, clock).run();
    if (sparing.board.restarts() == 0
        || goals.stream().noneMatch(goal -> goal.kind() == Goal.Kind.PLACE_PENDING)
        || clock.expired()) {
      return sparing;
    }
    Campaign direct = new Campaign(stage, goals, budget, options, clock);
    direct.board.ignoreRestarts();
    return Arrays.compare(direct.run().result(), sparing.result()) < 0 ? direct : sparing;
  }

  private double[] result() {
    Spending spent = board.spending();
    return DoubleStream.concat(
            Arrays.stream(figures()),
            DoubleStream.of(
                spent.preempted(), spent.moves() + (MOVES_PER_RESTART - 1.0) * spent.restarts()))
        .toArray();
  }

  private List<Pursuit> pursuits(Goal goal, Placing placing, Stage stage) {
    return switch (goal.kind()) {
      case PLACE_PENDING -> List.of(placing);
      case FIX_DRIFT -> List.of(Mending.drift(board, fitting, goal));
      case UNSTICK -> List.of(new Unsticking(board, fitting.relocator(), goal));
      case DRAIN -> List.of(Mending.drain(board, fitting, goal));
      case FAILBACK -> List.of(Mending.failback(board, fitting, goal));
      case LEVEL -> List.of(new Levelling(board, fitting, goal, stage.drained()));
      case CONSOLIDATE -> List.of(new Consolidation(board, fitting, goal));
      case SURVIVE -> {
        Domains domains =
            board
                .problem()
                .geography()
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
            new Sheltering(board, fitting, goal, domains),
            new Scattering(board, fitting, goal, domains));
      }
    };
  }

  Campaign run() {
    List<Board.Spot> before = List.of();
    for (int round = 0; round < MOST_ROUNDS && !before.equals(board.snapshot()); round++) {
      before = board.snapshot();
      for (int i = 0; i < tasks.size(); i++) {
        run(
            tasks.get(i),
            tasks.subList(0, i).stream().filter(Task::asked).map(Task::pursuit).toList(),
            round == 0);
      }
      trim();
      // What a fan-out takes may leave the goals something more to do.
      fillFanOuts();
    }
    cutShort = clock.ending() != Ending.COMPLETE;
    return this;
  }

  private void run(Task task, List<Pursuit> earlier, boolean first) {
    Pursuit pursuit = task.pursuit;
    if (!task.asked || declined.contains(task)) {
      pursuit.routine(new Referee(board, earlier, !board.budget().noDowntime(), clock));
      return;
    }
    if (!first || board.budget().minGainPercent() == 0) {
      pursue(task, earlier);
      return;
    }
    List<Board.Spot> start = board.snapshot();
    pursuit.routine(new Referee(board, earlier, !board.budget().noDowntime(), clock));
    List<Board.Spot> unmoved = board.snapshot();
    double from = pursuit.figure();
    int moves = board.spending().moves();
    board.restore(start);
    pursue(task, earlier);
    double gain = from == 0 ? 0 : 100 * (from - pursuit.figure()) / from;
    if (gain < board.budget().minGainPercent()) {
      if (board.spending().moves() > moves) {
        notes.add(
            String.format(
                Locale.ROOT,
                "%s would gain only %.1f%% with %s, so it moves nothing.",
                task.goal,
                gain,
                Wording.count(board.spending().moves() - moves, "move")));
      }
      declined.add(task);
      board.restore(unmoved);
      board.forget();
    }
  }

  /** A ring of moves, in which one has to stop first, is a last resort and never a nicety. */
  private void pursue(Task task, List<Pursuit> earlier) {
    fitting.renewEffort();
    Referee referee = new Referee(board, earlier, false, clock);
    if (task.goal.improves()) {
      improve(task.pursuit, referee);
      return;
    }
    task.pursuit.pursue(referee);
    if (referee.refusedDips() && !board.budget().noDowntime()) {
      task.pursuit.pursue(new Referee(board, earlier, true, clock));
    }
  }

  /** Work restarts for an improvement only when no harmless move is left. */
  private void improve(Pursuit pursuit, Referee referee) {
    board.improving(true);
    board.withoutRestarts(
        () -> {
          pursuit.pursue(referee);
          return true;
        });
    if (board.mayRestart()) {
      pursuit.pursue(referee);
    }
    board.improving(false);
  }

  /** Takes back the moves that no goal needs any more, and swaps victims for smaller ones. */
  private void trim() {
    Referee referee =
        new Referee(
            board, tasks.stream().filter(Task::asked).map(Task::pursuit).toList(), false, clock);
    for (List<Item> party :
        fitting.byParty(board.changed().stream().filter(item -> !board.undecided(item)))) {
      if (referee.stop() || !party.stream().allMatch(board::changed)) {
        continue;
      }
      boolean madeRoom =
          party.stream().allMatch(item -> board.madeRoom(item) && board.layout(item).placed());
      long[] before = harm();
      Referee.Trial trial = referee.begin();
      // Whoever moves in its place counts towards the same budget.
      board.improving(party.stream().anyMatch(item -> board.spot(item).improving()));
      boolean back =
          fitting.sendHome(party, madeRoom)
              && board.withoutRestarts(
                  () -> fitting.ejector().makeRoomFor(party, new Ejector.Style(-0.05, 0, false)));
      referee.settle(trial, back && Arrays.compare(harm(), before) < 0);
      board.improving(false);
    }
  }

  private long[] harm() {
    return new long[] {
      board.restarts(),
      board.spending().moves(),
      board.spending().dips(),
      board.spending().displaced()
    };
  }

  /** A fan-out that got a new layout takes the room that later moves freed. */
  private void fillFanOuts() {
    stinted = false;
    Referee referee = new Referee(board, List.of(), false, clock);
    for (boolean grew = true; grew; ) {
      grew = false;
      for (Item item : board.problem().movable()) {
        if (item.fanOut() && board.layout(item).placed()) {
          for (int cluster : item.eligible(board.layout(item).term())) {
            grew |= !board.layout(item).has(cluster) && extend(item, cluster, referee);
          }
        }
      }
    }
  }

  private boolean extend(Item item, int cluster, Referee referee) {
    Referee.Trial trial = referee.begin();
    String reason = board.spot(item).reason();
    Layout was = board.lift(item);
    int[] clusters =
        IntStream.concat(Arrays.stream(was.clusters()), IntStream.of(cluster)).toArray();
    Layout wider =
        board.ledger().validate(item, Layout.duplicated(clusters, item.units(), was.term()));
    if (wider != null) {
      board.land(item, wider, reason);
    }
    boolean kept = referee.settle(trial, wider != null);
    stinted |= wider != null && !kept;
    return kept;
  }

  /** Whether a fan-out skips a cluster with room, because the budget has no move left for it. */
  boolean stinted() {
    return stinted;
  }

  Board board() {
    return board;
  }

  List<String> notes() {
    return notes;
  }

  /** {@code unbudgeted} is the same campaign with no budget, or this one. */
  List<Outcome> outcomes(Campaign unbudgeted, Plan plan) {
    List<Task> asked = tasks.stream().filter(Task::asked).toList();
    List<Task> free = unbudgeted.tasks.stream().filter(Task::asked).toList();
    return IntStream.range(0, asked.size())
        .mapToObj(i -> outcome(asked.get(i), free.get(i).pursuit, plan))
        .toList();
  }

  private Outcome outcome(Task task, Pursuit unbudgeted, Plan plan) {
    Pursuit pursuit = task.pursuit;
    double after = pursuit.figure();
    double reachable = unbudgeted.figure();
    boolean limited = reachable < after || cutShort || declined.contains(task);
    board.improving(task.goal.improves());
    List<Item> remaining = pursuit.remaining(limited);
    board.improving(false);
    Set<Item> remainingAnyway =
        new HashSet<>(reachable < after ? unbudgeted.remaining(false) : remaining);
    Hindrances hindrances = new Hindrances(board, plan, task.goal, pursuit);
    Function<Item, Hindrances.Limit> limit =
        item ->
            declined.contains(task)
                ? Hindrances.Limit.MIN_GAIN
                : cutShort
                    ? Hindrances.Limit.TIME
                    : remainingAnyway.contains(item)
                        ? Hindrances.Limit.NONE
                        : Hindrances.Limit.BUDGET;
    return new Outcome(
        task.goal.toString(),
        pursuit.measure(),
        task.before,
        after,
        reachable,
        remaining.isEmpty() && reachable >= after,
        remaining.stream().map(item -> hindrances.of(item, limit.apply(item))).toList());
  }

  /** Whether no goal has anything left to gain. */
  boolean atZero() {
    return Arrays.stream(figures()).allMatch(figure -> figure == 0);
  }

  /** How far each goal is from being reached, the most important first. */
  double[] figures() {
    return tasks.stream().filter(Task::asked).mapToDouble(task -> task.pursuit.figure()).toArray();
  }
}
