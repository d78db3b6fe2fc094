package dev.berth.engine.rebalance;

import dev.berth.engine.problem.AffinityComponent;
import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.Domains;
import dev.berth.engine.problem.Group;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Supply;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A quick estimate, by clusters' free room alone, of who finds no place when a domain is lost. */
final class LossEstimate {
  /** Members of one component with nowhere to go from a lost cluster. */
  record Stranded(List<Item> items, int cluster, BitSet lost) {}

  private final RebalancePlan working;
  private final Supply supply;
  private final EjectionTargets ejectionTargets;
  private final List<BitSet> losses = new ArrayList<>();
  private final Map<Item, BitSet> fallbacks = new HashMap<>();

  LossEstimate(RebalancePlan working, Relocator relocator, Domains domains) {
    this.working = working;
    supply = working.problem().supply();
    ejectionTargets = new EjectionTargets(working, relocator);
    IntStream.range(0, domains.count()).forEach(domain -> losses.add(new BitSet()));
    for (int cluster = 0; cluster < working.problem().clusterIndex().size(); cluster++) {
      for (int domain : domains.named(cluster)) {
        losses.get(domain).set(cluster);
      }
    }
  }

  List<Stranded> estimate() {
    List<Stranded> stranded = new ArrayList<>();
    losses.stream().filter(lost -> !lost.isEmpty()).forEach(lost -> lose(lost, stranded));
    return stranded;
  }

  /** The clusters that all of the items could go to. */
  BitSet fallbacks(List<Item> items) {
    BitSet clusters = (BitSet) fallbacks(items.get(0)).clone();
    items.forEach(item -> clusters.and(fallbacks(item)));
    return clusters;
  }

  private BitSet fallbacks(Item item) {
    return fallbacks.computeIfAbsent(
        item,
        key -> {
          BitSet clusters = new BitSet();
          item.profile()
              .terms()
              .forEach(term -> Arrays.stream(term.arrivals()).forEach(clusters::set));
          return clusters;
        });
  }

  private void lose(BitSet lost, List<Stranded> stranded) {
    long[] left = new long[supply.capacityRows()];
    // What leaves an overfull cluster first pays off its excess.
    Arrays.setAll(
        left,
        row ->
            supply.room(row) == 0
                ? Math.max(0, working.ledger().left(row) + Math.min(0, supply.free(row)))
                : working.ledger().left(row));
    BitSet failed = new BitSet();
    for (int cluster : lost.stream().toArray()) {
      Map<AffinityComponent, List<Item>> components = new LinkedHashMap<>();
      for (Item item : working.on(cluster)) {
        // What no voluntary move may take is still failed over.
        if (item.role() != Item.Role.FIXED && !item.pinned() && !item.fanOut()) {
          components
              .computeIfAbsent(working.component(item), component -> new ArrayList<>(1))
              .add(item);
        }
      }
      components.forEach(
          (component, items) -> {
            if (!failed.get(component.index()) && !restart(items, cluster, lost, left)) {
              failed.set(component.index());
              stranded.add(new Stranded(items, cluster, lost));
            }
          });
    }
  }

  private boolean restart(List<Item> items, int cluster, BitSet lost, long[] left) {
    BitSet open = fallbacks(items);
    open.andNot(lost);
    Item first = items.get(0);
    boolean splits = items.size() == 1 && first.divided() && first.maxClusters() > 1;
    items.forEach(item -> closeRivals(item, open));
    long[] load = ejectionTargets.load(items, cluster);
    int pieces = splits ? Math.max(1, working.layout(first).unitsOn(cluster)) : 1;
    Arrays.setAll(load, resource -> load[resource] / pieces);
    for (long wanted = pieces; wanted > 0; ) {
      int roomiest = -1;
      long most = 0;
      for (int to = open.nextSetBit(0); to >= 0; to = open.nextSetBit(to + 1)) {
        long room = room(load, to, left);
        roomiest = room > most ? to : roomiest;
        most = Math.max(most, room);
      }
      if (roomiest < 0) {
        return false;
      }
      long taken = Math.min(most, wanted);
      for (int resource = 0; resource < load.length; resource++) {
        left[supply.row(roomiest, resource)] -= load[resource] * taken;
      }
      wanted -= taken;
    }
    return true;
  }

  /** A second copy cannot join the first, nor an item its anti-affinity peers. */
  private void closeRivals(Item item, BitSet open) {
    if (!item.divided()) {
      Arrays.stream(working.layout(item).clusters()).forEach(open::clear);
    }
    for (Group group : item.groups()) {
      for (Item peer : group.hard() && !group.together() ? group.members() : List.<Item>of()) {
        if (!peer.equals(item)) {
          Arrays.stream(working.layout(peer).clusters()).forEach(open::clear);
        }
      }
    }
  }

  private long room(long[] load, int cluster, long[] left) {
    long room = Amounts.UNLIMITED;
    for (int resource = 0; resource < load.length; resource++) {
      room =
          load[resource] > 0
              ? Math.min(room, left[supply.row(cluster, resource)] / load[resource])
              : room;
    }
    return room;
  }
}
