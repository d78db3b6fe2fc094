package dev.berth.engine.rebalance;

import dev.berth.engine.problem.AffinityComponent;
import dev.berth.engine.problem.Domains;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Supply;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A quick estimate of who finds no place when a domain is lost. It keeps the {@link Fallbacks} of
 * every loss, and mends only those that a move disturbs.
 */
final class LossEstimate {
  /** Members of one component with nowhere to go from a lost cluster. */
  record Stranded(List<Item> items, int cluster, int domain) {}

  /**
   * Up to this many bindings times clusters, there is time to start afresh for each move, so that
   * the figure does not depend on the way to the plan.
   */
  private static final int AFRESH_UP_TO = 10_000;

  private final RebalancePlan working;
  private final Relocator relocator;
  private final Supply supply;

  private final Domains domains;

  /** By resource: how much the fleet has, and the clusters that have any. */
  private final double[] totals;

  private final BitSet[] having;
  private final List<Fallbacks> losses = new ArrayList<>();

  /** The plan as the fallbacks know it: each capacity row's room, and each item's layout. */
  private final long[] left;

  private final Layout[] layouts;

  /** The items whose layouts may be others by now. */
  private final BitSet touched = new BitSet();

  /** What takes the fallbacks back to the working plan's last commit, the latest first. */
  private final Deque<Runnable> undo = new ArrayDeque<>();

  private long commits;
  private long earlierWork;
  private StepMemo<Long> count;

  /** The commit at which it last started afresh; -1 if that was during a draft. */
  private long freshAt = -1;

  LossEstimate(RebalancePlan working, Relocator relocator, Domains domains) {
    this.working = working;
    this.relocator = relocator;
    this.domains = domains;
    supply = working.supply();

    left = new long[supply.capacityRows()];
    layouts = new Layout[working.problem().items().size()];
    totals = new double[supply.resources().size()];
    Arrays.fill(totals, 1);
    having = new BitSet[totals.length];
    Arrays.setAll(having, resource -> new BitSet());
    for (int row = 0; row < left.length; row++) {
      totals[row % totals.length] += (double) supply.allocatable(row);
      having[row % totals.length].set(
          row / totals.length, supply.allocatable(row) > 0 || supply.room(row) > 0);
    }
    count = new StepMemo<>(working, this::update);
    working.watch((booking, sign) -> touched.set(booking.item().index()));
  }

  long strandedBindings() {
    return count.get();
  }

  /** Forgets the way to the plan, so that the figure is the one that a later run starts from. */
  void renew() {
    if (freshAt != working.commits() || working.mark() > 0) {
      earlierWork = work();
      losses.clear();
      count = new StepMemo<>(working, this::update);
    }
  }

  /** A count of what it has looked at so far, by which a search limits itself. */
  long work() {
    return earlierWork + losses.stream().mapToLong(Fallbacks::work).sum();
  }

  /** Loss by loss, and cluster by cluster. */
  List<Stranded> stranded() {
    strandedBindings();
    return IntStream.range(0, losses.size())
        .boxed()
        .flatMap(
            domain ->
                losses.get(domain).stranded().stream()
                    .map(load -> new Stranded(load.items(), load.cluster(), domain))
                    .sorted(
                        Comparator.comparingInt(Stranded::cluster)
                            .thenComparingInt(each -> each.items.get(0).index())))
        .toList();
  }

  boolean stillStrands(Stranded earlier) {
    strandedBindings();
    return losses.get(earlier.domain).strands(working.component(earlier.items.get(0)).index());
  }

  boolean loses(Stranded stranded, int cluster) {
    return losses.get(stranded.domain).lost().get(cluster);
  }

  private long update() {
    if (losses.isEmpty() || (long) layouts.length * working.clusterCount() <= AFRESH_UP_TO) {
      startAfresh();
    } else {
      while (commits == working.commits() && !undo.isEmpty()) {
        undo.pop().run();
      }
      undo.clear();
      mend();
    }
    commits = working.commits();
    if (working.mark() == 0) {
      undo.clear();
    }
    return losses.stream().mapToLong(Fallbacks::strandedBindings).sum();
  }

  private void startAfresh() {
    Arrays.setAll(left, this::room);
    Arrays.setAll(layouts, at -> working.layout(working.problem().items().get(at)));
    earlierWork = work();
    losses.clear();
    touched.clear();
    for (int domain = 0; domain < domains.count(); domain++) {
      losses.add(new Fallbacks(new BitSet(), left, working.clusterCount(), undo::push));
    }
    for (int cluster = 0; cluster < working.clusterCount(); cluster++) {
      for (int domain : domains.named(cluster)) {
        losses.get(domain).lost().set(cluster);
      }
    }
    working.problem().items().stream()
        .filter(LossEstimate::failsOver)
        .map(working::component)
        .distinct()
        .forEach(this::displace);
    losses.forEach(Fallbacks::settle);
    undo.clear();
    freshAt = working.mark() == 0 ? working.commits() : -1;
  }

  private void mend() {
    for (AffinityComponent component : disturbed()) {
      losses.forEach(loss -> loss.remove(component.index()));
      displace(component);
    }
    BitSet filled = new BitSet();
    for (int at = 0; at < left.length; at++) {
      int row = at;
      int cluster = row / supply.resources().size();
      long was = left[row];
      left[row] = room(row);
      if (left[row] != was) {
        undo.push(() -> left[row] = was);
      }
      if (left[row] > was) {
        losses.forEach(loss -> loss.widen(cluster));
      } else if (left[row] < was) {
        filled.set(cluster);
      }
    }
    for (Fallbacks loss : losses) {
      filled.stream().forEach(loss::shed);
      loss.settle();
    }
  }

  /** The components of what has moved, and of the rivals to which that closes clusters. */
  private Set<AffinityComponent> disturbed() {
    Set<AffinityComponent> disturbed = new LinkedHashSet<>();
    for (int index : touched.stream().toArray()) {
      Item item = working.problem().items().get(index);
      Layout was = layouts[index];
      layouts[index] = working.layout(item);
      touched.clear(index);
      if (!layouts[index].sameAs(was)) {
        undo.push(
            () -> {
              layouts[index] = was;
              touched.set(index);
            });
        disturbed.add(working.component(item));
        item.rivals()
            .filter(LossEstimate::failsOver)
            .map(working::component)
            .forEach(disturbed::add);
      }
    }
    return disturbed;
  }

  /** What no voluntary move may take is still failed over. */
  private static boolean failsOver(Item item) {
    return item.role() != Item.Role.FIXED && !item.pinned() && !item.fanOut();
  }

  /** Adds the component to each loss that it would suffer. */
  private void displace(AffinityComponent component) {
    SortedMap<Integer, List<Item>> byCluster = new TreeMap<>();
    for (Item member : component.members()) {
      for (int cluster : failsOver(member) ? working.layout(member).clusters() : new int[0]) {
        byCluster.computeIfAbsent(cluster, first -> new ArrayList<>(1)).add(member);
      }
    }
    Map<Integer, List<Fallbacks.Load>> byDomain = new HashMap<>();
    byCluster.forEach(
        (cluster, items) -> {
          for (int domain : domains.named(cluster)) {
            byDomain
                .computeIfAbsent(domain, first -> new ArrayList<>(1))
                .add(load(items, cluster, losses.get(domain).lost()));
          }
        });
    byDomain.forEach(
        (domain, loads) ->
            losses
                .get(domain)
                .add(
                    new Fallbacks.Evictee(
                        component.index(), loads, options(loads.get(0)), size(loads))));
  }

  private int options(Fallbacks.Load load) {
    BitSet suitable = (BitSet) load.open().clone();
    for (int resource = 0; resource < totals.length; resource++) {
      if (load.piece()[resource] > 0) {
        suitable.and(having[resource]);
      }
    }
    return Integer.SIZE - Integer.numberOfLeadingZeros(suitable.cardinality());
  }

  /** The shares that they take of the fleet's resources, added up. */
  private double size(List<Fallbacks.Load> loads) {
    double size = 0;
    for (Fallbacks.Load load : loads) {
      for (int resource = 0; resource < totals.length; resource++) {
        size += (double) load.pieces() * (double) load.piece()[resource] / totals[resource];
      }
    }
    return size;
  }

  /** A second copy cannot join the first, nor an item its anti-affinity peers. */
  private Fallbacks.Load load(List<Item> items, int cluster, BitSet lost) {
    BitSet open = relocator.openTo(items);
    open.andNot(lost);
    for (Item item : items) {
      Stream.concat(item.rivals(), item.divided() ? Stream.empty() : Stream.of(item))
          .forEach(rival -> Arrays.stream(working.layout(rival).clusters()).forEach(open::clear));
    }
    Item first = items.get(0);
    boolean splits = items.size() == 1 && first.splits();
    int pieces = splits ? Math.max(1, working.layout(first).unitsOn(cluster)) : 1;
    long[] piece = relocator.load(items, cluster);
    Arrays.setAll(piece, resource -> piece[resource] / pieces);
    return new Fallbacks.Load(items, cluster, open, piece, pieces);
  }

  /** What leaves an overfull cluster first pays off its excess. */
  private long room(int row) {
    long room = working.ledger().left(row);
    return supply.room(row) == 0 ? Math.max(0, room + Math.min(0, supply.free(row))) : room;
  }
}
