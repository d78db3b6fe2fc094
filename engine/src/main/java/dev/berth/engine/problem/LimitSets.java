package dev.berth.engine.problem;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Gives each item its {@link LimitSet}, at a cost that grows with the lists of members. */
final class LimitSets {
  /** The limits that have the very same list of members. */
  private static final class Bundle {
    final List<Item> members;
    final List<Limit> limits = new ArrayList<>(1);

    Bundle(List<Item> members) {
      this.members = members;
    }
  }

  private record Key(List<Bundle> bundles, List<Integer> resources) {}

  private final IdentityHashMap<List<Item>, Bundle> byMembers = new IdentityHashMap<>();
  private final List<Bundle> bundles = new ArrayList<>();

  void add(Limit limit, List<Item> members) {
    Bundle bundle = byMembers.get(members);
    if (bundle == null) {
      bundle = new Bundle(members);
      byMembers.put(members, bundle);
      bundles.add(bundle);
    }
    bundle.limits.add(limit);
  }

  void assign(int clusters) {
    IdentityHashMap<Item, List<Bundle>> byItem = new IdentityHashMap<>();
    for (Bundle bundle : bundles) {
      bundle.members.forEach(
          item -> byItem.computeIfAbsent(item, key -> new ArrayList<>(2)).add(bundle));
    }
    Map<Key, LimitSet> sets = new HashMap<>();
    byItem.forEach(
        (item, own) ->
            item.bind(
                sets.computeIfAbsent(
                    new Key(own, item.resources()),
                    key -> setOf(own, item.resources(), clusters))));
  }

  private static LimitSet setOf(List<Bundle> own, List<Integer> resources, int clusters) {
    List<Limit> limits =
        own.stream()
            .flatMap(bundle -> bundle.limits.stream())
            .filter(limit -> limit.concerns(resources))
            .toList();
    return limits.isEmpty() ? LimitSet.NONE : new LimitSet(limits, clusters);
  }
}
