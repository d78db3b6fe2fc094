package dev.berth.engine.search;

import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Limit;
import dev.berth.engine.problem.Problem;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * Fills each limit over all clusters with its smallest bindings. Prices would top each up with part
 * of a binding, and so overstate what many quotas hold together.
 */
final class QuotaBound {
  private final LoneOptions loneOptions;
  private final int tier;
  private final int[] spare;

  private QuotaBound(LoneOptions loneOptions, int tier, int[] spare) {
    this.loneOptions = loneOptions;
    this.tier = tier;
    this.spare = spare;
  }

  /**
   * The bindings of the tier that are left over. No valid plan leaves fewer pending.
   *
   * @param spare for each higher tier, how many of its placeable bindings may be pending
   */
  static Set<Item> leftOver(
      Problem problem, LoneOptions loneOptions, Predicate<Item> placeable, int tier, int[] spare) {
    Map<Limit, List<Item>> members = new HashMap<>();
    for (Item item : problem.movable()) {
      for (Limit limit : item.limits().wide()) {
        if (limit.everywhere() && item.tier() <= tier && placeable.test(item)) {
          members.computeIfAbsent(limit, first -> new ArrayList<>()).add(item);
          // No binding may be left over twice.
          if (item.tier() == tier) {
            break;
          }
        }
      }
    }
    QuotaBound bound = new QuotaBound(loneOptions, tier, spare);
    Set<Item> all = new HashSet<>();
    members.forEach(
        (limit, own) -> {
          List<Item> most = List.of();
          for (int resource = 0; resource < problem.supply().resources().size(); resource++) {
            List<Item> over =
                limit.row(resource) < 0 ? most : bound.leftOver(own, limit.row(resource));
            most = over.size() > most.size() ? over : most;
          }
          all.addAll(most);
        });
    return all;
  }

  private List<Item> leftOver(List<Item> members, int row) {
    int resource = loneOptions.resourceOf(row);
    ToLongFunction<Item> need =
        item -> Amounts.times(item.leastDemand().amountOf(resource), loneOptions.of(item).need());
    long left = loneOptions.room(row);
    for (List<Item> items :
        members.stream()
            .sorted(Comparator.comparingLong(need))
            .collect(Collectors.groupingBy(Item::tier, TreeMap::new, Collectors.toList()))
            .values()) {
      int own = items.get(0).tier();
      for (int at = 0; at < items.size() - (own < tier ? spare[own] : 0); at++) {
        if (own == tier && need.applyAsLong(items.get(at)) > left) {
          return items.subList(at, items.size());
        }
        left = Math.max(0, left - need.applyAsLong(items.get(at)));
      }
    }
    return List.of();
  }
}
