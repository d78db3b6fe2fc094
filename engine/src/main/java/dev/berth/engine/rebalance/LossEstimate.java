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
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
  private final EjectionTargets ejectionTargets;
  private final Domains domains;
  private final StepMemo<Long> count;
  private final List<Fallbacks> losses = new ArrayList<>();

  /** The plan as the fallbacks know it: each capacity row's room, and each item's layout. */
  private final long[] left;

  private final Layout[] layouts;

  /** The items whose layouts may be others by now. */
  private final BitSet touched = new BitSet();

  /** What takes the fallbacks back to the working plan's last commit, the latest first. */
  private final Deque<Runnable> undo = new ArrayDeque<>();

  private long commits;

  LossEstimate(RebalancePlan working, Relocator relocator, Domains domains) {
    this.working = working;
    this.relocator = relocator;
    this.domains = domains;
    supply = working.problem().supply();
    ejectionTargets = new EjectionTargets(working, relocator);
    left = new long[supply.capacityRows()];
    layouts = new Layout[working.problem().items().size()];
    count = new StepMemo<>(working, this::update);
    working.watch((booking, sign) -> touched.set(booking.item().index()));
  }

  long strandedBindings() {
    return count.get();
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
    if (losses.isEmpty() || (long) layouts.length * clusters() <= AFRESH_UP_TO) {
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
    losses.clear();
    for (int domain = 0; domain < domains.count(); domain++) {
      losses.add(new Fallbacks(new BitSet(), left, supply.resources().size(), undo::push));
    }
    for (int cluster = 0; cluster < clusters(); cluster++) {
      for (int domain : domains.named(cluster)) {
        losses.get(domain).lost().set(cluster);
      }
    }
    for (int cluster = 0; cluster < clusters(); cluster++) {
      displace(working.on(cluster), cluster);
      undo.clear();
    }
  }

  private void mend() {
    BitSet freed = new BitSet();
    BitSet filled = new BitSet();
    for (int at = 0; at < left.length; at++) {
      int row = at;
      long was = left[row];
      left[row] = room(row);
      if (left[row] != was) {
        undo.push(() -> left[row] = was);
        (left[row] > was ? freed : filled).set(row / supply.resources().size());
      }
    }
    Set<AffinityComponent> disturbed = disturbed();
    List<BitSet> freedByLoss = losses.stream().map(loss -> (BitSet) freed.clone()).toList();
    for (int domain = 0; domain < losses.size(); domain++) {
      for (AffinityComponent component : disturbed) {
        losses.get(domain).remove(component.index(), freedByLoss.get(domain));
      }
      for (int at = filled.nextSetBit(0); at >= 0; at = filled.nextSetBit(at + 1)) {
        losses.get(domain).shed(at);
      }
    }
    for (AffinityComponent component : disturbed) {
      List<Item> members = component.members();
      members.stream()
          .flatMapToInt(member -> Arrays.stream(working.layout(member).clusters()))
          .distinct()
          .sorted()
          .forEach(
              cluster ->
                  displace(
                      members.stream().filter(each -> working.layout(each).has(cluster)).toList(),
                      cluster));
    }
    for (int domain = 0; domain < losses.size(); domain++) {
      losses.get(domain).retry(freedByLoss.get(domain));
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
        rivals(item)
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

  private void displace(List<Item> residents, int cluster) {
    Map<AffinityComponent, List<Item>> components = new LinkedHashMap<>();
    for (Item item : residents) {
      if (failsOver(item)) {
        components.computeIfAbsent(working.component(item), first -> new ArrayList<>(1)).add(item);
      }
    }
    for (int domain : domains.named(cluster)) {
      Fallbacks loss = losses.get(domain);
      components.forEach(
          (component, items) -> loss.add(component.index(), load(items, cluster, loss.lost())));
    }
  }

  /** A second copy cannot join the first, nor an item its anti-affinity peers. */
  private Fallbacks.Load load(List<Item> items, int cluster, BitSet lost) {
    BitSet open = relocator.openTo(items);
    open.andNot(lost);
    for (Item item : items) {
      Stream.concat(rivals(item), item.divided() ? Stream.empty() : Stream.of(item))
          .forEach(rival -> Arrays.stream(working.layout(rival).clusters()).forEach(open::clear));
    }
    Item first = items.get(0);
    boolean splits = items.size() == 1 && first.divided() && first.maxClusters() > 1;
    int pieces = splits ? Math.max(1, working.layout(first).unitsOn(cluster)) : 1;
    long[] piece = ejectionTargets.load(items, cluster);
    Arrays.setAll(piece, resource -> piece[resource] / pieces);
    return new Fallbacks.Load(items, cluster, open, piece, pieces);
  }

  private static Stream<Item> rivals(Item item) {
    return item.groups().stream()
        .filter(group -> group.hard() && !group.together())
        .flatMap(group -> group.members().stream())
        .filter(peer -> !peer.equals(item));
  }

  /** What leaves an overfull cluster first pays off its excess. */
  private long room(int row) {
    long room = working.ledger().left(row);
    return supply.room(row) == 0 ? Math.max(0, room + Math.min(0, supply.free(row))) : room;
  }

  private int clusters() {
    return working.problem().clusterIndex().size();
  }
}
