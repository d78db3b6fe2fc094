package dev.berth.engine.layout;

import dev.berth.engine.problem.Group;
import dev.berth.engine.problem.GroupLedger;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Limit;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.Retention;
import dev.berth.engine.verdict.Verdict;
import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds a valid layout for one lifted item, given where all others are. */
public final class LayoutFinder {
  private final Ledger ledger;
  private final PreferenceCost preferences;
  private final boolean canGrow;
  private long retries;

  public LayoutFinder(Ledger ledger) {
    this.ledger = ledger;
    preferences = new PreferenceCost(ledger);
    canGrow = !ledger.problem().rulings().fleetWide(Verdict.Headroom.class).isEmpty();
  }

  /** The layout nearest to Karmada's way that can be booked now, in real room if that is enough. */
  public @Nullable Layout natural(Item item, int effort) {
    GroupLedger groups = ledger.groups();
    Layout found = natural(item, effort, cluster -> !groups.closes(item, cluster));
    // The natural split may miss the one domain where a group needs it.
    return found == null && (groups.spread().binds(item) || groups.beside().binds(item))
        ? natural(item, effort, cluster -> groups.acceptAlone(item, cluster))
        : found;
  }

  private @Nullable Layout natural(Item item, int effort, IntPredicate usable) {
    Layout real = find(item, naturalAim(item, false, effort, usable), 0);
    if (!canGrow || (real != null && LayoutCost.shortfall(item, real) == 0)) {
      return real;
    }
    Layout grown = find(item, naturalAim(item, true, effort, usable), 0);
    if (grown != null && item.divided() && !item.rigid()) {
      grown = withLeastGrowth(item, grown, effort, usable);
    }
    return real == null
            || (grown != null
                && LayoutCost.shortfall(item, grown) < LayoutCost.shortfall(item, real))
        ? grown
        : real;
  }

  /**
   * Bisects on how many replicas a cluster may take beyond its real room, so that real room fills
   * first.
   */
  private Layout withLeastGrowth(Item item, Layout grown, int effort, IntPredicate usable) {
    Layout best = grown;
    for (int low = 1, high = item.units(); low < high; ) {
      int extra = (low + high) >>> 1;
      LayoutRequest request =
          naturalAim(item, true, effort, usable)
              .within(cluster -> ledger.room(item, cluster, false) + extra);
      Layout layout = under(item, grown.term(), request);
      if (layout != null && layout.total() == grown.total()) {
        best = layout;
        high = extra;
      } else {
        low = extra + 1;
      }
    }
    return best;
  }

  private LayoutRequest naturalAim(Item item, boolean mayGrow, int effort, IntPredicate usable) {
    boolean anyPreference = ledger.problem().hasAnyPreference();
    return new LayoutRequest(
        cluster -> usable.test(cluster) ? ledger.room(item, cluster, mayGrow) : 0,
        cluster -> anyPreference ? preferences.costOfUnit(item, cluster) : 0,
        true,
        LayoutRequest.Check.LEDGER,
        effort);
  }

  /** The first layout found, trying the terms in turn from {@code firstTerm}. */
  public @Nullable Layout find(Item item, LayoutRequest request, int firstTerm) {
    if (item.role() == Item.Role.GROWING) {
      // A variant that is tried for a remedy may no longer allow what runs.
      int term = Problem.termOfCurrent(item);
      return term == Layout.UNPLACED ? null : under(item, term, request);
    }
    int terms = item.profile().terms().size();
    for (int step = 0; step < terms; step++) {
      Layout layout = under(item, (firstTerm + step) % terms, request);
      if (layout != null) {
        return layout;
      }
    }
    return null;
  }

  public @Nullable Layout under(Item item, int term, LayoutRequest request) {
    if (item.workload().needs().scaledToZero()) {
      return ledger.validate(
          item, item.propagatesEmpty() ? emptyCopies(item, term) : item.atZero(term));
    }
    // What replaces evicted replicas leaves the others alone if it can.
    boolean replaces =
        !item.workload().evictedFrom().isEmpty()
            && item.current().size() > 0
            && item.divided()
            && !item.rigid()
            && !item.fresh()
            && item.current().total() < item.units();
    Layout layout = search(item, term, request, replaces);
    return layout == null && replaces ? search(item, term, request, false) : layout;
  }

  /** As many open clusters as its spreads allow. It keeps its own before it takes others. */
  private Layout emptyCopies(Item item, int term) {
    int[] chosen = item.atZero(term).clusters();
    int[] eligible = item.eligible(term);
    for (int cluster :
        IntStream.concat(
                Arrays.stream(eligible).filter(item.current()::has), Arrays.stream(eligible))
            .filter(ledger.groups().openTo(item))
            .toArray()) {
      int[] more =
          IntStream.concat(Arrays.stream(chosen), IntStream.of(cluster)).distinct().toArray();
      if (item.profile().spreads().stream()
          .allMatch(spread -> spread.domains().reachedBy(more) <= spread.max())) {
        chosen = more;
      }
    }
    return Layout.duplicated(chosen, 0, term);
  }

  /** With {@code keepRunning}, no cluster that it may still use gets fewer replicas. */
  public @Nullable Layout search(Item item, int term, LayoutRequest request, boolean keepRunning) {
    Layout layout = generate(item, term, request, keepRunning);
    boolean mayBeTooDear =
        !item.costLimits().isEmpty() && request.check() == LayoutRequest.Check.LEDGER;
    if (layout == null && mayBeTooDear) {
      layout = generate(item, term, cheapestFirst(item, request), keepRunning);
    }
    boolean mends =
        ledger.penalties().any() && request.check() == LayoutRequest.Check.LEDGER && !item.fanOut();
    return layout != null && mends && ledger.penalties().of(item, layout) > 0
        ? new PenaltyDescent(ledger, preferences, item, layout, request, keepRunning).run()
        : layout;
  }

  /** The request, with clusters ranked by the share of what is left of its funds that they take. */
  public LayoutRequest cheapestFirst(Item item, LayoutRequest request) {
    return new LayoutRequest(
        request.room(),
        cluster ->
            item.costLimits().stream()
                .mapToDouble(
                    limit ->
                        (double) limit.perUnit(item, cluster)
                            / (double) Math.max(1, ledger.left(limit.row())))
                .sum(),
        false,
        request.frugal(),
        request.check(),
        request.effort());
  }

  /** The valid layout if it pays no penalty; else the cheapest found, under any term. */
  public Layout sparingPenalties(Item item, Layout valid, int effort) {
    Layout best = valid;
    for (int term = 0;
        term < item.profile().terms().size() && ledger.penalties().of(item, best) > 0;
        term++) {
      Layout other =
          under(
              item, term, naturalAim(item, false, effort, at -> !ledger.groups().closes(item, at)));
      if (other != null
          && LayoutCost.shortfall(item, other) <= LayoutCost.shortfall(item, best)
          && preferences.total(item, other) < preferences.total(item, best)) {
        best = other;
      }
    }
    return best;
  }

  private @Nullable Layout generate(
      Item item, int term, LayoutRequest request, boolean keepRunning) {
    if (!item.profile().unpruned().isEmpty()) {
      RetrySearch search = new RetrySearch(ledger, item, term, request);
      Layout layout =
          search.find(narrowed -> new TermSearch(ledger, item, term, narrowed, keepRunning));
      retries += search.retries();
      return layout;
    }
    TermSearch search = new TermSearch(ledger, item, term, request, keepRunning);
    Layout layout = search.find();
    retries += Math.max(0, search.tried() - 1);
    return layout;
  }

  /** How many choices of clusters have been tried after a first: a repeatable measure of work. */
  public long retries() {
    return retries;
  }

  /**
   * Whether it is certain that the item has no valid layout while the booked items stay. Nodes and
   * limits that span several clusters are left out, since their search is not exhaustive.
   */
  public boolean provesImpossible(Item item) {
    if (item.workload().needs().scaledToZero()) {
      return false;
    }
    // A peer that is yet to land can close clusters, which changes what weights and skews ask for.
    boolean peersMatter = item.groups().stream().anyMatch(Group::hard);
    boolean unsettled = item.rigid() && peersMatter;
    IntPredicate open = ledger.groups().openTo(item);
    LayoutRequest openOnly =
        new LayoutRequest(
            cluster -> open.test(cluster) ? ledger.roomAtBest(item, cluster) : 0,
            cluster -> 0,
            false,
            LayoutRequest.Check.NOTHING,
            LayoutRequest.QUICK * 10);
    for (int term = 0; term < item.profile().terms().size(); term++) {
      if (!tooLittleRoom(item, term, openOnly.room())) {
        TermSearch search = new TermSearch(ledger, item, term, openOnly, false);
        // Division under limits by domain is not exhaustive, so only its not being reached is a
        // proof.
        if (unsettled
            || search.find() != null
            || search.cutShort()
            || (item.limitedByDomain() && search.tried() > 0)) {
          return false;
        }
      }
    }
    return true;
  }

  private boolean tooLittleRoom(Item item, int term, IntToLongFunction room) {
    int[] eligible = item.eligible(term);
    long total = 0;
    for (int cluster : eligible) {
      total += Math.min(item.units(), room.applyAsLong(cluster));
    }
    for (Limit limit : item.limits().wide()) {
      total =
          Arrays.stream(eligible).allMatch(limit::covers)
              ? Math.min(total, ledger.allowance(item, limit))
              : total;
    }
    Retention retention = item.retention();
    long copies =
        retention == null || item.divided() ? 1 : Math.max(1, retention.floors(term).size());
    return eligible.length == 0 || total < item.minUnits() * copies;
  }
}
