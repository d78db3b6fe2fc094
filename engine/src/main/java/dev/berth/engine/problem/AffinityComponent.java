package dev.berth.engine.problem;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The items that move as one: those that gangs and hard affinity groups tie together, or an item
 * alone.
 *
 * @param members in the order of the queue; none is held
 */
public record AffinityComponent(int index, List<Item> members) {

  /** Each item's component, by the item's index. A held item has none. */
  public static @Nullable AffinityComponent[] all(Problem problem) {
    return all(problem, new HashSet<>(problem.gangs()));
  }

  /** The same but for gangs, whose members need not share a cluster. */
  public static @Nullable AffinityComponent[] sharingClusters(Problem problem) {
    return all(problem, new HashSet<>());
  }

  private static @Nullable AffinityComponent[] all(Problem problem, Set<Gang> unvisitedGangs) {
    @Nullable AffinityComponent[] components = new AffinityComponent[problem.items().size()];
    BitSet visitedGroups = new BitSet();
    BitSet seen = new BitSet();
    for (Item first : problem.items()) {
      if (seen.get(first.index())) {
        continue;
      }
      List<Item> tied = new ArrayList<>(List.of(first));
      seen.set(first.index());
      for (int at = 0; at < tied.size(); at++) {
        Gang gang = tied.get(at).gang();
        if (gang != null && unvisitedGangs.remove(gang)) {
          gang.members().stream().filter(peer -> !seen.get(peer.index())).forEach(tied::add);
          gang.members().forEach(peer -> seen.set(peer.index()));
        }
        for (Group group : tied.get(at).groups()) {
          if (group.hard() && group.together() && !visitedGroups.get(group.index())) {
            visitedGroups.set(group.index());
            group.members().stream().filter(peer -> !seen.get(peer.index())).forEach(tied::add);
            group.members().forEach(peer -> seen.set(peer.index()));
          }
        }
      }
      tied.removeIf(item -> item.role() == Item.Role.FIXED);
      tied.sort(Comparator.comparingInt(Item::rank));
      AffinityComponent component = new AffinityComponent(first.index(), List.copyOf(tied));
      tied.forEach(item -> components[item.index()] = component);
    }
    return components;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof AffinityComponent that && index == that.index;
  }

  @Override
  public int hashCode() {
    return index;
  }
}
