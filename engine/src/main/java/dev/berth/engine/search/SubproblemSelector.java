package dev.berth.engine.search;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

/** Picks the part of a batch that a round works on. */
final class SubproblemSelector {
  /**
   * Setting up a round costs Timefold time for each binding, and a sample this large has choice
   * enough.
   */
  private static final int MOST_BINDINGS = 2_000;

  private static final int MOST_WANTING = 400;

  private SubproblemSelector() {}

  /** Some of the {@code wanting}, those in their way, and others, in rank order. */
  static List<Item> pick(Round.Setting setting, List<Item> wanting, Predicate<Item> placeable) {
    Ledger ledger = setting.ledger();
    List<Item> movable = ledger.problem().movable();
    List<Item> all =
        movable.stream()
            .filter(item -> item.role() == Item.Role.GROWING || placeable.test(item))
            .toList();
    if (all.size() <= MOST_BINDINGS) {
      return all;
    }
    BitSet picked = new BitSet();
    BitSet contested = new BitSet();
    for (Item item : wanting.subList(0, Math.min(MOST_WANTING, wanting.size()))) {
      add(item, picked, placeable);
      Arrays.stream(setting.loneOptions().of(item).reachable()).forEach(contested::set);
    }
    int size = picked.cardinality();
    for (int draws = 0; size < MOST_BINDINGS && draws < 20 * MOST_BINDINGS; draws++) {
      Item item = all.get(setting.random().nextInt(all.size()));
      Layout layout = ledger.layout(item);
      if (layout.size() > 0
          && (contested.get(layout.clusters()[0]) || setting.random().nextInt(3) == 0)) {
        size += add(item, picked, placeable);
      }
    }
    return picked.stream().mapToObj(movable::get).toList();
  }

  private static int add(Item item, BitSet picked, Predicate<Item> placeable) {
    List<Item> items = new ArrayList<>(List.of(item));
    item.groups().stream()
        .filter(group -> group.members().size() <= BindingSampler.LARGEST_GROUP)
        .forEach(
            group ->
                group.members().stream()
                    .filter(member -> member.rank() >= 0 && placeable.test(member))
                    .forEach(items::add));
    int added = 0;
    for (Item each : items) {
      added += picked.get(each.rank()) ? 0 : 1;
      picked.set(each.rank());
    }
    return added;
  }
}
