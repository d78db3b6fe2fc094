package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.Item;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where the work of one lost domain would go, by the other clusters' free room alone. A component
 * goes whole or not at all. Those with few options go first, and then the small: after a poor
 * order, mending would find gains that come from a better one and not from a move.
 */
final class Fallbacks {
  /**
   * What some members of a component have on one lost cluster.
   *
   * @param open the clusters that it may go to
   * @param piece what each of its {@code pieces} takes of each resource
   */
  record Load(List<Item> items, int cluster, BitSet open, long[] piece, long pieces) {}

  /**
   * All that a component has in the domain.
   *
   * @param options roughly the logarithm of how many clusters suit it
   */
  record Evictee(int component, List<Load> loads, int options, double size) {}

  /** Each exists once, so it compares by identity. */
  private static final class Reserved {
    final Evictee owner;
    final Load load;
    final int cluster;
    final long pieces;

    Reserved(Evictee owner, Load load, int cluster, long pieces) {
      this.owner = owner;
      this.load = load;
      this.cluster = cluster;
      this.pieces = pieces;
    }
  }

  private record Fallback(Evictee evictee, List<Reserved> parts, @Nullable Load lacking) {}

  private static final Comparator<Evictee> IN_TURN =
      Comparator.comparingInt(Evictee::options)
          .thenComparingDouble(Evictee::size)
          .thenComparingInt(Evictee::component);

  /** After this many of the stranded in a row find no room, larger ones like them are not tried. */
  private static final int MOST_MISSES = 24;

  private final BitSet lost;
  private final long[] left;
  private final int width;
  private final Consumer<Runnable> undo;
  private final long[] taken;
  private final Map<Integer, Fallback> byComponent = new HashMap<>();

  /** By cluster, the oldest first. */
  private final List<List<Reserved>> reservations;

  /** With the first load of each that lacks room. */
  private final SortedMap<Evictee, Load> stranded = new TreeMap<>(IN_TURN);

  /** Those of them that have a cluster to go to. */
  private final NavigableMap<Evictee, Load> crowdedOut = new TreeMap<>(IN_TURN);

  /** Those that the next {@link #settle} places, and the clusters that it offers the stranded. */
  private final List<Evictee> waiting = new ArrayList<>();

  private final BitSet freed = new BitSet();
  private long strandedBindings;
  private long work;

  /**
   * @param left the free room of each capacity row, which the caller keeps up to date
   * @param undo is given what takes each change back
   */
  Fallbacks(BitSet lost, long[] left, int clusters, Consumer<Runnable> undo) {
    this.lost = lost;
    this.left = left;
    this.undo = undo;
    width = left.length / Math.max(1, clusters);
    taken = new long[left.length];
    reservations = Stream.<List<Reserved>>generate(ArrayList::new).limit(clusters).toList();
  }

  BitSet lost() {
    return lost;
  }

  Collection<Load> stranded() {
    return stranded.values();
  }

  long strandedBindings() {
    return strandedBindings;
  }

  boolean strands(int component) {
    Fallback fallback = byComponent.get(component);
    return fallback != null && fallback.lacking != null;
  }

  /** How many times it has held a load against a cluster. */
  long work() {
    return work;
  }

  void add(Evictee evictee) {
    waiting.add(evictee);
  }

  void remove(int component) {
    Fallback fallback = byComponent.get(component);
    if (fallback != null) {
      for (Reserved part : fallback.parts) {
        List<Reserved> parts = reservations.get(part.cluster);
        int at = parts.lastIndexOf(part);
        parts.remove(at);
        take(part, -1);
        freed.set(part.cluster);
        undo.accept(
            () -> {
              parts.add(at, part);
              take(part, 1);
            });
      }
      list(fallback, -1);
      undo.accept(() -> list(fallback, 1));
    }
  }

  /** Notes that the cluster has more room than it had. */
  void widen(int cluster) {
    freed.set(cluster);
  }

  /** Takes up what the cluster no longer has room for, the latest to come first. */
  void shed(int cluster) {
    List<Reserved> parts = reservations.get(cluster);
    for (int resource = 0, row = cluster * width; resource < width; resource++, row++) {
      while (taken[row] > Math.max(0, left[row])) {
        int at = parts.size() - 1;
        while (parts.get(at).load.piece[resource] == 0) {
          at--;
        }
        Evictee ousted = parts.get(at).owner;
        remove(ousted.component);
        add(ousted);
      }
    }
  }

  /** Places those that were added or taken up, and the stranded for whom there is room now. */
  void settle() {
    waiting.sort(IN_TURN);
    waiting.forEach(this::place);
    waiting.clear();
    int[] clusters = freed.stream().filter(cluster -> !lost.get(cluster)).toArray();
    freed.clear();
    for (Evictee from = clusters.length == 0 ? null : past(-1); from != null; ) {
      from = offer(clusters, from);
    }
  }

  /** Goes through the stranded after {@code from}, and says where to go on; null at the end. */
  private @Nullable Evictee offer(int[] clusters, Evictee from) {
    int misses = 0;
    for (Map.Entry<Evictee, Load> each : crowdedOut.tailMap(from, false).entrySet()) {
      Evictee evictee = each.getKey();
      if (fitsAny(each.getValue(), clusters) && place(evictee)) {
        return evictee;
      }
      if (++misses == MOST_MISSES) {
        return past(evictee.options);
      }
    }
    return null;
  }

  /** Comes after all that have that many options. */
  private static Evictee past(int options) {
    return new Evictee(0, List.of(), options, Double.POSITIVE_INFINITY);
  }

  /** Gives each of its loads the roomiest clusters. */
  private boolean place(Evictee evictee) {
    List<Reserved> parts = new ArrayList<>(1);
    for (Load load : evictee.loads) {
      if (!reserve(evictee, load, parts)) {
        parts.forEach(part -> take(part, -1));
        if (!strands(evictee.component)) {
          enter(new Fallback(evictee, List.of(), load));
        }
        return false;
      }
    }
    remove(evictee.component);
    enter(new Fallback(evictee, parts, null));
    return true;
  }

  private boolean reserve(Evictee owner, Load load, List<Reserved> parts) {
    for (long missing = load.pieces; missing > 0; ) {
      int roomiest = -1;
      long most = 0;
      long total = 0;
      for (int to = load.open.nextSetBit(0); to >= 0; to = load.open.nextSetBit(to + 1)) {
        long room = room(load, to);
        total += Math.min(room, missing);
        roomiest = room > most ? to : roomiest;
        most = Math.max(most, room);
      }
      if (total < missing) {
        return false;
      }
      Reserved part = new Reserved(owner, load, roomiest, Math.min(most, missing));
      parts.add(part);
      take(part, 1);
      missing -= part.pieces;
    }
    return true;
  }

  private boolean fitsAny(Load load, int[] clusters) {
    work += clusters.length;
    for (int cluster : clusters) {
      if (load.open.get(cluster) && room(load, cluster) > 0) {
        return true;
      }
    }
    return false;
  }

  /** How many of the load's pieces the cluster has room for. */
  private long room(Load load, int cluster) {
    work++;
    long room = Amounts.UNLIMITED;
    for (int resource = 0, row = cluster * width; resource < width; resource++, row++) {
      long amount = load.piece[resource];
      if (amount > 0) {
        long spare = left[row] - taken[row];
        if (spare < amount) {
          return 0;
        }
        room = Math.min(room, spare / amount);
      }
    }
    return room;
  }

  /** Its parts have been taken already. */
  private void enter(Fallback fallback) {
    fallback.parts.forEach(part -> reservations.get(part.cluster).add(part));
    list(fallback, 1);
    undo.accept(
        () -> {
          for (Reserved part : fallback.parts) {
            List<Reserved> parts = reservations.get(part.cluster);
            parts.remove(parts.size() - 1);
            take(part, -1);
          }
          list(fallback, -1);
        });
  }

  private void take(Reserved part, int sign) {
    for (int resource = 0; resource < width; resource++) {
      taken[part.cluster * width + resource] += sign * part.pieces * part.load.piece[resource];
    }
  }

  private void list(Fallback fallback, int sign) {
    byComponent.compute(fallback.evictee.component, (key, old) -> sign > 0 ? fallback : null);
    Load load = fallback.lacking;
    if (load != null) {
      strandedBindings += (long) sign * load.items.size();
      stranded.compute(fallback.evictee, (key, old) -> sign > 0 ? load : null);
      crowdedOut.compute(
          fallback.evictee, (key, old) -> sign > 0 && !load.open.isEmpty() ? load : null);
    }
  }
}
