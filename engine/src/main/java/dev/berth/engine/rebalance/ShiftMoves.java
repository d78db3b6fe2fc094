package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Item;
import dev.berth.engine.search.MoveFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Moves replicas or copies from one cluster to free room on another, the most gainful first. */
final class ShiftMoves implements MoveFactory {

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

  /** With fewer refusals left than this, a source gets only a few tries in each pass. */
  static final int FEW_REFUSALS = 14_000;

  private static final int FEW_TRIES = 4;

  private static final Comparator<Shift> BEST_FIRST =
      Comparator.comparingDouble((Shift shift) -> -shift.worth)
          .thenComparingDouble(Shift::dislike)
          .thenComparingDouble(shift -> -shift.fits)
          .thenComparingInt(Shift::to);

  private final RebalancePlan working;
  private final Relocator relocator;

  private final ShiftObjective gains;
  private final int[] refusals;
  private final PriorityQueue<Candidate> queue =
      new PriorityQueue<>(
          Comparator.comparingLong(Candidate::restarts)
              .thenComparingDouble(each -> -each.worth)
              .thenComparingInt(each -> each.item.rank())
              .thenComparingInt(Candidate::from));
  private final PriorityQueue<Shift> shifts = new PriorityQueue<>(BEST_FIRST);
  private @Nullable Candidate current;
  private @Nullable Shift offered;
  private int tries;
  private long refusalsLeft = Long.MAX_VALUE;

  /** The clusters that have changed in this pass over the sources. */
  private final BitSet changed = new BitSet();

  /** Those, and the ones of the pass before. */
  private final BitSet changedLately = new BitSet();

  /** The clusters whose sources this pass has yet to look at. */
  private final BitSet unranked = new BitSet();

  /** By cluster, for as long as nothing leaves it or arrives. */
  private final Map<Integer, List<Source>> sources = new HashMap<>();

  ShiftMoves(ShiftObjective gains) {
    this.gains = gains;
    working = gains.working;
    relocator = gains.relocator;

    refusals = new int[working.clusterCount()];
    changed.set(0, refusals.length);
  }

  /** It ends once Timefold has refused that many of its moves. */
  void limitRefusals(long most) {
    refusalsLeft = most;
  }

  long refusalsLeft() {
    return refusalsLeft;
  }

  @Override
  public @Nullable Attempt next() {
    if (refusalsLeft <= 0) {
      return null;
    }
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
    if (queue.isEmpty() && unranked.isEmpty() && !changed.isEmpty()) {
      changedLately.clear();
      changedLately.or(changed);
      changed.clear();
      Arrays.fill(refusals, 0);
      unranked.set(0, refusals.length);
    }
    offered = null;
    tries = 0;
    current = unranked.isEmpty() ? queue.poll() : null;
    // Neither drafts anything, but they let the search stop in between.
    return current != null ? this::estimate : unranked.isEmpty() ? null : this::rankSources;
  }

  private boolean draft(Shift shift) {
    offered = shift;
    boolean shifted =
        relocator.shift(shift.source.movers, shift.source.from, shift.to, shift.amount, gains.goal);
    // It counts as refused until it is taken.
    if (shifted) {
      refusals[shift.to]++;
      if (--refusalsLeft < FEW_REFUSALS && ++tries >= FEW_TRIES) {
        shifts.clear();
      }
    }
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
      // At the end Timefold takes the least bad of the refused, which must not start it again.
      refusalsLeft += Long.signum(refusalsLeft);
      queue.add(
          new Candidate(
              current.item, current.from, current.restarts, Double.MAX_VALUE, Double.MAX_VALUE));
    }
    working
        .originals()
        .forEach(
            (item, was) -> {
              Arrays.stream(was.clusters()).forEach(sources::remove);
              Arrays.stream(working.layout(item).clusters()).forEach(sources::remove);
            });
  }

  /** Queues the next cluster's sources by their best shifts. */
  private boolean rankSources() {
    int from = unranked.nextSetBit(0);
    unranked.clear(from);
    BitSet clusters = worthALook(from);
    for (Source source :
        clusters.isEmpty() ? List.<Source>of() : sources.computeIfAbsent(from, this::sourcesOn)) {
      listShifts(source, clusters, Double.MAX_VALUE);
      if (!shifts.isEmpty()) {
        long restarts =
            gains.sparesRestarts()
                ? source.movers.stream().filter(working::costsARestart).count()
                : 0;
        queue.add(
            new Candidate(
                source.movers.get(0), from, restarts, shifts.element().worth, Double.MAX_VALUE));
        shifts.clear();
      }
    }
    return false;
  }

  private List<Source> sourcesOn(int cluster) {
    List<Source> found = new ArrayList<>();
    for (Item item : working.yielding(cluster)) {
      List<Item> movers = gains.movers(item, cluster);
      if (!movers.isEmpty() && movers.get(0).equals(item)) {
        found.add(new Source(movers, cluster, relocator.load(movers, cluster)));
      }
    }
    return found;
  }

  /** Lists the current candidate's shifts, as the plan is now. */
  private boolean estimate() {
    Candidate candidate = Objects.requireNonNull(current);
    shifts.clear();
    List<Item> movers = gains.movers(candidate.item, candidate.from);
    if (!movers.isEmpty()) {
      Source source = new Source(movers, candidate.from, relocator.load(movers, candidate.from));
      listShifts(source, worthALook(source.from), candidate.ceiling);
    }
    return false;
  }

  /** Between two clusters that are as they were, the last pass has found nothing. */
  private BitSet worthALook(int from) {
    BitSet clusters = new BitSet();
    for (int to = 0; to < refusals.length; to++) {
      if (to != from
          && (changedLately.get(from) || changedLately.get(to))
          && refusals[to] < MOST_REFUSALS
          && gains.mayGain(from, to)) {
        clusters.set(to);
      }
    }
    return clusters;
  }

  private void listShifts(Source source, BitSet clusters, double ceiling) {
    int moves = working.movesFor(source.movers);
    // Until the budget is known to hold something back, what it refuses is of interest too.
    if (working.budgetUse().heldBack() && !working.allowsMore(moves)) {
      return;
    }
    for (int next = clusters.nextSetBit(0); next >= 0; next = clusters.nextSetBit(next + 1)) {
      int to = next;
      if (relocator.mayGo(source.movers, to)) {
        double fits = 1 / relocator.share(source.load, to);
        gains.offer(
            source,
            to,
            fits,
            (amount, gain) -> {
              double worth = gain / (moves + 0.5);
              if (worth <= ceiling && working.allowsMore(moves)) {
                double dislike = relocator.dislike(source.movers.get(0), to);
                shifts.add(new Shift(source, to, amount, worth, dislike, fits));
              }
            });
      }
    }
  }
}
