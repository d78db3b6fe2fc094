package dev.berth.engine.problem;

import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Verdict;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The replicas of one item that the rules say cannot start on one cluster. */
public record StuckReplicas(int cluster, int count, int startable, Reason reason) {
  /** One for each such cluster. Where several rules speak, the highest count holds. */
  public static List<StuckReplicas> of(Problem problem, Item item) {
    Map<Integer, StuckReplicas> found = new TreeMap<>();
    for (Verdict verdict :
        item.current().size() == 0 || item.finished()
            ? List.<Verdict>of()
            : problem.rulings().binding(item.workload())) {
      if (verdict instanceof Verdict.Stuck stuck) {
        int cluster = problem.clusterIndex().indexOf(stuck.cluster().name());
        int units = item.current().unitsOn(cluster);
        int count = Math.min(units, stuck.replicas());
        if (count > 0) {
          found.merge(
              cluster,
              new StuckReplicas(cluster, count, units - count, stuck.reason()),
              (one, other) -> one.count >= other.count ? one : other);
        }
      }
    }
    return List.copyOf(found.values());
  }

  /** How many replicas would not start there under the layout. */
  public int under(Layout layout) {
    return Math.max(0, layout.unitsOn(cluster) - startable);
  }

  /** How many of them the layout takes away. */
  public int takenBy(Layout layout) {
    return Math.max(0, count - under(layout));
  }
}
