package dev.berth.engine.search;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Limit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Draws a round's bindings at random: those on a cluster, under a limit, or pending. */
final class BindingSampler {
  private final Ledger ledger;
  private final SplittableRandom random;
  private final BitSet members = new BitSet();
  private final List<List<Item>> byCluster = new ArrayList<>();
  private final List<BitSet> listedByCluster = new ArrayList<>();
  private final Map<Limit, List<Item>> byLimit = new HashMap<>();
  private final List<Item> pending = new ArrayList<>();
  private final Map<Item, Integer> positions = new HashMap<>();
  private final BitSet listedPending = new BitSet();

  BindingSampler(Round round) {
    ledger = round.setting().ledger();
    random = round.setting().random();
    for (int cluster = 0; cluster < ledger.problem().clusterIndex().size(); cluster++) {
      byCluster.add(new ArrayList<>());
      listedByCluster.add(new BitSet());
    }
    for (Item item : round.items()) {
      members.set(item.rank());
      positions.put(item, positions.size());
      item.limits()
          .all()
          .forEach(limit -> byLimit.computeIfAbsent(limit, key -> new ArrayList<>()).add(item));
      note(item);
    }
  }

  boolean has(Item item) {
    return item.rank() >= 0 && members.get(item.rank());
  }

  /**
   * Lists the item under its present layout. Entries for its earlier ones go when they are drawn.
   */
  void note(Item item) {
    Layout layout = ledger.layout(item);
    int position = position(item);
    for (int cluster : layout.clusters()) {
      if (!listedByCluster.get(cluster).get(position)) {
        listedByCluster.get(cluster).set(position);
        byCluster.get(cluster).add(item);
      }
    }
    if (!layout.placed() && !listedPending.get(position)) {
      listedPending.set(position);
      pending.add(item);
    }
  }

  /** {@code drafted} tells which layouts are only tentative, so that their entries must stay. */
  @Nullable Item on(int cluster, Predicate<Item> drafted) {
    return draw(
        byCluster.get(cluster),
        listedByCluster.get(cluster),
        drafted,
        layout -> layout.has(cluster));
  }

  @Nullable Item pending(Predicate<Item> drafted) {
    return draw(pending, listedPending, drafted, layout -> !layout.placed());
  }

  @Nullable Item under(Limit limit, Predicate<Item> drafted) {
    List<Item> items = byLimit.getOrDefault(limit, List.of());
    Item item = items.isEmpty() ? null : items.get(random.nextInt(items.size()));
    return item == null || drafted.test(item) || limit.unitsOf(ledger.layout(item)) == 0
        ? null
        : item;
  }

  private @Nullable Item draw(
      List<Item> items, BitSet listed, Predicate<Item> drafted, Predicate<Layout> belongs) {
    while (!items.isEmpty()) {
      int at = random.nextInt(items.size());
      Item item = items.get(at);
      if (drafted.test(item)) {
        return null;
      }
      if (belongs.test(ledger.layout(item))) {
        return item;
      }
      listed.clear(position(item));
      items.set(at, items.get(items.size() - 1));
      items.remove(items.size() - 1);
    }
    return null;
  }

  private int position(Item item) {
    return Objects.requireNonNull(positions.get(item));
  }
}
