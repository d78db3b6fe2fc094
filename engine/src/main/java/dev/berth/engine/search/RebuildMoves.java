package dev.berth.engine.search;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Limit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** A plan's ruin and recreate: moves that clear part of it and build that again. */
final class RebuildMoves {
  private final Round round;
  private final LoneOptions loneOptions;
  private final SplittableRandom random;
  private final BindingSampler sampler;
  private final Fitter fitter;
  private final WorkingPlan plan;

  RebuildMoves(Round round, BindingSampler sampler, Fitter fitter, WorkingPlan plan) {
    this.round = round;
    this.sampler = sampler;
    this.fitter = fitter;
    this.plan = plan;
    loneOptions = round.setting().loneOptions();
    random = round.setting().random();
  }

  /** Lifts a few bindings around the item, and puts them back with it in another order. */
  boolean draft(Item item) {
    List<Item> lifted = new ArrayList<>();
    sampler.liftWithGroup(item, lifted);
    int size = 2 + random.nextInt(Math.min(round.items().size(), 14));
    int[] clusters = loneOptions.of(item).reachable();
    for (int draws = 0; draws < 4 * size && lifted.size() < size && clusters.length > 0; ) {
      int cluster = clusters[random.nextInt(clusters.length)];
      for (int run = 1 + random.nextInt(size); run > 0; run--, draws++) {
        Limit[] limits = item.limits().on(cluster);
        Item other =
            limits.length > 0 && random.nextInt(3) == 0
                ? sampler.under(limits[random.nextInt(limits.length)])
                : sampler.on(cluster);
        if (other != null && lifted.size() < size) {
          sampler.liftWithGroup(other, lifted);
        }
      }
      clusters = loneOptions.of(lifted.get(random.nextInt(lifted.size()))).reachable();
    }
    for (int draws = random.nextInt(4); draws > 0; draws--) {
      Item other = sampler.urgentPending();
      if (other != null) {
        sampler.liftWithGroup(other, lifted);
      }
    }
    for (Item each : inSomeOrder(item, lifted)) {
      Layout layout = fitter.fit(each);
      if (layout != null && !(each.rank() != item.rank() && random.nextInt(20) == 0)) {
        plan.land(each, layout);
      } else if (!plan.shelve(each)) {
        return false;
      }
    }
    return true;
  }

  private List<Item> inSomeOrder(Item first, List<Item> items) {
    int order = random.nextInt(4);
    boolean byTier = random.nextInt(4) > 0;
    boolean leads = random.nextBoolean();
    Map<Item, Double> keys = new HashMap<>();
    for (Item item : items) {
      double size = loneOptions.of(item).size() * (0.7 + 0.6 * random.nextDouble());
      keys.put(
          item,
          leads && item.rank() == first.rank()
              ? Double.NEGATIVE_INFINITY
              : switch (order) {
                case 0 -> -size;
                case 1 -> round.goal() == Round.Goal.REFINE ? item.rank() : size;
                case 2 -> loneOptions.of(item).reachable().length + random.nextDouble();
                default -> random.nextDouble();
              });
    }
    items.sort(
        Comparator.comparingInt((Item item) -> byTier ? item.tier() : 0)
            .thenComparing(item -> keys.getOrDefault(item, 0.0)));
    return items;
  }
}
