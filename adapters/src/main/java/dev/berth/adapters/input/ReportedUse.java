package dev.berth.adapters.input;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Node;
import dev.berth.engine.model.NodeGrade;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Resources;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Spreads the use that a cluster reports over Nodes whose Pods are not known. */
final class ReportedUse {
  private ReportedUse() {}

  /**
   * Leaves the nodes no more in all than the cluster has free. Each keeps the minimum of its grade,
   * and gives in proportion to what it has beyond that.
   */
  static List<Node> takenFrom(List<Node> nodes, Cluster cluster) {
    if (cluster.used().names().stream().noneMatch(cluster.used()::has)) {
      return List.copyOf(nodes);
    }
    Resources[] floors = floors(nodes, cluster.grades());
    List<Map<String, Quantity>> free =
        nodes.stream()
            .<Map<String, Quantity>>map(node -> new TreeMap<>(node.free().asMap()))
            .toList();
    for (String name : cluster.used().names()) {
      long[] room = nodes.stream().mapToLong(node -> units(node.free(), name)).toArray();
      long[] loose = new long[room.length];
      Arrays.setAll(loose, at -> Math.max(0, room[at] - units(floors[at], name)));
      double excess = Arrays.stream(room).asDoubleStream().sum() - units(cluster.free(), name);
      double owed = Math.min(excess, (double) units(cluster.used(), name));
      double allLoose = Arrays.stream(loose).asDoubleStream().sum();
      for (int at = 0; at < room.length && owed > 0 && allLoose > 0; at++) {
        long taken = Math.min(loose[at], Math.round(owed * loose[at] / allLoose));
        if (taken > 0) {
          free.get(at).put(name, Quantity.ofUnits(name, room[at] - taken));
        }
        owed -= (double) taken;
        allLoose -= (double) loose[at];
      }
    }
    return IntStream.range(0, nodes.size())
        .mapToObj(at -> MemberNodes.withFree(nodes.get(at), Resources.of(free.get(at))))
        .toList();
  }

  /** The largest nodes are taken to be those of the highest grades. */
  private static Resources[] floors(List<Node> nodes, List<NodeGrade> grades) {
    List<Integer> bySize =
        IntStream.range(0, nodes.size())
            .boxed()
            .sorted(
                Comparator.comparing((Integer at) -> nodes.get(at).free().quantity("cpu"))
                    .thenComparing(at -> nodes.get(at).free().quantity("memory")))
            .toList();
    Resources[] floors = new Resources[nodes.size()];
    Arrays.fill(floors, Resources.NONE);
    int left = floors.length;
    for (int grade = grades.size() - 1; grade >= 0; grade--) {
      for (int node = 0; node < grades.get(grade).count() && left > 0; node++) {
        floors[bySize.get(--left)] = grades.get(grade).offer();
      }
    }
    return floors;
  }

  private static long units(Resources amounts, String name) {
    return Math.max(0, amounts.quantity(name).unitsRoundedDown(name));
  }
}
