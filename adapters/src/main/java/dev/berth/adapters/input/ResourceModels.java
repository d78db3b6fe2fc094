package dev.berth.adapters.input;

import dev.berth.engine.model.NodeGrade;
import dev.berth.engine.model.NodeSummary;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Resources;
import dev.berth.engine.needs.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Reads a cluster's resource models. Karmada grades a node by its scarcest resource, and stops
 * counting at the first node with no pod slot left, so the grades show only part of what is free.
 */
final class ResourceModels {
  /** Well above what Kubernetes supports; it bounds the memory that a wrong count takes. */
  private static final int MOST_NODES = 100_000;

  private ResourceModels() {}

  static List<NodeGrade> read(Field models, Field modelings, NodeSummary nodes, Resources free) {
    List<NodeGrade> grades = new ArrayList<>(grades(models, modelings));
    if (grades.isEmpty()) {
      return List.of();
    }
    long counted = grades.stream().mapToLong(NodeGrade::count).sum();
    long uncounted = nodes.total() - counted;
    if (!nodes.known() && counted == 0 && free.has(Resources.PODS)) {
      uncounted = (long) Math.ceil(free.amount(Resources.PODS) / NodeGrade.PODS_PER_NODE);
    }
    if (uncounted > 0) {
      int count = (int) Math.min(uncounted, MOST_NODES);
      grades.add(0, new NodeGrade(NodeGrade.UNCOUNTED, grades.get(0).offer().times(0), count));
    }
    shareSpare(grades, free);
    return List.copyOf(grades);
  }

  /** Shares out evenly what is free beyond the minimums, lifting no node out of its grade. */
  private static void shareSpare(List<NodeGrade> grades, Resources free) {
    Resources left = free;
    long nodes = 0;
    for (NodeGrade grade : grades) {
      left = left.minus(grade.offer().times(grade.count()));
      nodes += grade.count();
    }
    // Uncounted nodes come last: they may be of any size.
    int first = grades.get(0).grade() == NodeGrade.UNCOUNTED ? 1 : 0;
    for (int step = 0; step < grades.size(); step++) {
      int at = (first + step) % grades.size();
      NodeGrade grade = grades.get(at);
      if (grade.count() > 0) {
        Map<String, Quantity> share = new TreeMap<>();
        for (String name : grade.offer().names()) {
          share.put(
              name, Quantity.ofUnits(name, left.quantity(name).unitsRoundedDown(name) / nodes));
        }
        if (at >= first && at + 1 < grades.size()) {
          keepBelow(grades.get(at + 1).offer().minus(grade.offer()), share);
        }
        share.values().removeIf(amount -> amount.value().signum() <= 0);
        Resources spare = Resources.of(share);
        grades.set(at, new NodeGrade(grade.grade(), grade.offer(), grade.count(), spare));
        left = left.minus(spare.times(grade.count()));
        nodes -= grade.count();
      }
    }
  }

  /** A node is short of the next grade in at least one resource: the scarcest is taken to be it. */
  private static void keepBelow(Resources toNextGrade, Map<String, Quantity> share) {
    Resources even = Resources.of(share);
    share.keySet().stream()
        .filter(toNextGrade::has)
        .min(Comparator.comparingDouble(name -> even.amount(name) / toNextGrade.amount(name)))
        .filter(name -> even.quantity(name).compareTo(toNextGrade.quantity(name)) >= 0)
        .ifPresent(
            name ->
                share.put(
                    name, Quantity.ofUnits(name, toNextGrade.quantity(name).units(name) - 1)));
  }

  private static List<NodeGrade> grades(Field models, Field modelings) {
    Map<Integer, Long> counts = new HashMap<>();
    for (Field each : modelings.items()) {
      long count = Shape.integer(each.key("count"));
      if (count < 0) {
        each.key("count").doubt("is negative, so the resource models are not used");
        return List.of();
      }
      counts.merge(each.key("grade").count(0), count, Long::sum);
    }
    if (counts.isEmpty()) {
      return List.of();
    }
    if (models.items().isEmpty()) {
      modelings.doubt("is not used without spec.resourceModels");
    }
    Map<Integer, NodeGrade> grades = new TreeMap<>();
    for (Field model : models.items()) {
      int grade = model.key("grade").count(0);
      Map<String, Quantity> offer = new TreeMap<>();
      model
          .key("ranges")
          .items()
          .forEach(range -> offer.put(range.key("name").text(), range.key("min").quantity()));
      int count = (int) Math.min(counts.getOrDefault(grade, 0L), Integer.MAX_VALUE);
      if (grades.put(grade, new NodeGrade(grade, Resources.of(offer), count)) != null) {
        model.key("grade").reject("is listed twice");
      }
    }
    return List.copyOf(grades.values());
  }
}
