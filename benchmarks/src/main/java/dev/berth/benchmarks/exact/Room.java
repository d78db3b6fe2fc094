package dev.berth.benchmarks.exact;

import com.google.ortools.sat.IntVar;
import com.google.ortools.sat.LinearExpr;
import com.google.ortools.sat.LinearExprBuilder;
import dev.berth.benchmarks.exact.Tenant.Slot;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Component;
import dev.berth.engine.model.NodeClaim;
import dev.berth.engine.model.NodeGrade;
import dev.berth.engine.model.Resources;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What workloads share: clusters' totals and nodes, reservations and limits. */
final class Room {
  private record Stay(Terms terms, Slot slot) {
    long each(String resource) {
      return terms.workload.requests().quantity(resource).units(resource);
    }

    int now() {
      return terms.unitsNow(slot.cluster());
    }

    boolean ownedBy(Verdict.Reserve reserve) {
      return reserve.owners() != null && reserve.owners().contains(terms.workload);
    }
  }

  /**
   * A node, or the one that stands for all growth. An open one has any resource it does not list.
   */
  private record Host(Resources free, boolean open, Predicate<NodeClaim> accepts) {}

  private final Rulings rulings;
  private final Logic logic;
  private final List<Stay> stays;
  private final Map<String, List<Stay>> byCluster;
  private final SortedSet<String> resources = new TreeSet<>();

  private Room(List<Tenant> tenants, Rulings rulings, Logic logic) {
    this.rulings = rulings;
    this.logic = logic;
    stays =
        tenants.stream()
            .flatMap(tenant -> tenant.slots.stream().map(slot -> new Stay(tenant.terms, slot)))
            .toList();
    byCluster = stays.stream().collect(Collectors.groupingBy(stay -> stay.slot().cluster().name()));
    tenants.forEach(tenant -> resources.addAll(tenant.terms.workload.requests().names()));
  }

  static void require(List<Tenant> tenants, Rulings rulings, Logic logic) {
    Room room = new Room(tenants, rulings, logic);
    rulings.fleetWide(Verdict.Capacity.class).forEach(verdict -> room.totals(verdict.cluster()));
    rulings.fleetWide(Verdict.FitNodes.class).forEach(verdict -> room.nodes(verdict.cluster()));
    rulings.fleetWide(Verdict.Limit.class).forEach(room::limit);
  }

  private List<Stay> on(Cluster cluster) {
    return byCluster.getOrDefault(cluster.name(), List.of());
  }

  private static Stream<Stay> bound(List<Stay> stays) {
    return stays.stream().filter(stay -> !stay.terms().has(Verdict.Waive.class));
  }

  /** Use that is already over may stay, so there is never less than no room. */
  private void growsAtMost(Stream<Stay> stays, String resource, long room) {
    LinearExprBuilder growth = LinearExpr.newBuilder();
    stays.forEach(
        stay ->
            growth
                .addTerm(stay.slot().units(), stay.each(resource))
                .add(-stay.each(resource) * stay.now()));
    logic.model.addLessOrEqual(growth, Math.max(0, room));
  }

  private static long used(Stream<Stay> stays, String resource) {
    return stays.mapToLong(stay -> stay.each(resource) * stay.now()).sum();
  }

  private static long room(Resources amounts, String resource) {
    return amounts.quantity(resource).unitsRoundedDown(resource);
  }

  private Resources headroom(Cluster cluster) {
    return rulings.fleetWide(Verdict.Headroom.class).stream()
        .filter(verdict -> verdict.cluster().matches(cluster))
        .map(Verdict.Headroom::amounts)
        .reduce(Resources.NONE, Resources::plus);
  }

  private void totals(Cluster cluster) {
    for (String resource : resources) {
      List<Verdict.Reserve> reserves =
          rulings.fleetWide(Verdict.Reserve.class).stream()
              .filter(
                  each ->
                      each.cluster().matches(cluster) && each.amounts().names().contains(resource))
              .toList();
      double factor =
          rulings.fleetWide(Verdict.Overcommit.class).stream()
              .filter(each -> each.cluster().matches(cluster) && each.resource().equals(resource))
              .mapToDouble(Verdict.Overcommit::factor)
              .max()
              .orElse(1);
      long room =
          room(cluster.free(), resource)
              + (long) ((factor - 1) * room(cluster.allocatable(), resource))
              + room(headroom(cluster), resource);
      leave(cluster, resource, room, reserves, reserve -> false);
      for (Verdict.Reserve one : reserves) {
        leave(cluster, resource, room, reserves, one::equals);
      }
      if (reserves.size() > 1) {
        leave(cluster, resource, room, reserves, reserve -> true);
      }
    }
  }

  /** Those who own none of the chosen reserves leave them, and the ownerless ones, untouched. */
  private void leave(
      Cluster cluster,
      String resource,
      long room,
      List<Verdict.Reserve> reserves,
      Predicate<Verdict.Reserve> chosen) {
    List<Verdict.Reserve> kept =
        reserves.stream().filter(chosen.or(reserve -> reserve.owners() == null)).toList();
    long left = room;
    for (Verdict.Reserve reserve : kept) {
      long taken = used(on(cluster).stream().filter(stay -> stay.ownedBy(reserve)), resource);
      left -= Math.max(0, reserve.amounts().quantity(resource).units(resource) - taken);
    }
    growsAtMost(
        bound(on(cluster)).filter(stay -> kept.stream().noneMatch(stay::ownedBy)), resource, left);
  }

  private void limit(Verdict.Limit limit) {
    List<Stay> covered =
        stays.stream()
            .filter(
                stay ->
                    limit.workloads().contains(stay.terms().workload)
                        && limit.clusters().matches(stay.slot().cluster()))
            .toList();
    for (String resource : limit.caps().names()) {
      growsAtMost(
          covered.stream(),
          resource,
          room(limit.caps(), resource) - used(covered.stream(), resource));
    }
  }

  private List<Host> hosts(Cluster cluster) {
    List<Host> hosts = new ArrayList<>();
    cluster
        .nodes()
        .forEach(node -> hosts.add(new Host(node.free(), false, claim -> claim.accepts(node))));
    for (NodeGrade grade : hosts.isEmpty() ? cluster.grades() : List.<NodeGrade>of()) {
      Resources offer = grade.offer().plus(Resources.parse("pods=" + NodeGrade.PODS_PER_NODE));
      hosts.addAll(Collections.nCopies(grade.count(), new Host(offer, true, claim -> true)));
    }
    if (!hosts.isEmpty() && !headroom(cluster).isEmpty()) {
      hosts.add(new Host(headroom(cluster), true, claim -> true));
    }
    return hosts;
  }

  /** Each added pod gets a node. A pod that leaves frees none, since nobody knows which it had. */
  private void nodes(Cluster cluster) {
    List<Host> hosts = hosts(cluster);
    if (hosts.isEmpty()) {
      return;
    }
    List<Map<String, LinearExprBuilder>> loads =
        Stream.<Map<String, LinearExprBuilder>>generate(TreeMap::new).limit(hosts.size()).toList();
    for (Stay stay : bound(on(cluster)).filter(each -> each.terms().units > each.now()).toList()) {
      for (Component part : stay.terms().workload.needs().unitParts()) {
        Resources pod = part.requirements().footprint();
        LinearExprBuilder seated = LinearExpr.newBuilder();
        for (int at = 0; at < hosts.size(); at++) {
          if (hosts.get(at).accepts().test(part.requirements().nodeClaim())) {
            IntVar pods = logic.model.newIntVar(0, (long) stay.terms().units * part.replicas(), "");
            seated.add(pods);
            for (String resource : pod.names()) {
              loads
                  .get(at)
                  .computeIfAbsent(resource, first -> LinearExpr.newBuilder())
                  .addTerm(pods, pod.quantity(resource).units(resource));
            }
          }
        }
        logic.model.addGreaterOrEqual(
            seated,
            LinearExpr.affine(
                stay.slot().units(), part.replicas(), -(long) stay.now() * part.replicas()));
      }
    }
    for (int at = 0; at < hosts.size(); at++) {
      Host host = hosts.get(at);
      loads
          .get(at)
          .forEach(
              (resource, load) -> {
                if (!host.open() || host.free().names().contains(resource)) {
                  logic.model.addLessOrEqual(load, Math.max(0, room(host.free(), resource)));
                }
              });
    }
  }
}
