package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Item;
import dev.berth.engine.search.MoveFactory;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Moves replicas or copies from one cluster to free room on another, the most gainful first. */
final class ShiftMoves implements MoveFactory {
  /** A goal that estimates what shifts would gain. That only orders them: Timefold scores each. */
  interface Gains extends GoalObjective {
    /** Those that would leave the cluster with the item; empty if that could not help. */
    List<Item> movers(Item item, int from);

    /** {@code fits} is how many times the load would fit the free room of the cluster. */
    void offer(Source source, int to, double fits, Offers offers);
  }

  /** What some bindings take of each resource on one cluster. */
  record Source(List<Item> movers, int from, long[] load) {}

  /** {@code amount} says how many move of the units that a binding has on the cluster. */
  interface Offers {
    void add(IntUnaryOperator amount, double gain);
  }

  private record Shift(
      Source source, int to, IntUnaryOperator amount, double worth, double dislike, double fits) {}

  /**
   * A source that was worth that much when it was last looked at, but for failed shifts above the
   * ceiling.
   */
  private record Candidate(Item item, int from, long restarts, double worth, double ceiling) {}

  /** A source whose worth has fallen below this share of what it was waits its turn again. */
  private static final double STALE = 0.98;

  /** A cluster for which Timefold has refused this many shifts in a row is offered no more. */
  private static final int MOST_REFUSALS = 200;

  private static final Comparator<Shift> BEST_FIRST =
      Comparator.comparingDouble((Shift shift) -> -shift.worth)
          .thenComparingDouble(Shift::dislike)
          .thenComparingDouble(shift -> -shift.fits)
          .thenComparingInt(Shift::to);

  private final RebalancePlan working;
  private final Relocator relocator;
  private final EjectionTargets targets;
  private final Gains gains;
  private final String reason;
  private final int[] refusals;
  private final PriorityQueue<Candidate> queue =
      new PriorityQueue<>(
          Comparator.comparingLong(Candidate::restarts)
              .thenComparingDouble(each -> -each.worth)
              .thenComparingInt(each -> each.item.rank())
              .thenComparingInt(Candidate::from));
  private final Deque<Candidate> unestimated = new ArrayDeque<>();
  private final PriorityQueue<Shift> shifts = new PriorityQueue<>(BEST_FIRST);
  private @Nullable Candidate current;
  private @Nullable Shift offered;

  /** The clusters that have changed in this pass over the sources. */
  private final BitSet changed = new BitSet();

  /** Those, and the ones of the pass before. */
  private final BitSet changedLately = new BitSet();

  private final BitSet everywhere = new BitSet();

  ShiftMoves(RebalancePlan working, Relocator relocator, Gains gains, String reason) {
    this.working = working;
    this.relocator = relocator;
    this.gains = gains;
    this.reason = reason;
    targets = new EjectionTargets(working, relocator);
    refusals = new int[working.problem().clusterIndex().size()];
    everywhere.set(0, refusals.length);
    changed.or(everywhere);
  }

  @Override
  public @Nullable Attempt next() {
    if (current != null && !shifts.isEmpty()) {
      Shift shift = shifts.remove();
      if (shift.worth >= STALE * current.worth) {
        return () -> draft(shift);
      }
      queue.add(
          new Candidate(
              current.item,
              current.from,
              current.restarts,
              shift.worth,
              offered == null ? current.ceiling : shift.worth));
    }
    if (queue.isEmpty() && unestimated.isEmpty() && !changed.isEmpty()) {
      listSources();
    }
    offered = null;
    current = unestimated.isEmpty() ? queue.poll() : unestimated.remove();
    return current == null ? null : this::estimate;
  }

  private boolean draft(Shift shift) {
    offered = shift;
    boolean shifted =
        relocator.shift(shift.source.movers, shift.source.from, shift.to, shift.amount, reason);
    refusals[shift.to] += shifted ? 1 : 0;
    return shifted;
  }

  @Override
  public void stepTaken(Collection<Item> moved) {
    shifts.clear();
    if (current != null && offered != null) {
      changed.set(offered.source.from);
      changed.set(offered.to);
      changedLately.or(changed);
      refusals[offered.to] = 0;
      queue.add(unknown(current.item, current.from, current.restarts));
    }
  }

  private void listSources() {
    changedLately.clear();
    changedLately.or(changed);
    changed.clear();
    Arrays.fill(refusals, 0);
    for (int cluster = 0; cluster < refusals.length; cluster++) {
      for (Item item : working.yielding(cluster)) {
        List<Item> movers = gains.movers(item, cluster);
        if (!movers.isEmpty() && movers.get(0).equals(item)) {
          unestimated.add(
              unknown(
                  item,
                  cluster,
                  gains.sparesRestarts()
                      ? movers.stream().filter(working::costsARestart).count()
                      : 0));
        }
      }
    }
  }

  private static Candidate unknown(Item item, int from, long restarts) {
    return new Candidate(item, from, restarts, Double.MAX_VALUE, Double.MAX_VALUE);
  }

  /** Lists the current source's shifts. It drafts nothing, but lets the search stop in between. */
  private boolean estimate() {
    Candidate candidate = Objects.requireNonNull(current);
    shifts.clear();
    List<Item> movers = gains.movers(candidate.item, candidate.from);
    long moves = movers.stream().filter(working::costsAMove).count();
    if (movers.isEmpty()) {
      return false;
    }
    Source source = new Source(movers, candidate.from, targets.load(movers, candidate.from));
    // Between two clusters that are as they were, the last pass has found nothing.
    BitSet worthALook = changedLately.get(source.from) ? everywhere : changedLately;
    for (int cluster = worthALook.nextSetBit(0);
        cluster >= 0;
        cluster = worthALook.nextSetBit(cluster + 1)) {
      int to = cluster;
      if (to != source.from && refusals[to] < MOST_REFUSALS && relocator.mayGo(movers, to)) {
        double fits = 1 / targets.share(source.load, to);
        gains.offer(
            source,
            to,
            fits,
            (amount, gain) -> {
              double worth = gain / (moves + 0.5);
              if (worth <= candidate.ceiling && working.allowsMore(moves)) {
                shifts.add(
                    new Shift(
                        source, to, amount, worth, relocator.dislike(movers.get(0), to), fits));
              }
            });
      }
    }
    return false;
  }
}
