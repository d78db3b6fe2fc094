package dev.berth.adapters.input;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Node;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Requirements;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Taint;
import dev.berth.engine.needs.Field;
import dev.berth.engine.needs.Pod;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Member clusters' Nodes, and the Pods that use them. Only what placement needs is kept of each.
 */
final class MemberNodes {
  private static final Taint CORDON =
      new Taint("node.kubernetes.io/unschedulable", "", "NoSchedule");
  private static final Taint NOT_READY =
      new Taint("node.kubernetes.io/not-ready", "", "NoSchedule");
  private static final Set<String> FINISHED = Set.of("Succeeded", "Failed");

  private record ReadNode(String file, String declared, Node node) {
    Problem problem(String field, String message) {
      return new Problem(file, "Node " + node.name(), field, message);
    }
  }

  private record ReadPod(
      String file, String declared, String name, String node, Resources footprint) {
    Problem problem(String field, String message) {
      return new Problem(file, "Pod " + name, field, message);
    }
  }

  /** A node in its cluster, with its pods so far. */
  private static final class Host {
    final String cluster;
    final ReadNode read;
    final Set<String> pods = new HashSet<>();
    final Map<Resources, Integer> footprints = new LinkedHashMap<>(2);

    Host(String cluster, ReadNode read) {
      this.cluster = cluster;
      this.read = read;
    }
  }

  private final Findings findings;
  private final List<ReadNode> nodes = new ArrayList<>();
  private final List<ReadPod> pods = new ArrayList<>();
  private final Set<String> nodeNames = new HashSet<>();
  private final Memo<Resources> allocatable = new Memo<>(Field::resources);
  private final Map<Resources, Resources> footprints = new HashMap<>();

  private boolean folded;

  MemberNodes(Findings findings) {
    this.findings = findings;
  }

  void addNode(KubeObject object) {
    Field root = findings.read(object);
    List<Taint> taints =
        new ArrayList<>(ClusterReader.taints(root.at("spec.taints").spellChecked()));
    if (root.at("spec.unschedulable").flag()
        && taints.stream().noneMatch(taint -> taint.key().equals(CORDON.key()))) {
      taints.add(CORDON);
    }
    if (!ClusterReader.ready(object.at("status.conditions"))
        && taints.stream()
            .filter(taint -> taint.key().equals(NOT_READY.key()))
            .noneMatch(taint -> taint.effect().equals(NOT_READY.effect()))) {
      taints.add(NOT_READY);
    }
    Field room = root.at("status.allocatable").spellChecked().or(root.at("status.capacity"));
    Resources offered = allocatable.read(room, findings.against(object));
    if (!offered.names().contains(Resources.PODS)) {
      findings.warn(object, "no pods in status.allocatable, so no replica fits");
    }
    nodeNames.add(object.name());
    nodes.add(
        new ReadNode(
            object.file(),
            ClusterMembership.declared(object),
            new Node(object.name(), root.at("metadata.labels").textMap(), taints, offered)));
  }

  /** Takes a Node that a cluster's object keeps, from which the cluster's use is already taken. */
  void addFoldedNode(KubeObject object) {
    folded = true;
    addNode(object);
  }

  /** Takes a Pod that plainly comes from a member cluster. A control plane runs no pods itself. */
  boolean claimPod(KubeObject pod) {
    boolean ran = pod.at("spec.nodeName").present() && pod.at("status.phase").present();
    return (ran
            || pod.at("metadata.ownerReferences").present()
            || !ClusterMembership.declared(pod).isEmpty())
        && addPod(pod);
  }

  /** Once all Nodes are read, takes a Pod that is bound to one of them. */
  boolean claimBoundPod(KubeObject pod) {
    return nodeNames.contains(pod.at("spec.nodeName").text()) && addPod(pod);
  }

  private boolean addPod(KubeObject pod) {
    Field spec = findings.read(pod).key("spec");
    String node = spec.key("nodeName").text();
    if (!node.isEmpty() && !FINISHED.contains(pod.at("status.phase").text())) {
      Resources footprint =
          footprints.computeIfAbsent(
              Pod.of(spec).requirements().requests(),
              requests -> Requirements.of(requests).footprint());
      pods.add(
          new ReadPod(
              pod.file(),
              ClusterMembership.declared(pod),
              pod.key().id().toString(),
              node,
              footprint));
    }
    return true;
  }

  List<Cluster> attachTo(List<Cluster> clusters) {
    Map<String, SortedMap<String, Host>> byCluster = new HashMap<>();
    clusters.forEach(cluster -> byCluster.put(cluster.name(), new TreeMap<>()));
    ClusterMembership ties = new ClusterMembership(byCluster.keySet());
    Map<String, List<Host>> byName = new HashMap<>();
    Set<String> untiedFiles = new HashSet<>();
    for (ReadNode read : nodes) {
      String name = read.node().name();
      Host host = new Host(ties.of(read.declared(), read.file()), read);
      SortedMap<String, Host> siblings = byCluster.get(host.cluster);
      if (host.cluster.isEmpty() && !clusters.isEmpty()) {
        if (untiedFiles.add(read.file())) {
          String advice =
              "belongs to no cluster; label it "
                  + ClusterMembership.KEY
                  + "=NAME, or name its file NAME.nodes.json or its folder NAME";
          findings.reject(read.problem("metadata.labels", advice));
        }
      } else if (siblings == null) {
        String cluster = host.cluster.isEmpty() ? "" : host.cluster + " ";
        findings.warn("Node", name, "ignored: its cluster " + cluster + "is not in the input");
      } else if (siblings.putIfAbsent(name, host) != null) {
        findings.reject(
            read.problem("metadata.name", "is a duplicate object in the cluster " + host.cluster));
      } else {
        byName.computeIfAbsent(name, first -> new ArrayList<>(1)).add(host);
      }
    }
    for (ReadPod pod : pods) {
      charge(pod, ties.of(pod.declared(), pod.file()), byName.getOrDefault(pod.node(), List.of()));
    }
    return clusters.stream()
        .map(each -> withNodes(each, Objects.requireNonNull(byCluster.get(each.name())).values()))
        .toList();
  }

  private void charge(ReadPod pod, String cluster, List<Host> named) {
    List<Host> hosts =
        cluster.isEmpty()
            ? named
            : named.stream().filter(host -> host.cluster.equals(cluster)).toList();
    if (hosts.isEmpty()) {
      findings.warn("Pod", pod.name(), "ignored: it runs on a Node that is not in the input");
    } else if (hosts.size() > 1) {
      findings.reject(
          pod.problem(
              "spec.nodeName",
              "names a Node that several clusters have; label the Pod "
                  + ClusterMembership.KEY
                  + "=NAME, or name its file NAME.pods.json"));
    } else if (!hosts.get(0).pods.add(pod.name())) {
      findings.reject(
          pod.problem("metadata.name", "is a duplicate object on the Node " + pod.node()));
    } else {
      hosts.get(0).footprints.merge(pod.footprint(), 1, Integer::sum);
    }
  }

  /** A cluster with no summary takes its totals from its nodes. */
  private Cluster withNodes(Cluster cluster, Collection<Host> hosts) {
    if (hosts.isEmpty()) {
      return cluster;
    }
    List<Node> free = new ArrayList<>();
    Map<Resources, Integer> offers = new LinkedHashMap<>();
    Map<Resources, Integer> uses = new LinkedHashMap<>();
    for (Host host : hosts) {
      Node node = host.read.node();
      offers.merge(node.free(), 1, Integer::sum);
      host.footprints.forEach((footprint, count) -> uses.merge(footprint, count, Integer::sum));
      free.add(
          host.pods.isEmpty() ? node : withFree(node, less(node.free(), sum(host.footprints))));
    }
    Cluster.Builder builder = cluster.toBuilder().nodes(List.copyOf(free));
    if (uses.isEmpty() && !folded && cluster.capacityKnown()) {
      builder.nodes(ReportedUse.takenFrom(free, cluster));
    }
    if (uses.isEmpty() && !folded && cluster.used().has(Resources.PODS)) {
      findings.warn(
          "Cluster",
          cluster.name(),
          "the input has its Nodes but none of its Pods, so its use is taken to be spread over them");
    }
    if (!cluster.capacityKnown()) {
      builder
          .capacityKnown(true)
          .allocatable(sum(offers))
          .useKnown(!uses.isEmpty())
          .used(sum(uses));
    }
    return builder.build();
  }

  static Node withFree(Node node, Resources free) {
    return new Node(node.name(), node.labels(), node.taints(), free);
  }

  private static Resources sum(Map<Resources, Integer> counts) {
    Resources sum = Resources.NONE;
    for (Map.Entry<Resources, Integer> each : counts.entrySet()) {
      sum = sum.plus(each.getKey().times(each.getValue()));
    }
    return sum;
  }

  private static Resources less(Resources offered, Resources used) {
    Map<String, Quantity> left = new TreeMap<>(offered.asMap());
    left.replaceAll(
        (name, room) ->
            room.compareTo(used.quantity(name)) <= 0
                ? Quantity.ZERO
                : room.plus(used.quantity(name).times(-1)));
    return Resources.of(left);
  }
}
