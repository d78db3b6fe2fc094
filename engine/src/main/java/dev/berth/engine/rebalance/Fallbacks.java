package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.Item;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Where the work of one lost domain would go, by the other clusters' free room alone. Work is keyed
 * by the index of its component, which is stranded as one.
 */
final class Fallbacks {
  /**
   * What some members of a component have on one lost cluster.
   *
   * @param open the clusters that it may go to
   * @param piece what each of its {@code pieces} takes of each resource
   */
  record Load(List<Item> items, int cluster, BitSet open, long[] piece, long pieces) {}

  private record Reserved(int cluster, long pieces) {}

  private record Fallback(Load load, List<Reserved> reserved, long missing) {}

  private final BitSet lost;
  private final long[] left;
  private final int width;
  private final Consumer<Runnable> undo;
  private final long[] taken;
  private final NavigableMap<Integer, List<Fallback>> displaced = new TreeMap<>();

  /** The first load of each component that lacks room. */
  private final SortedMap<Integer, Load> stranded = new TreeMap<>();

  /** Those of them that have a cluster to go to. */
  private final SortedMap<Integer, Load> crowdedOut = new TreeMap<>();

  private long strandedBindings;

  /**
   * @param left the free room of each capacity row, which the caller keeps up to date
   * @param undo is given what takes each change back
   */
  Fallbacks(BitSet lost, long[] left, int width, Consumer<Runnable> undo) {
    this.lost = lost;
    this.left = left;
    this.width = width;
    this.undo = undo;
    taken = new long[left.length];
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
    return stranded.containsKey(component);
  }

  /** Gives the load the roomiest clusters, unless its component is stranded already. */
  void add(int component, Load load) {
    List<Fallback> own = new ArrayList<>(of(component));
    own.add(new Fallback(load, List.of(), load.pieces));
    put(component, own);
    place(component);
  }

  /** Forgets the component, and adds the clusters that it would have used to {@code freed}. */
  void remove(int component, BitSet freed) {
    if (displaced.containsKey(component)) {
      of(component).forEach(each -> each.reserved.forEach(part -> freed.set(part.cluster)));
      put(component, List.of());
    }
  }

  /** Sends elsewhere what the cluster no longer has room for. */
  void shed(int cluster) {
    List<Integer> ousted = new ArrayList<>(0);
    for (int resource = 0, row = cluster * width; resource < width; resource++, row++) {
      for (Integer component = displaced.floorKey(Integer.MAX_VALUE);
          taken[row] > Math.max(0, left[row]);
          component = displaced.lowerKey(component)) {
        if (takes(component, cluster, resource)) {
          put(component, of(component).stream().map(each -> without(each, cluster)).toList());
          ousted.add(component);
        }
      }
    }
    ousted.forEach(this::place);
  }

  /** Offers the stranded the clusters on which there is more room now. */
  void retry(BitSet freed) {
    for (int cluster = freed.nextSetBit(0); cluster >= 0; cluster = freed.nextSetBit(cluster + 1)) {
      int to = cluster;
      List<Integer> fitting = new ArrayList<>(0);
      crowdedOut.forEach(
          (component, load) -> {
            if (load.open.get(to) && fits(load, to)) {
              fitting.add(component);
            }
          });
      for (int component : fitting) {
        Load load = crowdedOut.get(component);
        if (load != null && fits(load, to)) {
          place(component);
        }
      }
    }
  }

  private boolean takes(int component, int cluster, int resource) {
    for (Fallback each : of(component)) {
      for (Reserved part : each.reserved) {
        if (part.cluster == cluster && each.load.piece[resource] > 0) {
          return true;
        }
      }
    }
    return false;
  }

  private static Fallback without(Fallback fallback, int cluster) {
    List<Reserved> kept =
        fallback.reserved.stream().filter(part -> part.cluster != cluster).toList();
    long pieces = kept.stream().mapToLong(Reserved::pieces).sum();
    return new Fallback(fallback.load, kept, fallback.load.pieces - pieces);
  }

  /** Finds room for its loads in turn, up to the first that lacks it. That keeps what it found. */
  private void place(int component) {
    for (int at = 0; at < of(component).size(); ) {
      Fallback fallback = of(component).get(at);
      if (fallback.missing == 0) {
        at++;
        continue;
      }
      Reserved part = roomiest(fallback.load, fallback.missing);
      if (part.pieces == 0) {
        return;
      }
      List<Reserved> reserved = new ArrayList<>(fallback.reserved);
      reserved.add(part);
      List<Fallback> own = new ArrayList<>(of(component));
      own.set(at, new Fallback(fallback.load, reserved, fallback.missing - part.pieces));
      put(component, own);
    }
  }

  private Reserved roomiest(Load load, long wanted) {
    int roomiest = -1;
    long most = 0;
    for (int to = load.open.nextSetBit(0); to >= 0; to = load.open.nextSetBit(to + 1)) {
      long room = Amounts.UNLIMITED;
      for (int resource = 0; resource < width && room > most; resource++) {
        long amount = load.piece[resource];
        room = amount > 0 ? Math.min(room, spare(to, resource) / amount) : room;
      }
      roomiest = room > most ? to : roomiest;
      most = Math.max(most, room);
    }
    return new Reserved(roomiest, Math.min(most, wanted));
  }

  private boolean fits(Load load, int cluster) {
    for (int resource = 0; resource < width; resource++) {
      if (load.piece[resource] > Math.max(0, spare(cluster, resource))) {
        return false;
      }
    }
    return true;
  }

  private long spare(int cluster, int resource) {
    return left[cluster * width + resource] - taken[cluster * width + resource];
  }

  private List<Fallback> of(int component) {
    return displaced.getOrDefault(component, List.of());
  }

  private void put(int component, List<Fallback> fallbacks) {
    List<Fallback> before = of(component);
    undo.accept(() -> replace(component, before));
    replace(component, fallbacks);
  }

  private void replace(int component, List<Fallback> fallbacks) {
    count(of(component), -1);
    count(fallbacks, 1);
    displaced.compute(component, (key, old) -> fallbacks.isEmpty() ? null : fallbacks);
    Load was = stranded.remove(component);
    if (was != null) {
      strandedBindings -= was.items.size();
      crowdedOut.remove(component);
    }
    for (Fallback each : fallbacks) {
      if (each.missing > 0) {
        stranded.put(component, each.load);
        strandedBindings += each.load.items.size();
        if (!each.load.open.isEmpty()) {
          crowdedOut.put(component, each.load);
        }
        return;
      }
    }
  }

  private void count(List<Fallback> fallbacks, int sign) {
    for (Fallback each : fallbacks) {
      for (Reserved part : each.reserved) {
        for (int resource = 0; resource < width; resource++) {
          taken[part.cluster * width + resource] += sign * part.pieces * each.load.piece[resource];
        }
      }
    }
  }
}
