package dev.berth.engine.rebalance;

import dev.berth.engine.layout.LayoutFinder;
import dev.berth.engine.layout.LayoutRequest;
import dev.berth.engine.layout.PreferenceCost;
import dev.berth.engine.problem.AffinityComponent;
import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes items to room that is free now. Where a method fails, the working plan is as it was. */
public final class Relocator {
  /** How much worse than its present layout an item's next one may be. */
  public enum Latitude {
    /** Any valid layout will do. */
    ANY,
    /** No later term, and no fewer replicas. */
    NO_LATER,
    /** No later term, and no fewer replicas or copies. */
    AS_GOOD;

    int lastTerm(Item item, Layout was) {
      return this == ANY || was.size() == 0 ? item.profile().terms().size() - 1 : item.termOf(was);
    }

    boolean accepts(Item item, Layout was, Layout layout) {
      return this == ANY
          || (item.divided()
              ? layout.total() >= Math.min(was.total(), item.units())
              : this == NO_LATER || layout.size() >= was.size());
    }
  }

  private final RebalancePlan working;
  private final Ledger ledger;
  private final LayoutFinder finder;
  private final PreferenceCost preferences;
  private final Predicate<Item> growsOnly;
  private final BitSet closed = new BitSet();

  /** The clusters that each item may use, once that has been asked. */
  private final @Nullable BitSet[] usable;

  public Relocator(RebalancePlan working, Predicate<Item> growsOnly) {
    this.growsOnly = growsOnly;
    this.working = working;
    ledger = working.ledger();
    finder = new LayoutFinder(ledger);
    usable = new BitSet[working.problem().items().size()];
    preferences = new PreferenceCost(ledger);
  }

  /** The clusters that nothing may be taken to for now. The set is live. */
  BitSet closed() {
    return closed;
  }

  /** Makes the attempt with one more cluster closed, or none if it is negative. */
  boolean without(int cluster, BooleanSupplier attempt) {
    if (cluster < 0 || closed.get(cluster)) {
      return attempt.getAsBoolean();
    }
    closed.set(cluster);
    boolean done = attempt.getAsBoolean();
    closed.clear(cluster);
    return done;
  }

  /** The same for several clusters. */
  boolean without(IntPredicate clusters, BooleanSupplier attempt) {
    BitSet added = new BitSet();
    IntStream.range(0, working.clusterCount())
        .filter(cluster -> !closed.get(cluster) && clusters.test(cluster))
        .forEach(added::set);
    closed.or(added);
    boolean done = attempt.getAsBoolean();
    closed.andNot(added);
    return done;
  }

  /** How many units of a lifted item may be on the cluster, within room and budget. */
  long room(Item item, int cluster) {
    if ((closed.get(cluster) && !item.fanOut()) || ledger.groups().closes(item, cluster)) {
      return 0;
    }
    long room = ledger.room(item, cluster, true);
    return !item.workload().running() || working.budgetUse().takesAMove(cluster)
        ? room
        : Math.min(room, item.current().unitsOn(cluster));
  }

  /** What the items take of each resource on the cluster or, if that is negative, in all. */
  long[] load(List<Item> items, int cluster) {
    long[] load = new long[working.supply().resources().size()];
    for (Item item : items) {
      int units =
          item.profile().waived()
              ? 0
              : cluster < 0 ? item.units() : working.layout(item).unitsOn(cluster);
      for (int k = 0; k < item.demand().resources().length; k++) {
        int resource = item.demand().resources()[k];
        load[resource] =
            Amounts.plus(load[resource], Amounts.times(item.demand().amounts()[k], units));
      }
    }
    return load;
  }

  /**
   * The largest share of what the cluster has left that the load takes. Above 1 it does not fit.
   */
  double share(long[] load, int cluster) {
    double share = 0;
    for (int resource = 0; resource < load.length; resource++) {
      if (load[resource] > 0) {
        share =
            Math.max(
                share,
                (double) load[resource]
                    / Math.max(0.5, (double) ledger.left(working.supply().row(cluster, resource))));
      }
    }
    return share;
  }

  double dislike(Item item, int cluster) {
    return working.problem().hasAnyPreference() ? preferences.costOfUnit(item, cluster) : 0;
  }

  /** The first layout of a lifted item that the request finds within the latitude. */
  public @Nullable Layout find(Item item, Layout was, Latitude latitude, LayoutRequest request) {
    for (int term = 0; term <= latitude.lastTerm(item, was); term++) {
      Layout layout =
          scalesUp(item, was)
              ? finder.search(item, term, request, true)
              : finder.under(item, term, request);
      if (layout != null && latitude.accepts(item, was, layout) && keepsCopies(item, was, layout)) {
        return layout;
      }
    }
    return null;
  }

  private boolean scalesUp(Item item, Layout was) {
    return !was.placed() && growsOnly.test(item);
  }

  /** False if it is a scale-up's first layout, and leaves a cluster that it may still use. */
  boolean keepsCopies(Item item, Layout was, Layout layout) {
    return !scalesUp(item, was)
        || Arrays.stream(was.clusters())
            .allMatch(cluster -> layout.has(cluster) || !item.mayUse(cluster));
  }

  /**
   * The layout of a lifted item that is nearest to what it ran, with at most {@code ceiling} on
   * each cluster.
   */
  @Nullable Layout nearest(Item item, Latitude latitude, IntToLongFunction ceiling) {
    LayoutRequest request =
        new LayoutRequest(
            cluster -> Math.min(room(item, cluster), ceiling.applyAsLong(cluster)),
            cluster -> dislike(item, cluster),
            true,
            LayoutRequest.Check.LEDGER,
            LayoutRequest.QUICK);
    return find(item, working.booking(item).layout(), latitude, request);
  }

  /** Lays the items out afresh, each as near to what it runs as the room allows. */
  boolean relay(List<Item> items, Latitude latitude, String reason) {
    return working.attempt(
        () -> landEach(items, latitude, reason) && ledger.groups().unbroken() && stands(items));
  }

  private boolean landEach(List<Item> items, Latitude latitude, String reason) {
    items.forEach(working::lift);
    if (items.size() > 1) {
      items.forEach(ledger.groups()::forget);
    }
    List<Item> waiting = new ArrayList<>(items);
    for (int left = waiting.size() + 1; !waiting.isEmpty() && waiting.size() < left; ) {
      left = waiting.size();
      for (Item item : List.copyOf(waiting)) {
        Layout layout = nearest(item, latitude, cluster -> Long.MAX_VALUE);
        if (layout != null) {
          working.land(item, layout, reason);
          waiting.remove(item);
        } else if (item.joined().isEmpty()) {
          // Only a member of a joined group can gain by waiting for the others.
          return false;
        }
      }
    }
    return waiting.isEmpty();
  }

  /** The component's members on the cluster; empty unless all of them can make way. */
  List<Item> movers(AffinityComponent component, int cluster) {
    if (component.members().size() == 1) {
      Item only = component.members().get(0);
      return !ledger.lifted(only) && working.layout(only).has(cluster) && yields(only, cluster)
          ? component.members()
          : List.of();
    }
    List<Item> movers = new ArrayList<>(component.members().size());
    for (Item member : component.members()) {
      if (ledger.lifted(member)
          || (working.layout(member).has(cluster) && !yields(member, cluster))) {
        return List.of();
      }
      if (working.layout(member).has(cluster)) {
        movers.add(member);
      }
    }
    return movers;
  }

  private boolean yields(Item item, int cluster) {
    return working.yields(item) && !working.limits().keeps(item, cluster);
  }

  /** Whether the rules might let all of the items go there. It saves trying where they do not. */
  boolean mayGo(List<Item> items, int cluster) {
    for (int i = 0; i < items.size(); i++) {
      if (!usable(items.get(i)).get(cluster)) {
        return false;
      }
    }
    return !closed.get(cluster);
  }

  /** All the clusters to which they {@link #mayGo}, as a new set. */
  BitSet usable(List<Item> items) {
    BitSet clusters = (BitSet) usable(items.get(0)).clone();
    items.forEach(item -> clusters.and(usable(item)));
    clusters.andNot(closed);
    return clusters;
  }

  /** Those of them that would let all of the items in if they were not there yet. */
  BitSet openTo(List<Item> items) {
    BitSet clusters = usable(items);
    for (Item item : items) {
      Arrays.stream(item.current().clusters())
          .filter(item.profile()::closed)
          .forEach(clusters::clear);
    }
    return clusters;
  }

  private BitSet usable(Item item) {
    BitSet clusters = usable[item.index()];
    if (clusters == null) {
      clusters = new BitSet();
      for (Term term : item.pinned() ? List.<Term>of() : item.profile().terms()) {
        for (int cluster : term.arrivals()) {
          clusters.set(cluster);
        }
      }
      for (int cluster : item.current().clusters()) {
        clusters.set(cluster, item.mayUse(cluster));
      }
      usable[item.index()] = clusters;
    }
    return clusters;
  }

  /**
   * Whether some of the item's replicas could leave their cluster for that one, and others stay.
   */
  boolean maySplit(Item item, int to) {
    Layout layout = working.layout(item);
    return item.divided() && (layout.size() < item.maxClusters() || layout.has(to));
  }

  /** Moves all that the items have on one cluster to another. */
  boolean shift(List<Item> items, int from, int to, String reason) {
    return shift(items, from, to, units -> units, reason);
  }

  /** {@code amount} says how many move of the units that an item has on the cluster. */
  boolean shift(List<Item> items, int from, int to, IntUnaryOperator amount, String reason) {
    BiFunction<Item, Layout, @Nullable Layout> next =
        (item, was) ->
            validated(
                item, was, shifted(was, from, to, amount.applyAsInt(was.unitsOn(from))), from, to);
    return working.attempt(() -> working.relocate(items, item -> reason, next) && stands(items));
  }

  /** All of a lifted item, which was on one cluster, on another; null unless that can be booked. */
  @Nullable Layout validated(Item item, Layout was, int from, int to) {
    return validated(item, was, Layout.single(to, was.units()[0], Layout.UNPLACED), from, to);
  }

  private @Nullable Layout validated(Item item, Layout was, Layout layout, int from, int to) {
    if (item.divided() ? layout.unitsOn(to) <= was.unitsOn(to) : was.has(to)) {
      return null;
    }
    int last = item.termOf(was);
    for (int term = 0; term <= last; term++) {
      byte[] tiers = item.profile().terms().get(term).tiers();
      Layout valid =
          term < last || tiers[to] <= Math.max(0, tiers[from])
              ? ledger.validate(item, layout.under(term))
              : null;
      if (valid != null) {
        return valid;
      }
    }
    return null;
  }

  public static Layout shifted(Layout was, int from, int to, int amount) {
    int[] clusters = Arrays.copyOf(was.clusters(), was.size() + 1);
    int[] units = Arrays.copyOf(was.units(), was.size() + 1);
    for (int i = 0; i < was.size(); i++) {
      units[i] =
          clusters[i] == to || (clusters[i] == from && units[i] == amount)
              ? -1
              : units[i] - (clusters[i] == from ? amount : 0);
    }
    clusters[was.size()] = to;
    units[was.size()] = was.unitsOn(to) + amount;
    return Layout.of(clusters, units, Layout.UNPLACED);
  }

  private boolean stands(List<Item> items) {
    return working.affordable() && working.staysTogether(items);
  }
}
