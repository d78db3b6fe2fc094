package dev.berth.engine.rebalance;

import dev.berth.engine.problem.AffinityComponent;
import dev.berth.engine.problem.Item;
import dev.berth.engine.search.Booking;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Fits items where there is no room yet, by moving the fewest others out of the way. */
final class EjectionChains {
  static final String MAKES_ROOM = "makes room";

  /** How many that turn out to have nowhere to go are tried before a shortage is given up. */
  private static final int HOMELESS_TRIED = 60;

  /** How many of those are then tried with room made for them in turn, and on how many clusters. */
  private static final int CHAINED = 3;

  /** On how many of the most promising clusters room is made, to compare what it costs. */
  private static final int CLUSTERS_TRIED = 12;

  /**
   * How to choose among victims.
   *
   * @param appetite above 0, prefers those that free more than is needed; below 0, the smallest
   * @param noise how far chance may stretch a score
   * @param chains whether room may be made for a victim in turn
   */
  record Style(double appetite, double noise, boolean chains) {
    static final Style SPARING = new Style(-0.05, 0, true);
  }

  private record Victim(
      AffinityComponent component, List<Item> movers, int cluster, double score) {}

  private record Result(List<Booking> bookings, double cost) {}

  private static final int NO_CLUSTER = -2;

  private final RebalancePlan working;

  private final Relocator relocator;
  private final EjectionTargets ejectionTargets;
  private final SplittableRandom random;
  private final BitSet busy = new BitSet();
  private long work;

  EjectionChains(RebalancePlan working, Relocator relocator, SplittableRandom random) {
    this.working = working;
    this.relocator = relocator;
    this.random = random;

    ejectionTargets = new EjectionTargets(working, relocator);
  }

  /** A count of what it has looked at so far, by which a search limits itself. */
  long work() {
    return work;
  }

  /**
   * Gives the items of one component the layouts that cost the fewest moves, among those accepted.
   */
  boolean fit(List<Item> items, Fitting.Request request) {
    return fit(items, request, CLUSTERS_TRIED, NO_CLUSTER);
  }

  /** The items may not use {@code left}, but those that make way for them may: that is a swap. */
  private boolean fit(List<Item> items, Fitting.Request request, int breadth, int left) {
    Style style = request.style();
    int component = working.component(items.get(0)).index();
    int mark = working.mark();
    int spent =
        working.budgetUse().moves() + (int) items.stream().filter(working::costsAMove).count();
    busy.set(component);
    Result best = null;
    int tried = 0;
    for (int cluster : ejectionTargets.clusters(items, () -> noise(style))) {
      if (tried >= breadth || (best != null && best.cost < 1)) {
        break;
      }
      work += 20;
      if (cluster != left
          && relocator.without(
              left,
              () ->
                  ejectionTargets.land(
                      items, cluster, request.latitude(), request.reason(), false))) {
        tried++;
        int most = best == null ? Integer.MAX_VALUE : spent + (int) best.cost;
        if (makeRoom(items, style, most)) {
          double cost = Math.max(0, working.budgetUse().moves() - spent) + tieBreak(style);
          if ((best == null || cost < best.cost) && request.accepted().getAsBoolean()) {
            best = new Result(working.since(mark), cost);
          }
        }
      }
      working.undo(mark);
    }
    busy.clear(component);
    if (best != null) {
      working.apply(best.bookings);
    }
    return best != null;
  }

  /**
   * Below 1: between as many moves, fewer restarts, fewer dips and then fewer displaced replicas.
   */
  private double tieBreak(Style style) {
    double harm =
        1e9 * working.restarts()
            + 1e6 * working.budgetUse().dips()
            + (double) working.budgetUse().displaced();
    return style.noise > 0 ? random.nextDouble() : harm / 1e12;
  }

  private double noise(Style style) {
    return style.noise == 0 ? 1 : 1 + style.noise * random.nextDouble();
  }

  /**
   * Moves others until the layouts of one component's items fit. On failure the caller must undo.
   */
  boolean makeRoomFor(List<Item> items, Style style) {
    int component = working.component(items.get(0)).index();
    busy.set(component);
    boolean made = makeRoom(items, style, Integer.MAX_VALUE);
    busy.clear(component);
    return made;
  }

  /** Takes the component off the cluster, making room for it elsewhere if need be. */
  boolean oust(AffinityComponent component, int cluster) {
    List<Item> movers = relocator.movers(component, cluster);
    return !movers.isEmpty() && fitElsewhere(movers, cluster, Style.SPARING);
  }

  private boolean fitElsewhere(List<Item> movers, int cluster, Style style) {
    Style unchained = new Style(style.appetite, style.noise, false);
    return fit(
        movers,
        new Fitting.Request(Relocator.Latitude.AS_GOOD, MAKES_ROOM, unchained, () -> true),
        CHAINED,
        cluster);
  }

  private boolean makeRoom(List<Item> items, Style style, int most) {
    Set<AffinityComponent> homeless = new HashSet<>();
    int clusters = working.clusterCount();
    for (Shortage shortage = Shortage.of(working, items);
        !shortage.none();
        shortage = Shortage.of(working, items)) {
      if (!working.affordable()
          // What leaves a cap that is being mended makes no room under it.
          || (working.exceededCaps() != null && shortage.ofExceededCap())
          || shortage.limits(items).stream()
              .anyMatch(limit -> IntStream.range(0, clusters).allMatch(limit::covers))) {
        return false;
      }
      List<Victim> victims = victims(shortage, items, style);
      if (!moveOne(victims, homeless, style) || working.budgetUse().moves() > most) {
        return false;
      }
    }
    return working.affordable();
  }

  private boolean moveOne(List<Victim> victims, Set<AffinityComponent> homeless, Style style) {
    for (Victim victim : victims) {
      if (homeless.size() < HOMELESS_TRIED && !homeless.contains(victim.component)) {
        if (rehome(victim, style)) {
          return true;
        }
        homeless.add(victim.component);
      }
    }
    for (Victim victim : victims.subList(0, style.chains ? Math.min(CHAINED, victims.size()) : 0)) {
      if (fitElsewhere(victim.movers, victim.cluster, style)) {
        // It stays put for the rest of this shortage, or two could trade places for ever.
        homeless.add(victim.component);
        return homeless.size() < HOMELESS_TRIED + CHAINED;
      }
    }
    return false;
  }

  /** Those whose leaving would help, best first: the most relief for each move that it costs. */
  private List<Victim> victims(Shortage shortage, List<Item> items, Style style) {
    List<Victim> victims = new ArrayList<>();
    double[] relief = new double[shortage.rows().length];
    for (int cluster : shortage.clusters(items, working.clusterCount()).stream().toArray()) {
      BitSet seen = (BitSet) busy.clone();
      for (Item resident : working.yielding(cluster)) {
        work++;
        if (seen.get(working.component(resident).index())) {
          continue;
        }
        AffinityComponent component = working.component(resident);
        seen.set(component.index());
        List<Item> movers = relocator.movers(component, cluster);
        Arrays.fill(relief, 0);
        double cost = 0.1;
        for (Item mover : movers) {
          shortage.addRelief(mover, cluster, working.layout(mover).unitsOn(cluster), relief);
          cost +=
              !working.costsAMove(mover)
                  ? 0
                  : working.limits().stopsFirst(mover)
                          || (mover.restarts() && !working.ignoresRestarts())
                      ? 1.2
                      : 1;
        }

        double mended = Shortage.mended(relief);
        if (mended > 0) {
          victims.add(
              new Victim(
                  component,
                  movers,
                  cluster,
                  (mended + style.appetite * Shortage.surplus(relief)) / cost * noise(style)));
        }
      }
    }
    victims.sort((one, other) -> Double.compare(other.score, one.score));
    return victims;
  }

  private boolean rehome(Victim victim, Style style) {
    work += working.clusterCount() / 4;
    boolean splits = victim.movers.stream().anyMatch(item -> item.maxClusters() > 1);
    boolean spread = victim.movers.stream().anyMatch(item -> working.layout(item).size() > 1);
    return (spread && style.appetite <= 0 && relay(victim))
        || shift(victim, style)
        || (splits && !(spread && style.appetite <= 0) && relay(victim));
  }

  private boolean relay(Victim victim) {
    work += 50;
    long before = unitsOn(victim);
    return working.attempt(
        () ->
            relocator.relay(victim.movers, Relocator.Latitude.AS_GOOD, MAKES_ROOM)
                && unitsOn(victim) < before);
  }

  private long unitsOn(Victim victim) {
    return victim.movers.stream()
        .mapToLong(item -> working.layout(item).unitsOn(victim.cluster))
        .sum();
  }

  private boolean shift(Victim victim, Style style) {
    long[] load = relocator.load(victim.movers, victim.cluster);
    List<double[]> homes = new ArrayList<>();
    for (int cluster = 0; cluster < working.clusterCount(); cluster++) {
      double share =
          cluster != victim.cluster && relocator.mayGo(victim.movers, cluster)
              ? relocator.share(load, cluster)
              : 2;
      if (share <= 1) {
        homes.add(
            new double[] {
              relocator.dislike(victim.movers.get(0), cluster),
              share * noise(style) * noise(style),
              cluster
            });
      }
    }
    homes.sort(Arrays::compare);
    for (double[] home : homes) {
      work += 10;
      if (relocator.shift(victim.movers, victim.cluster, (int) home[2], MAKES_ROOM)) {
        return true;
      }
    }
    return false;
  }
}
