package dev.berth.engine.layout;

import dev.berth.engine.problem.Domains;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Spread;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Chooses clusters that meet a workload's spreads: first which domains to keep to, where their
 * number is limited, and then which clusters within them. Earlier candidates are tried first.
 */
final class ClusterSelector {
  private final Item item;
  private final int total;
  private final List<Spread> spreads;
  private final Function<List<Candidate>, @Nullable Layout> realise;
  private final int mostClusters;
  private final ToIntFunction<Candidate> cap;
  private final int effort;
  private int steps;
  private int allowed;
  private boolean cutShort;
  private @Nullable Layout best;

  /** {@code realise} turns a choice into a layout, or refuses it. */
  ClusterSelector(
      Item item,
      int total,
      int mostClusters,
      int effort,
      Function<List<Candidate>, @Nullable Layout> realise) {
    this.item = item;
    this.total = total;
    this.mostClusters = mostClusters;
    this.effort = effort;
    this.realise = realise;
    spreads = item.profile().spreads();
    int ofOne = ReplicaBound.ofOne(item, total);
    cap = each -> Math.min(each.cap(), ofOne);
  }

  /** Whether some choices went untried for lack of effort. */
  boolean cutShort() {
    return cutShort;
  }

  @Nullable Layout select(List<Candidate> candidates) {
    keepToDomains(candidates, 0);
    return best;
  }

  /** A duplicate takes as many clusters as it may, so it looks on until it has them. */
  private boolean done(int poolSize) {
    if (best != null && (item.divided() || best.size() >= Math.min(mostClusters, poolSize))) {
      return true;
    }
    cutShort |= steps > effort;
    return steps > effort;
  }

  private void keepToDomains(List<Candidate> pool, int index) {
    steps++;
    if (!promising(pool) || (best != null && pool.size() <= best.size())) {
      return;
    }
    if (index == spreads.size()) {
      chooseClusters(pool);
      return;
    }
    Spread spread = spreads.get(index);
    if (spread.domains().singly()
        || !spread.limited()
        || spread.domains().reachedBy(Candidate.clusters(pool)) <= spread.max()) {
      keepToDomains(pool, index + 1);
    } else {
      combine(pool, index, new DomainChoice(spread.domains(), pool, cap), 0, new BitSet());
    }
  }

  private void combine(
      List<Candidate> pool, int index, DomainChoice domains, int from, BitSet kept) {
    Spread spread = spreads.get(index);
    int missing = spread.max() - kept.cardinality();
    if (missing == 0 && !lacksRoom(domains, kept, from, 0)) {
      List<Candidate> inside = new ArrayList<>();
      for (Candidate each : pool) {
        int[] own = spread.domains().named(each.cluster());
        if (own.length == 0 || anyOf(own, kept)) {
          inside.add(each);
        } else if (each.floor() > 0) {
          steps++;
          return;
        }
      }
      keepToDomains(inside, index + 1);
      return;
    }
    for (int i = from;
        missing > 0
            && i + missing <= domains.size()
            && !done(pool.size())
            && !lacksRoom(domains, kept, i, missing);
        i++) {
      kept.set(domains.at(i));
      combine(pool, index, domains, i + 1, kept);
      kept.clear(domains.at(i));
    }
  }

  /** Rules out, in one step, every way of adding so many domains from a position on. */
  private boolean lacksRoom(DomainChoice domains, BitSet kept, int from, int more) {
    boolean lacks = item.divided() && domains.mostRoom(kept, from, more) < total;
    steps += lacks ? 1 : 0;
    return lacks;
  }

  private static boolean anyOf(int[] domains, BitSet kept) {
    for (int domain : domains) {
      if (kept.get(domain)) {
        return true;
      }
    }
    return false;
  }

  private boolean promising(List<Candidate> pool) {
    int[] clusters = Candidate.clusters(pool);
    for (Spread spread : spreads) {
      if (spread.domains().reachedBy(clusters) < item.least(spread, total)) {
        return false;
      }
    }
    return !pool.isEmpty()
        && (!item.divided() || ReplicaBound.of(item, total, pool) >= total)
        && (pool.size() <= mostClusters || completable(pool, 0, List.of(), mostClusters));
  }

  private void chooseClusters(List<Candidate> pool) {
    int most = Math.min(pool.size(), mostClusters);
    // Under free division a chosen cluster may get nothing, so a smaller choice is never better.
    boolean largestOnly = item.divided() && !item.followsOpenClusters();
    int fewest = largestOnly ? most : best == null ? 1 : best.size() + 1;
    for (int size = most; size >= fewest; size--) {
      // Every size gets its turn, however many choices of a larger one fail.
      allowed = steps + Math.max(size + 2, (effort - steps) / (size == fewest ? 1 : 2));
      Layout found =
          size == pool.size() ? realise.apply(pool) : extend(pool, 0, new ArrayList<>(size), size);
      if (found != null) {
        best = found;
        return;
      }
    }
  }

  private @Nullable Layout extend(
      List<Candidate> pool, int from, List<Candidate> chosen, int size) {
    if (chosen.size() == size) {
      for (int i = from; i < pool.size(); i++) {
        if (pool.get(i).floor() > 0) {
          return null;
        }
      }
      return realise.apply(chosen);
    }
    for (int i = from; pool.size() - i >= size - chosen.size(); i++) {
      chosen.add(pool.get(i));
      Layout found = null;
      if (completable(pool, i + 1, chosen, size - chosen.size())) {
        if (++steps > allowed) {
          cutShort = true;
          chosen.remove(chosen.size() - 1);
          return null;
        }
        found = extend(pool, i + 1, chosen, size);
      }
      chosen.remove(chosen.size() - 1);
      if (found != null || pool.get(i).floor() > 0) {
        return found;
      }
    }
    return null;
  }

  /** Whether the best {@code slots} of the rest could still bring enough domains and room. */
  private boolean completable(List<Candidate> pool, int from, List<Candidate> chosen, int slots) {
    List<Candidate> rest = slots == 0 ? List.of() : pool.subList(from, pool.size());
    for (Spread spread : spreads) {
      int least = item.least(spread, total);
      if (spread.domains().singly()
          ? chosen.size() + slots < least
          : reachable(spread.domains(), chosen, rest, slots) < least) {
        return false;
      }
    }
    long missing = item.divided() ? total - Candidate.sum(chosen, cap) : 0;
    if (missing > 0) {
      int[] caps = Candidate.ints(rest, cap);
      Arrays.sort(caps);
      for (int i = 1; i <= Math.min(slots, caps.length); i++) {
        missing -= caps[caps.length - i];
      }
    }
    return missing <= 0;
  }

  private static long reachable(
      Domains domains, List<Candidate> chosen, List<Candidate> rest, int slots) {
    BitSet reached = new BitSet();
    for (Candidate each : chosen) {
      for (int domain : domains.named(each.cluster())) {
        reached.set(domain);
      }
    }
    int have = reached.cardinality();
    int widest = 0;
    for (Candidate each : rest) {
      widest = Math.max(widest, domains.named(each.cluster()).length);
      for (int domain : domains.named(each.cluster())) {
        reached.set(domain);
      }
    }
    return Math.min(reached.cardinality(), have + (long) slots * widest);
  }
}
