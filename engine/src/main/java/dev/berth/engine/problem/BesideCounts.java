package dev.berth.engine.problem;

import dev.berth.engine.model.Topology;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** In which domains each group is, of those that require another beside them or are required. */
public final class BesideCounts extends GroupCounts {
  /** One group under one topology, whose domains are counted from {@code offset} on. */
  private static final class Side {
    final int offset;
    final Domains domains;
    final Map<Side, Verdict.Beside> verdicts = new LinkedHashMap<>();
    final List<Side> dependants = new ArrayList<>();

    // The offsets of those two, which is all that a move reads.
    int[] required = {};
    int[] requiredBy = {};

    Side(int offset, Domains domains) {
      this.offset = offset;
      this.domains = domains;
    }
  }

  private record Key(String group, Topology topology) {}

  private static final Side[] NONE = {};

  private final Side[][] byItem;
  private final boolean[] ranBefore;
  private final int[] copies;

  /** The copies of members that were not in the domain before the plan. */
  private final int[] arrivals;

  BesideCounts(
      List<Item> items, Map<String, List<Item>> members, Rulings rulings, ClusterIndex clusters) {
    super(items.size());
    List<Verdict.Beside> verdicts = rulings.fleetWide(Verdict.Beside.class);
    Map<Key, Side> sides = new LinkedHashMap<>();
    int size = 0;
    for (Verdict.Beside verdict : verdicts) {
      List<Side> pair = new ArrayList<>(2);
      for (String group : List.of(verdict.group(), verdict.required())) {
        Key key = new Key(group, verdict.topology());
        Side side = sides.get(key);
        if (side == null) {
          side = new Side(size, clusters.domains(verdict.topology()));
          sides.put(key, side);
          size += side.domains.count();
        }
        pair.add(side);
      }
      if (!verdict.group().equals(verdict.required())
          && pair.get(0).verdicts.putIfAbsent(pair.get(1), verdict) == null) {
        pair.get(1).dependants.add(pair.get(0));
      }
    }
    byItem = new Side[items.size()][];
    Arrays.fill(byItem, NONE);
    sides.forEach((key, side) -> enrol(side, members.getOrDefault(key.group, List.of())));
    ranBefore = new boolean[size];
    copies = new int[size];
    arrivals = new int[size];
    items.forEach(item -> move(item, item.current()));
    for (int at = 0; at < size; at++) {
      ranBefore[at] = copies[at] > 0;
    }
  }

  private BesideCounts(BesideCounts original) {
    super(original);
    byItem = original.byItem;
    ranBefore = original.ranBefore;
    copies = original.copies.clone();
    arrivals = original.arrivals.clone();
  }

  private void enrol(Side side, List<Item> members) {
    side.required = side.verdicts.keySet().stream().mapToInt(each -> each.offset).toArray();
    side.requiredBy = side.dependants.stream().mapToInt(each -> each.offset).toArray();
    for (Item member : members) {
      Side[] own = Arrays.copyOf(byItem[member.index()], byItem[member.index()].length + 1);
      own[own.length - 1] = side;
      byItem[member.index()] = own;
    }
  }

  @Override
  public BesideCounts copy() {
    return new BesideCounts(this);
  }

  @Override
  public boolean binds(Item item) {
    return byItem[item.index()].length > 0;
  }

  @Override
  void count(Item item, int cluster, int sign) {
    for (Side side : byItem[item.index()]) {
      for (int domain : side.domains.of(cluster)) {
        int at = side.offset + domain;
        boolean arrives = !side.domains.covers(item.current(), domain);
        // Only the first to come and the last to go change what is broken.
        int fewest = arrives ? arrivals[at] : copies[at];
        boolean matters = fewest == 0 || fewest + sign == 0;
        breach -= matters ? unmet(side, domain) : 0;
        copies[at] += sign;
        arrivals[at] += arrives ? sign : 0;
        breach += matters ? unmet(side, domain) : 0;
      }
    }
  }

  /** The verdicts that name the side and that the plan breaks in the domain. */
  private int unmet(Side side, int domain) {
    int at = side.offset + domain;
    int unmet = 0;
    if (copies[at] > 0) {
      for (int required : side.required) {
        unmet += broken(at, required + domain) ? 1 : 0;
      }
    } else {
      for (int dependant : side.requiredBy) {
        unmet += broken(dependant + domain, at) ? 1 : 0;
      }
    }
    return unmet;
  }

  /** Counts the copies that lack a required group beside them. */
  @Override
  public long unmet(Item item, UnenforcedRule rule) {
    List<Side> own = Arrays.asList(byItem[item.index()]);
    long sum = 0;
    for (Side side : own) {
      for (Side required : side.verdicts.keySet()) {
        sum += unserved(side, required, rule);
      }
      for (Side dependant : side.dependants) {
        sum += own.contains(dependant) ? 0 : unserved(dependant, side, rule);
      }
    }
    return sum;
  }

  private long unserved(Side dependant, Side required, UnenforcedRule rule) {
    Verdict.Beside verdict = Objects.requireNonNull(dependant.verdicts.get(required));
    return !rule.answersFor(verdict, verdict.group())
        ? 0
        : IntStream.range(0, dependant.domains.count())
            .filter(domain -> copies[required.offset + domain] == 0)
            .mapToLong(domain -> copies[dependant.offset + domain])
            .sum();
  }

  @Override
  public long unmetBy(Item item, UnenforcedRule rule) {
    return Arrays.stream(counted(item).clusters())
        .mapToObj(cluster -> missing(item, cluster, true))
        .flatMap(List::stream)
        .filter(verdict -> rule.answersFor(verdict, verdict.group()))
        .count();
  }

  /** Where the required group was missing before the plan, only a newcomer is at fault. */
  private boolean broken(int dependant, int required) {
    return copies[required] == 0 && (ranBefore[required] ? copies : arrivals)[dependant] > 0;
  }

  @Override
  public boolean closes(Item item, int cluster) {
    return binds(item) && (super.closes(item, cluster) || !missing(item, cluster, false).isEmpty());
  }

  /** What the item would lack on the cluster; with {@code evenIfExcused}, also as it did before. */
  public List<Verdict.Beside> missing(Item item, int cluster, boolean evenIfExcused) {
    List<Side> own = Arrays.asList(byItem[item.index()]);
    List<Verdict.Beside> missing = new ArrayList<>(0);
    for (Side side : own) {
      for (int domain : side.domains.of(cluster)) {
        boolean blamed = evenIfExcused || !side.domains.covers(item.current(), domain);
        side.verdicts.forEach(
            (required, verdict) -> {
              int at = required.offset + domain;
              if (copies[at] == 0 && (blamed || ranBefore[at]) && !own.contains(required)) {
                missing.add(verdict);
              }
            });
      }
    }
    return missing;
  }

  /** The verdicts of others that the plan breaks for want of one of the item's groups. */
  public List<Verdict.Beside> deserted(Item item) {
    List<Verdict.Beside> deserted = new ArrayList<>(0);
    for (Side side : byItem[item.index()]) {
      for (Side dependant : side.dependants) {
        if (IntStream.range(0, side.domains.count())
            .anyMatch(domain -> broken(dependant.offset + domain, side.offset + domain))) {
          deserted.add(Objects.requireNonNull(dependant.verdicts.get(side)));
        }
      }
    }
    return deserted;
  }
}
