package dev.berth.engine.rebalance;

import dev.berth.engine.cost.Bill;
import dev.berth.engine.cost.Cheapest;
import dev.berth.engine.cost.Freedom;
import dev.berth.engine.cost.ShiftCost;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.search.Booking;
import dev.berth.engine.search.MoveFactory;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The goal cost: lowers the sum of all that the rules put a cost on, the moves included. */
final class CostObjective extends ShiftObjective {
  /** The search ends once it lacks no more than this share of the most that could be saved. */
  private static final double NEAR_ENOUGH = 0.005;

  /** Annealing takes long, so it starts only where the plan lacks more than this share. */
  private static final double WORTH_ANNEALING = 0.01;

  /** Rounding draws at random, and a large binding that ends up blocked can spoil one draw. */
  private static final int ROUNDINGS = 3;

  /** A smaller share of the bill may be mere rounding. */
  private static final double LEAST_GAIN = 1e-10;

  /** Among more bindings the prices are too rough to round, and advice needs no bound. */
  private static final int MOST_PRICED_TO_ADVISE = 20_000;

  private static final int MOST_CHECKED_WHEN_LATE = 2_000;

  private final ShiftCost shifts;
  private final SplittableRandom random;
  private final double before;
  private final boolean thorough;
  private final SavingCurve curve = new SavingCurve();
  private @Nullable Cheapest possible;
  private long pendingThen;
  private BooleanSupplier stopped = () -> false;
  private final double[] load;
  private ShiftMoves.@Nullable Source lastSource;
  private int lastPart;
  private double ofLeaving;

  /** Unless it is {@code thorough}, it ends with the plan that the prices and a descent give. */
  CostObjective(Fitting fitting, Goal goal, SplittableRandom random, boolean thorough) {
    super(
        fitting,
        goal,
        "cost",
        "its policy, its group or an earlier goal keeps it from the cheaper clusters");
    this.random = random;
    this.thorough = thorough;
    shifts = new ShiftCost(working.ledger());
    load = new double[working.supply().resources().size()];
    before = new Bill(working.ledger()).total();
  }

  @Override
  double figure() {
    return Math.rint(1e4 * total()) / 1e4;
  }

  private double total() {
    return before + working.problem().tariff().unscaled(cost());
  }

  @Override
  long cost() {
    return working.dislike();
  }

  /** What a restart is worth is for the rules to say, by a price on the move. */
  @Override
  boolean sparesRestarts() {
    return false;
  }

  @Override
  void pursue(Rounds rounds) {
    stopped = rounds::stop;
    curve.add(working.budgetUse().moves(), total());
    if (possible != null
        || (!thorough && working.problem().movable().size() > MOST_PRICED_TO_ADVISE)) {
      descend(rounds);
      return;
    }
    Cheapest cheapest = working.cheapest(rounds::stop);
    possible = cheapest;
    pendingThen = pending();
    double mostSaved = total() - cheapest.bound();
    double enough = cheapest.bound() + NEAR_ENOUGH * mostSaved;
    List<Booking> start = working.snapshot();
    descend(rounds);
    long descended = cost();
    for (int draws = thorough ? ROUNDINGS : 1;
        draws > 0 && total() > enough && !rounds.stop();
        draws--) {
      List<Booking> best = working.snapshot();
      long reached = cost();
      rounds.restore(start);
      if (followPrices(cheapest, rounds)) {
        descend(rounds);
      }
      if (cost() >= reached) {
        rounds.restore(best);
        // Prices that do no better than a descent leave out something that matters here.
        draws = reached == descended ? 0 : draws;
      }
    }
    if (thorough && total() > cheapest.bound() + WORTH_ANNEALING * mostSaved) {
      rounds.descend(
          this::cost,
          effort ->
              new AnnealingMoves(
                  working,
                  () ->
                      new Annealing(
                          working, relocator, cheapest.priceOfMove(), random, rounds::stop),
                  effort,
                  () -> total() <= enough,
                  goal));
      descend(rounds);
    }
  }

  private void descend(Rounds rounds) {
    ShiftMoves moves = new ShiftMoves(this);
    rounds.descend(
        this::cost,
        new MoveFactory() {
          @Override
          public @Nullable Attempt next() {
            return moves.next();
          }

          @Override
          public void stepTaken(Collection<Item> moved) {
            moves.stepTaken(moved);
            // The last step of a round may break a constraint, and is then taken back.
            if (rounds.allow()) {
              curve.add(working.budgetUse().moves(), total());
            }
          }
        });
  }

  /** Takes bindings to where the relaxed plan has them, each as soon as it has room there. */
  private boolean followPrices(Cheapest cheapest, Rounds rounds) {
    List<Cheapest.Target> targets =
        cheapest.targets(
            working.ledger(),
            item ->
                working.yields(item)
                        && !working.changed(item)
                        && item.current().size() == 1
                        && !item.rigid()
                    ? Freedom.SETTLED
                    : Freedom.FIXED,
            (item, cluster) -> true,
            working.budgetUse().improvingLeft(),
            !thorough,
            random);
    rounds.follow(
        MoveFactory.whileTaken(
            working,
            () ->
                MoveFactory.each(
                    () -> targets,
                    target ->
                        MoveFactory.of(
                            () -> {
                              int from = working.layout(target.items().get(0)).clusters()[0];
                              return from != target.cluster()
                                  && relocator.shift(target.items(), from, target.cluster(), goal);
                            }))));
    return !targets.isEmpty();
  }

  @Override
  void offer(ShiftMoves.Source source, int to, double fits, ShiftMoves.Offers offers) {
    if (fits >= 1) {
      offer(source, to, 0, offers);
    }
    Item item = source.movers().get(0);
    if (source.movers().size() == 1
        && relocator.maySplit(item, to)
        && item.splits()
        && item.profile().strategy() != Strategy.AGGREGATED) {
      int units = working.layout(item).unitsOn(source.from());
      long allowed = Math.min(working.budget().replicasPerWorkload(), (long) (fits * units));
      // A spread may need one to stay, and a level may be reached by a part.
      for (int part = (int) Math.min(units - 1, allowed); part > 0; part /= 2) {
        offer(source, to, part, offers);
      }
    }
  }

  /** {@code part} is how many replicas of a lone item move, or 0 for all. */
  private void offer(ShiftMoves.Source source, int to, int part, ShiftMoves.Offers offers) {
    double cost = 0;
    boolean inSoftGroup = false;
    for (int i = 0; i < source.movers().size(); i++) {
      Item item = source.movers().get(i);
      Layout layout = working.layout(item);
      cost +=
          shifts.ofItem(
              item, layout, source.from(), to, part == 0 ? layout.unitsOn(source.from()) : part);
      if (working.ledger().penalties().any()) {
        int units = part == 0 ? layout.unitsOn(source.from()) : part;
        cost +=
            working
                .ledger()
                .penalties()
                .ofChange(item, layout, Relocator.shifted(layout, source.from(), to, units));
      }
      for (int g = 0; g < item.groups().size(); g++) {
        inSoftGroup |= !item.groups().get(g).hard();
      }
    }
    // A source is offered every cluster in turn, and its leaving saves the same for each.
    if (!source.equals(lastSource) || part != lastPart) {
      lastSource = source;
      lastPart = part;
      Arrays.fill(load, 0);
      for (Item item : source.movers()) {
        int units = part == 0 ? working.layout(item).unitsOn(source.from()) : part;
        for (int k = 0; k < item.demand().resources().length; k++) {
          load[item.demand().resources()[k]] += (double) item.demand().amounts()[k] * units;
        }
      }
      ofLeaving = shifts.ofRemoving(load, source.from());
    }
    double gain = -cost - ofLeaving - shifts.ofAdding(load, to);
    double least = LEAST_GAIN * (1 + Math.abs(before));
    if (gain > least || inSoftGroup) {
      offers.add(all -> part == 0 ? all : part, Math.max(gain, least));
    }
  }

  /** Those whose move to a cluster with room would save something, if only they could make it. */
  @Override
  List<Item> remaining(boolean limited) {

    return working.problem().items().stream()
        .filter(
            item ->
                item.workload().hasPlacement()
                    && !item.fanOut()
                    && !item.finished()
                    && (limited || !working.mobile(item)))
        .limit(stopped.getAsBoolean() ? MOST_CHECKED_WHEN_LATE : Long.MAX_VALUE)
        .filter(
            item ->
                Arrays.stream(working.layout(item).clusters())
                    .anyMatch(from -> wouldSave(item, from)))
        .toList();
  }

  private boolean wouldSave(Item item, int from) {
    ShiftMoves.Source source =
        new ShiftMoves.Source(List.of(item), from, relocator.load(List.of(item), from));
    double[] most = {0};
    double least = LEAST_GAIN * (1 + Math.abs(before));
    for (int to = 0; to < working.clusterCount() && most[0] <= least; to++) {
      if (to != from && item.mayUse(to)) {
        offer(
            source,
            to,
            1 / relocator.share(source.load(), to),
            (amount, gain) -> most[0] = Math.max(most[0], gain));
      }
    }
    return most[0] > least;
  }

  /** What is placed, and so the bound, can change after this goal's turn. */
  double bound(BooleanSupplier stop) {
    return (possible == null || pendingThen != pending() ? working.cheapest(stop) : possible)
        .bound();
  }

  private long pending() {
    return working.problem().movable().stream().filter(working::pending).count();
  }

  SavingCurve curve() {
    curve.add(working.budgetUse().moves(), total());
    return curve;
  }
}
