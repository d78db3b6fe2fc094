package dev.berth.engine.incremental;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Component;
import dev.berth.engine.model.Node;
import dev.berth.engine.model.NodeGrade;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Requirements;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Takes reserved pods off a cluster's nodes or resource models, each from the smallest node that it
 * fits.
 */
public final class NodeRoom {
  private NodeRoom() {}

  static boolean known(Cluster cluster) {
    return !cluster.nodes().isEmpty() || !cluster.grades().isEmpty();
  }

  public static Cluster less(Cluster cluster, Workload workload, int units) {
    List<Node> nodes = new ArrayList<>(cluster.nodes());
    List<NodeGrade> grades = new ArrayList<>(cluster.grades());
    for (Component part : workload.sizeOn(cluster).needs().unitParts()) {
      long pods = (long) units * part.replicas();
      long most = workload.template().onePerNode(part) ? 1 : pods;
      if (nodes.isEmpty()) {
        takeFromGrades(grades, part.requirements().requests(), pods, most);
      } else {
        takeFromNodes(nodes, part.requirements(), pods, most);
      }
    }
    return cluster.toBuilder().nodes(List.copyOf(nodes)).grades(List.copyOf(grades)).build();
  }

  private static void takeFromNodes(List<Node> nodes, Requirements pod, long pods, long most) {
    Resources footprint = pod.footprint();
    List<Integer> order =
        IntStream.range(0, nodes.size())
            .filter(at -> pod.nodeClaim().accepts(nodes.get(at)))
            .boxed()
            .sorted(Comparator.comparing(at -> nodes.get(at).free(), smallestFirst(footprint)))
            .toList();
    long left = pods;
    for (int i = 0; left > 0 && i < order.size(); i++) {
      Node node = nodes.get(order.get(i));
      long taken = Math.min(Math.min(left, most), fits(footprint, node.free(), footprint.names()));
      if (taken > 0) {
        Resources free = node.free().minus(footprint.times(taken));
        nodes.set(order.get(i), new Node(node.name(), node.labels(), node.taints(), free));
        left -= taken;
      }
    }
  }

  /** A node that is partly used becomes a grade of its own, just below the one that it was in. */
  private static void takeFromGrades(
      List<NodeGrade> grades, Resources requests, long pods, long most) {
    long left = pods;
    for (int at = 0; left > 0 && at < grades.size(); at++) {
      NodeGrade grade = grades.get(at);
      Map<String, Quantity> modelled = new TreeMap<>(requests.asMap());
      modelled.keySet().retainAll(grade.offer().names());
      Resources counted = Resources.of(modelled);
      long each =
          Math.min(
              Math.min(Math.min(left, most), NodeGrade.PODS_PER_NODE),
              fits(counted, grade.estimate(), counted.names()));
      if (each > 0 && grade.count() > 0) {
        int used = (int) Math.min(grade.count(), left / each);
        grades.set(at, less(grade, counted.times(each), used));
        if (used < grade.count()) {
          grades.add(
              at + 1,
              new NodeGrade(grade.grade(), grade.offer(), grade.count() - used, grade.spare()));
        }
        left -= each * used;
      }
    }
  }

  /** What the minimum cannot give comes out of the spare room. */
  private static NodeGrade less(NodeGrade grade, Resources taken, int count) {
    Map<String, Quantity> floor = new TreeMap<>(grade.offer().minus(taken).asMap());
    floor.replaceAll((name, amount) -> amount.value().signum() < 0 ? Quantity.ZERO : amount);
    Resources offer = Resources.of(floor);
    Resources spare =
        grade.spare().isEmpty() ? Resources.NONE : grade.estimate().minus(taken).minus(offer);
    return new NodeGrade(grade.grade(), offer, count, spare);
  }

  private static long fits(Resources pod, Resources offer, Set<String> names) {
    long fits = Long.MAX_VALUE;
    for (String name : names) {
      long wanted = pod.quantity(name).units(name);
      if (wanted > 0) {
        fits = Math.min(fits, Math.max(0, offer.quantity(name).unitsRoundedDown(name)) / wanted);
      }
    }
    return fits;
  }

  /** Devices weigh most and pod slots least, as they do in a plan. */
  private static Comparator<Resources> smallestFirst(Resources pod) {
    return pod.names().stream()
        .sorted(
            Comparator.comparing(
                each -> each.contains("/") ? 0 : each.equals(Resources.PODS) ? 2 : 1))
        .map(name -> Comparator.comparing((Resources free) -> free.quantity(name)))
        .reduce(Comparator::thenComparing)
        .orElseThrow();
  }
}
