package dev.berth.engine.layout;

import dev.berth.engine.model.Strategy;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Retention;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Splits replicas over chosen clusters within their floors and caps, in the workload's own way. */
final class Divider {
  private final Item item;
  private final boolean natural;
  private final boolean lastNameWins;

  Divider(Item item, boolean natural, boolean lastNameWins) {
    this.item = item;
    this.natural = natural;
    this.lastNameWins = lastNameWins;
  }

  boolean lastNameWins() {
    return lastNameWins;
  }

  /** The replicas of each candidate, or null if the total is outside their bounds. */
  int @Nullable [] divide(List<Candidate> chosen, int total) {
    int[] counts = Candidate.ints(chosen, Candidate::floor);
    int[] caps = Candidate.ints(chosen, Candidate::cap);
    long remaining = total - Candidate.sum(chosen, Candidate::floor);
    if (remaining < 0 || total > Candidate.sum(chosen, Candidate::cap)) {
      return null;
    }
    if (item.profile().strategy() == Strategy.WEIGHTED && (natural || item.rigid())) {
      long[] weights = chosen.stream().mapToLong(Candidate::weight).toArray();
      int[] split =
          Webster.split(total, weights, Candidate.clusters(chosen), counts, caps, lastNameWins);
      if (split != null || item.rigid()) {
        return split;
      }
    }
    Retention retention = item.retention();
    List<Integer> all = IntStream.range(0, counts.length).boxed().toList();
    for (Layout lasting : retention == null ? List.<Layout>of() : retention.survivors()) {
      ToIntFunction<Candidate> serving =
          each -> Math.min(lasting.unitsOn(each.cluster()), each.cap());
      remaining -= share(chosen, all, counts, remaining, serving::applyAsInt, serving);
    }
    if (!natural) {
      for (int i = 0; i < counts.length; i++) {
        int added = (int) Math.min(remaining, caps[i] - counts[i]);
        counts[i] += added;
        remaining -= added;
      }
      return counts;
    }
    for (List<Integer> tier : runs(chosen, all, Candidate::tier)) {
      remaining -= keepRunning(chosen, tier, counts, remaining);
      for (List<Integer> equallyLiked : runs(chosen, tier, Candidate::cost)) {
        remaining -= fill(chosen, equallyLiked, counts, remaining);
      }
    }
    return counts;
  }

  /** The positions grouped by a key, lowest key first. */
  private static Collection<List<Integer>> runs(
      List<Candidate> chosen, List<Integer> positions, ToDoubleFunction<Candidate> key) {
    Map<Double, List<Integer>> runs = new TreeMap<>();
    positions.forEach(
        at ->
            runs.computeIfAbsent(key.applyAsDouble(chosen.get(at)), first -> new ArrayList<>())
                .add(at));
    return runs.values();
  }

  /**
   * Leaves as many running replicas where they are as there are to give; a cut is in proportion.
   */
  private long keepRunning(
      List<Candidate> chosen, List<Integer> positions, int[] counts, long available) {
    if (item.fresh() || item.current().size() == 0) {
      return 0;
    }
    return share(
        chosen,
        positions,
        counts,
        available,
        Candidate::held,
        each -> Math.min(each.held(), each.cap()));
  }

  private long fill(List<Candidate> chosen, List<Integer> positions, int[] counts, long available) {
    List<Integer> sharing = positions;
    if (item.profile().strategy() == Strategy.AGGREGATED) {
      sharing = new ArrayList<>(positions);
      sharing.sort(
          Comparator.comparing((Integer at) -> counts[at] == 0)
              .thenComparingLong(at -> counts[at] - chosen.get(at).room()));
      int needed = 0;
      for (long spare = 0; spare < available && needed < sharing.size(); needed++) {
        spare += chosen.get(sharing.get(needed)).cap() - counts[sharing.get(needed)];
      }
      sharing = sharing.subList(0, needed);
    }
    return share(
        chosen,
        sharing,
        counts,
        available,
        each -> Math.max(1, Math.min(each.free(), Integer.MAX_VALUE) - each.held()),
        Candidate::cap);
  }

  /** Adds up to {@code available} replicas to the positions by weight, and says how many. */
  private long share(
      List<Candidate> chosen,
      List<Integer> positions,
      int[] counts,
      long available,
      ToLongFunction<Candidate> weight,
      ToIntFunction<Candidate> cap) {
    if (available == 0) {
      return 0;
    }
    int size = positions.size();
    long[] weights = new long[size];
    int[] names = new int[size];
    int[] base = new int[size];
    int[] floors = new int[size];
    int[] caps = new int[size];
    long spare = 0;
    long given = 0;
    for (int i = 0; i < size; i++) {
      Candidate each = chosen.get(positions.get(i));
      int count = counts[positions.get(i)];
      weights[i] = weight.applyAsLong(each);
      names[i] = each.cluster();
      // Replicas that were kept do not count against a cluster's share of the new ones; floors do.
      base[i] = cap.applyAsInt(each) > each.held() ? Math.min(count, each.held()) : 0;
      floors[i] = count - base[i];
      caps[i] = Math.max(count, cap.applyAsInt(each)) - base[i];
      spare += weights[i] > 0 ? caps[i] - floors[i] : 0;
      given += floors[i];
    }
    long added = Math.min(available, spare);
    int[] split =
        Objects.requireNonNull(
            Webster.split((int) (given + added), weights, names, floors, caps, lastNameWins));
    for (int i = 0; i < size; i++) {
      counts[positions.get(i)] = base[i] + split[i];
    }
    return added;
  }
}
