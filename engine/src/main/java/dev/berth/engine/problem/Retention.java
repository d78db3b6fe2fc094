package dev.berth.engine.problem;

import dev.berth.engine.model.ClusterSet;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the verdicts ask a new layout to leave of the copies that run. */
public final class Retention {
  private final Item item;
  private final Layout current;
  private final boolean stays;
  private final boolean growsOnly;
  private final BitSet kept = new BitSet();
  private final BitSet fixed = new BitSet();

  /** Ever wider sets of its running replicas, each of which outlasts the rest in a scale-down. */
  private final List<Layout> survivors = new ArrayList<>(0);

  private Retention(Item item, List<Verdict> verdicts, ClusterIndex clusterIndex) {
    this.item = item;
    current = item.current();
    stays = Prevailing.first(verdicts, Verdict.Stay.class) != null;
    // A reschedule that nothing forces would leave some replicas' volumes behind.
    boolean unforced =
        stays && !item.workload().placementChanged() && item.workload().evictedFrom().isEmpty();
    growsOnly =
        (unforced || (Prevailing.first(verdicts, Verdict.GrowOnly.class) != null && !item.fresh()))
            && !(item.divided() && item.workload().placedReplicas() > item.units());
    List<Verdict.ShedFirst> shed = new ArrayList<>(0);
    for (Verdict verdict : verdicts) {
      if (verdict instanceof Verdict.Keep keep) {
        addResidents(keep.cluster(), clusterIndex, kept);
      } else if (verdict instanceof Verdict.FixedCount count && item.divided()) {
        addResidents(count.clusters(), clusterIndex, fixed);
      } else if (verdict instanceof Verdict.ShedFirst first
          && item.divided()
          && !item.followsOpenClusters()
          && !item.limitedByDomain()) {
        shed.add(first);
      }
    }
    shed.stream()
        .map(Verdict.ShedFirst::rank)
        .distinct()
        .sorted(Comparator.reverseOrder())
        .forEach(rank -> survivors.add(outlasting(rank, shed, clusterIndex)));
  }

  /** Null if the item runs nowhere, or no verdict is about its copies. */
  static @Nullable Retention of(Item item, List<Verdict> verdicts, ClusterIndex clusterIndex) {
    return item.current().size() > 0 && verdicts.stream().anyMatch(Retention::reads)
        ? new Retention(item, verdicts, clusterIndex)
        : null;
  }

  /** Whether the verdict is about running copies. */
  public static boolean reads(Verdict verdict) {
    return verdict instanceof Verdict.Stay
        || verdict instanceof Verdict.Keep
        || verdict instanceof Verdict.FixedCount
        || verdict instanceof Verdict.GrowOnly
        || verdict instanceof Verdict.ShedFirst;
  }

  private void addResidents(ClusterSet clusters, ClusterIndex clusterIndex, BitSet into) {
    Arrays.stream(current.clusters())
        .filter(cluster -> clusters.matches(clusterIndex.cluster(cluster)))
        .forEach(into::set);
  }

  /** What runs, less all that is shed at this rank or before. */
  private Layout outlasting(int rank, List<Verdict.ShedFirst> shed, ClusterIndex clusterIndex) {
    int[] left = current.units().clone();
    for (Verdict.ShedFirst first : shed) {
      int at =
          Arrays.binarySearch(current.clusters(), clusterIndex.indexOf(first.cluster().name()));
      if (at >= 0 && first.rank() <= rank) {
        left[at] = Math.max(0, Math.min(left[at], current.units()[at] - first.replicas()));
      }
    }
    return Layout.of(current.clusters(), left, Layout.UNPLACED);
  }

  /** The replicas that a scale-down takes last come first. Each layout includes those before it. */
  public List<Layout> survivors() {
    return survivors;
  }

  /** Whether no voluntary move may take it off its clusters. */
  public boolean stays() {
    return stays;
  }

  /** Whether the copy on the cluster keeps its count, or goes whole. */
  public boolean fixed(int cluster) {
    return fixed.get(cluster);
  }

  /** Whether the term has the copies that must remain. A failover may fall back to any term. */
  public boolean allows(int term) {
    if (!kept.stream().allMatch(cluster -> item.eligible(term, cluster))) {
      return false;
    }
    boolean sheds = !survivors.isEmpty() && !item.workload().placementChanged();
    return !(stays || growsOnly || sheds)
        || !item.workload().evictedFrom().isEmpty()
        || IntStream.range(0, item.profile().terms().size())
            .allMatch(other -> residents(other).length <= residents(term).length);
  }

  /** One way to leave enough under the term: the least that each cluster keeps. */
  public Layout floors(int term) {
    int[] floors = new int[current.size()];
    Arrays.setAll(floors, at -> hardFloor(term, current.clusters()[at]));
    int[] residents = residents(term);
    Arrays.stream(residents)
        .boxed()
        .sorted(
            Comparator.comparing((Integer cluster) -> !kept.get(cluster))
                .thenComparingLong(cluster -> item.rigid() ? -item.profile().weight(cluster) : 0)
                .thenComparingInt(
                    cluster -> survivors.isEmpty() ? 0 : -survivors.get(0).unitsOn(cluster))
                .thenComparingInt(cluster -> -current.unitsOn(cluster)))
        .limit(copiesToKeep(term))
        .map(cluster -> Arrays.binarySearch(current.clusters(), cluster))
        .forEach(at -> floors[at] = Math.max(1, floors[at]));
    return Layout.divided(current.clusters(), floors, term);
  }

  /**
   * Whether a layout may be valid that {@link #floors} and {@link #fixed} counts would rule out.
   */
  public boolean hasAlternatives(int term) {
    int residents = residents(term).length;
    return !fixed.isEmpty() || !survivors.isEmpty() || (stays && copiesToKeep(term) < residents);
  }

  /** The clusters that it keeps, with no replica, when it is scaled to zero. */
  public int[] atZero(int term) {
    return stays ? residents(term) : kept.stream().toArray();
  }

  /** The copies and replicas that the layout takes and must not. */
  public long breach(Layout layout) {
    int term = layout.term();
    long off = allows(term) ? 0 : 1;
    if (item.workload().needs().scaledToZero()) {
      return off + Arrays.stream(atZero(term)).filter(cluster -> !layout.has(cluster)).count();
    }
    for (int cluster : current.clusters()) {
      int floor = hardFloor(term, cluster);
      off +=
          !layout.has(cluster)
              ? floor
              : item.divided() ? Math.max(0, floor - layout.unitsOn(cluster)) : 0;
      off +=
          fixed.get(cluster) && layout.has(cluster)
              ? Math.abs(layout.unitsOn(cluster) - current.unitsOn(cluster))
              : 0;
    }
    int[] residents = residents(term);
    off += Math.max(0, copiesToKeep(term) - Arrays.stream(residents).filter(layout::has).count());
    return off + shedOutOfTurn(layout);
  }

  /** Replicas that go while some that should go before them remain, beyond what others force. */
  public long shedOutOfTurn(Layout layout) {
    long off = 0;
    for (Layout lasting : survivors) {
      long could = 0;
      long remain = 0;
      for (int cluster : residents(layout.term())) {
        could += Math.min(lasting.unitsOn(cluster), item.ceiling(cluster));
        remain += Math.min(lasting.unitsOn(cluster), layout.unitsOn(cluster));
      }
      off +=
          Math.max(0, Math.min(could, layout.total()) - remain - forcedElsewhere(layout, lasting));
    }
    return off;
  }

  /** How many replicas its other verdicts may put where none serves. */
  private long forcedElsewhere(Layout layout, Layout lasting) {
    if (item.profile().bounded()
        || !fixed.isEmpty()
        || (item.workload().placementChanged() && !item.profile().spreads().isEmpty())) {
      return layout.total();
    }
    return Arrays.stream(residents(layout.term()))
            .filter(
                cluster ->
                    (stays || item.pinned() || kept.get(cluster)) && lasting.unitsOn(cluster) == 0)
            .count()
        + item.profile().spreads().stream().mapToLong(spread -> spread.min() - 1).sum();
  }

  private int hardFloor(int term, int cluster) {
    int floor =
        growsOnly && !item.rigid() && item.eligible(term, cluster)
            ? Math.min(current.unitsOn(cluster), item.ceiling(cluster))
            : 0;
    return Math.max(floor, kept.get(cluster) ? 1 : 0);
  }

  /** How many of the clusters that it runs on and may still use must keep a copy. */
  private int copiesToKeep(int term) {
    if (!stays) {
      return 0;
    }
    if (item.rigid() && item.profile().spreads().isEmpty()) {
      // The first replicas go to the heaviest clusters, in whichever order.
      long heaviest =
          Arrays.stream(item.eligible(term)).mapToLong(item.profile()::weight).max().orElse(0);
      return (int)
          Math.min(
              item.units(),
              Arrays.stream(residents(term))
                  .filter(cluster -> item.profile().weight(cluster) == heaviest)
                  .count());
    }
    int residents = residents(term).length;
    boolean reshaped =
        (item.workload().placementChanged() || !item.workload().evictedFrom().isEmpty())
            && item.profile().spreads().stream().anyMatch(each -> !each.domains().singly());
    int most =
        reshaped ? 1 : Math.min(item.maxClusters(), item.divided() ? item.units() : residents);
    return Math.min(residents, most);
  }

  /** The clusters that it runs on and may still use under the term. */
  private int[] residents(int term) {
    return Arrays.stream(current.clusters())
        .filter(cluster -> item.eligible(term, cluster))
        .toArray();
  }
}
