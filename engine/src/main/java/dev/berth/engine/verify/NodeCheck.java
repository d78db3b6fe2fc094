package dev.berth.engine.verify;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Component;
import dev.berth.engine.model.NodeGrade;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Requirements;
import dev.berth.engine.model.Resources;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Checks that every added pod has a node that accepts it, and that no node is overfilled. */
final class NodeCheck {
  private record Place(String cluster, int node) {}

  private final Map<String, Cluster> checked = new HashMap<>();
  private final Map<String, Resources> headroom = new HashMap<>();
  private final Map<Place, Resources> load = new LinkedHashMap<>();

  NodeCheck(Rulings rulings) {
    rulings.fleetWide(Verdict.FitNodes.class).stream()
        .map(Verdict.FitNodes::cluster)
        .filter(cluster -> !cluster.nodes().isEmpty() || !cluster.grades().isEmpty())
        .forEach(cluster -> checked.put(cluster.name(), cluster));
    rulings
        .fleetWide(Verdict.Headroom.class)
        .forEach(each -> headroom.merge(each.cluster().name(), each.amounts(), Resources::plus));
  }

  boolean covers(String cluster) {
    return checked.containsKey(cluster);
  }

  void seat(Subjected each, Consumer<String> violation) {
    for (String name : each.after.keySet()) {
      Cluster cluster = checked.get(name);
      if (cluster == null || each.waived || each.unseated(cluster) <= 0) {
        continue;
      }
      List<Component> parts = each.workload.sizeOn(cluster).needs().unitParts();
      long[] seated = new long[parts.size()];
      for (Proposal.Seating seating : each.proposal.seatings()) {
        if (seating.cluster().equals(name)) {
          Requirements pod = parts.get(seating.part()).requirements();
          seated[seating.part()] += seating.count();
          load.merge(
              new Place(name, seating.node()),
              pod.footprint().times(seating.count()),
              Resources::plus);
          if (seating.node() >= 0
              && !cluster.nodes().isEmpty()
              && !pod.nodeClaim().accepts(cluster.nodes().get(seating.node()))) {
            violation.accept("may not run on node " + cluster.nodes().get(seating.node()).name());
          }
        }
      }
      for (int part = 0; part < seated.length; part++) {
        if (seated[part] < each.unseated(cluster) * parts.get(part).replicas()) {
          violation.accept("has pods without a node on " + name);
        }
      }
    }
  }

  void check(Consumer<String> violation) {
    load.forEach(
        (place, used) -> {
          Cluster cluster = Objects.requireNonNull(checked.get(place.cluster));
          Resources offer = offer(cluster, place.node);
          // A model, or a cluster's headroom, says nothing of the resources that it does not list.
          boolean complete = offer.isEmpty() || (place.node >= 0 && !cluster.nodes().isEmpty());
          used.asMap()
              .forEach(
                  (name, amount) -> {
                    if ((complete || offer.names().contains(name))
                        && used.has(name)
                        && amount.compareTo(offer.quantity(name)) > 0) {
                      violation.accept(
                          "node " + place.node + " of " + cluster + " is short of " + name);
                    }
                  });
        });
  }

  private Resources offer(Cluster cluster, int node) {
    if (node < 0) {
      return headroom.getOrDefault(cluster.name(), Resources.NONE);
    }
    if (!cluster.nodes().isEmpty()) {
      return cluster.nodes().get(node).free();
    }
    long passed = 0;
    for (NodeGrade grade : cluster.grades()) {
      passed += grade.count();
      if (node < passed) {
        Map<String, Quantity> offer = new TreeMap<>(grade.offer().asMap());
        offer.put(Resources.PODS, Quantity.ofUnits(Resources.PODS, NodeGrade.PODS_PER_NODE));
        return Resources.of(offer);
      }
    }
    return Resources.NONE;
  }
}
