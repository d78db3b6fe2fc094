package dev.berth.engine.search;

import dev.berth.engine.problem.Group;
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

/** Draws a round's bindings at random (on a cluster, under a limit, or pending), and lifts them. */
final class BindingSampler {
  /** A larger group is not moved as a whole. */
  static final int LARGEST_GROUP = 32;

  private final Round round;
  private final WorkingPlan plan;
  private final Ledger ledger;
  private final SplittableRandom random;
  private final BitSet members = new BitSet();
  private final List<List<Item>> byCluster = new ArrayList<>();
  private final List<BitSet> listedByCluster = new ArrayList<>();
  private final Map<Limit, List<Item>> byLimit = new HashMap<>();
  private final List<Item> pending = new ArrayList<>();
  private final Map<Item, Integer> positions = new HashMap<>();
  private final BitSet listedPending = new BitSet();

  BindingSampler(Round round, WorkingPlan plan) {
    this.round = round;
    this.plan = plan;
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

  @Nullable Item on(int cluster) {
    return draw(
        byCluster.get(cluster), listedByCluster.get(cluster), layout -> layout.has(cluster));
  }

  @Nullable Item under(Limit limit) {
    List<Item> items = byLimit.getOrDefault(limit, List.of());
    Item item = items.isEmpty() ? null : items.get(random.nextInt(items.size()));
    return item == null || plan.touches(item) || limit.unitsOf(ledger.layout(item)) == 0
        ? null
        : item;
  }

  /** One that takes some of a cost limit's row, if a few draws find any. */
  @Nullable Item spender(int row) {
    for (int draws = 0; draws < 4 * byCluster.size(); draws++) {
      Item item = on(random.nextInt(byCluster.size()));
      if (item != null && item.costLimits().stream().anyMatch(limit -> limit.row() == row)) {
        return item;
      }
    }
    return null;
  }

  private @Nullable Item draw(List<Item> items, BitSet listed, Predicate<Layout> belongs) {
    while (!items.isEmpty()) {
      int at = random.nextInt(items.size());
      Item item = items.get(at);
      // Its layout is only tentative, so its entry must stay.
      if (plan.touches(item)) {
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

  /**
   * The more urgent of a few, skipping tiers that are at their bound, and the cheaper among equals.
   */
  @Nullable Item urgentPending() {
    Item best = null;
    for (int draws = 1 + random.nextInt(4); draws > 0; draws--) {
      Item item = draw(pending, listedPending, layout -> !layout.placed());
      best = best == null || (item != null && urgency(item) < urgency(best)) ? item : best;
    }
    return best;
  }

  private double urgency(Item item) {
    if (round.goal() == Round.Goal.REFINE) {
      return item.rank();
    }
    boolean full = ledger.placed()[item.tier()] >= round.bounds()[item.tier()];
    return (full ? round.bounds().length : item.tier())
        + 1
        - 1 / (1 + round.setting().loneOptions().of(item).size());
  }

  /**
   * A member cannot leave its group's cluster alone; and now and then a rival has to move for it.
   */
  void liftWithGroup(Item item, List<Item> lifted) {
    lift(item, lifted);
    for (Group group : item.groups()) {
      if (group.members().size() <= LARGEST_GROUP
          && random.nextInt(4) < (group.together() ? 3 : 1)) {
        for (Item peer : group.members()) {
          if (liftable(peer)) {
            lift(peer, lifted);
          }
        }
      }
    }
  }

  boolean liftable(Item item) {
    return has(item) && !plan.touches(item);
  }

  void lift(Item item, List<Item> lifted) {
    plan.lift(item);
    lifted.add(item);
  }
}
