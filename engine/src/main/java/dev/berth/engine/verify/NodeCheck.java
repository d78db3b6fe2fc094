package dev.berth.engine.verify;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Component;
import dev.berth.engine.model.NodeGrade;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Requirements;
import dev.berth.engine.model.Resources;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Checks that every added pod has a node that accepts it, and that no node is overfilled. */
final class NodeCheck {

  private final Map<String, Cluster> checked = new HashMap<>();
  private final Map<String, Resources> headroom;
  private final Map<String, List<NodeGrade>> utmost = new HashMap<>();

  /** By cluster, node and resource. */
  private final Map<String, Map<Integer, Map<String, BigDecimal>>> load = new TreeMap<>();

  NodeCheck(Rulings rulings) {
    rulings.fleetWide(Verdict.FitNodes.class).stream()
        .map(Verdict.FitNodes::cluster)
        .filter(cluster -> !cluster.nodes().isEmpty() || !cluster.grades().isEmpty())
        .forEach(cluster -> checked.put(cluster.name(), cluster));
    headroom = headroom(rulings);
  }

  /** By cluster. */
  static Map<String, Resources> headroom(Rulings rulings) {
    return rulings.fleetWide(Verdict.Headroom.class).stream()
        .collect(
            Collectors.toMap(
                each -> each.cluster().name(), Verdict.Headroom::amounts, Resources::plus));
  }

  boolean covers(String cluster) {
    return checked.containsKey(cluster);
  }

  void seat(ProposalWithVerdicts each, Consumer<String> violation) {
    for (String name : each.after.keySet()) {
      Cluster cluster = checked.get(name);
      if (cluster == null || each.waived || each.unseated(cluster) <= 0) {
        continue;
      }
      List<Component> parts = each.workload.sizeOn(cluster).needs().unitParts();
      long[] seated = new long[parts.size()];
      long[] onModels = new long[parts.size()];
      Map<List<Integer>, Integer> together = new HashMap<>();
      for (Proposal.Seating seating : each.proposal.seatings()) {
        if (seating.cluster().equals(name)) {
          Requirements pod = parts.get(seating.part()).requirements();
          seated[seating.part()] += seating.count();
          onModels[seating.part()] +=
              seating.node() >= 0 && cluster.nodes().isEmpty() ? seating.count() : 0;
          if (beyondEstimates(cluster, seating.node())) {
            if (each.workload.placement().followsRoom()) {
              violation.accept(
                  "relies on room that the resource models of " + name + " do not show");
            }
            continue;
          }
          if (seating.node() >= 0
              && each.workload.template().onePerNode(parts.get(seating.part()))
              && together.merge(
                      List.of(seating.node(), seating.part()), seating.count(), Integer::sum)
                  > 1) {
            violation.accept("has pods that may not share a node on one node of " + name);
          }
          book(seating, pod.footprint());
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
        if (onModels[part] > 0
            && onModels[part] > couldFit(cluster, parts.get(part).requirements().requests())) {
          violation.accept("has more pods than the resource models of " + name + " could hold");
        }
      }
    }
  }

  private void book(Proposal.Seating seating, Resources pod) {
    Map<String, BigDecimal> used =
        load.computeIfAbsent(seating.cluster(), first -> new HashMap<>())
            .computeIfAbsent(seating.node(), first -> new HashMap<>(4));
    BigDecimal pods = BigDecimal.valueOf(seating.count());
    pod.asMap()
        .forEach(
            (name, amount) -> used.merge(name, amount.value().multiply(pods), BigDecimal::add));
  }

  /** The place after the last modelled node is for pods of which only the totals are checked. */
  private static boolean beyondEstimates(Cluster cluster, int node) {
    return cluster.nodes().isEmpty()
        && cluster.grades().stream().anyMatch(grade -> !grade.spare().isEmpty())
        && node == cluster.grades().stream().mapToLong(NodeGrade::count).sum();
  }

  /** How many such pods would fit if each node had all of the spare room to itself. */
  private long couldFit(Cluster cluster, Resources requests) {
    long pods = 0;
    for (NodeGrade grade : utmost.computeIfAbsent(cluster.name(), name -> withAllSpare(cluster))) {
      Resources most = grade.offer();
      pods +=
          grade.count()
              * most.names().stream()
                  .filter(requests::has)
                  .mapToLong(
                      name ->
                          most.quantity(name).unitsRoundedDown(name)
                              / requests.quantity(name).units(name))
                  .reduce(Integer.MAX_VALUE, Math::min);
    }
    return pods;
  }

  private static List<NodeGrade> withAllSpare(Cluster cluster) {
    Resources spare =
        cluster.grades().stream()
            .map(grade -> grade.spare().times(grade.count()))
            .reduce(Resources.NONE, Resources::plus);
    return cluster.grades().stream()
        .filter(grade -> grade.count() > 0)
        .map(grade -> new NodeGrade(grade.grade(), grade.offer().plus(spare), grade.count()))
        .toList();
  }

  void check(Consumer<String> violation) {
    load.forEach(
        (name, nodes) ->
            nodes.forEach(
                (node, used) ->
                    check(Objects.requireNonNull(checked.get(name)), node, used, violation)));
  }

  private void check(
      Cluster cluster, int node, Map<String, BigDecimal> used, Consumer<String> violation) {
    Resources offer = offer(cluster, node);
    // A model, or a cluster's headroom, says nothing of the resources that it does not list.
    boolean complete = offer.isEmpty() || (node >= 0 && !cluster.nodes().isEmpty());
    used.forEach(
        (name, amount) -> {
          if ((complete || offer.names().contains(name))
              && amount.signum() > 0
              && amount.compareTo(offer.quantity(name).value()) > 0) {
            violation.accept("node " + node + " of " + cluster + " is short of " + name);
          }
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
        Map<String, Quantity> offer = new TreeMap<>(grade.estimate().asMap());
        offer.put(Resources.PODS, Quantity.ofUnits(Resources.PODS, NodeGrade.PODS_PER_NODE));
        return Resources.of(offer);
      }
    }
    return Resources.NONE;
  }
}
