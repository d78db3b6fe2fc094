package dev.berth.adapters.replay;

import dev.berth.engine.incremental.NodeRoom;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.MemberQuota;
import dev.berth.engine.model.Node;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Taint;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Stands in for a member: it keeps pods on the nodes that they were given, and goes down. */
final class SimulatedCluster {
  private final Cluster base;
  private final List<Node> nodes;
  private final Map<WorkloadId, Map<Integer, Resources>> takenByNode = new HashMap<>();
  private final Map<String, Resources> usedByNamespace = new HashMap<>();
  private int outages;
  private @Nullable Instant downSince;

  SimulatedCluster(Cluster base) {
    this.base = base;
    nodes = new ArrayList<>(base.nodes());
  }

  /** Otherwise the loop's own account of what it has placed says all that a report would. */
  boolean reportsEachChange() {
    return !nodes.isEmpty();
  }

  boolean down() {
    return outages > 0;
  }

  /** Outages may overlap. */
  void outage(boolean begins, Instant now) {
    outages += begins ? 1 : -1;
    downSince = down() ? Objects.requireNonNullElse(downSince, now) : null;
  }

  void start(Workload workload, int replicas) {
    List<Node> after =
        NodeRoom.less(report(), workload, workload.needs().unitsOf(replicas)).nodes();
    Map<Integer, Resources> taken = new HashMap<>();
    for (int i = 0; i < nodes.size(); i++) {
      if (!after.get(i).free().equals(nodes.get(i).free())) {
        taken.put(i, nodes.get(i).free().minus(after.get(i).free()));
        nodes.set(i, after.get(i));
      }
    }
    takenByNode.put(workload.id(), taken);
    taken
        .values()
        .forEach(each -> usedByNamespace.merge(workload.namespace(), each, Resources::plus));
  }

  void stop(WorkloadId id) {
    Objects.requireNonNullElse(takenByNode.remove(id), Map.<Integer, Resources>of())
        .forEach(
            (at, amounts) -> {
              Node node = nodes.get(at);
              nodes.set(
                  at,
                  new Node(node.name(), node.labels(), node.taints(), node.free().plus(amounts)));
              usedByNamespace.merge(id.namespace(), amounts, Resources::minus);
            });
  }

  Cluster report() {
    List<Taint> taints = new ArrayList<>(base.taints());
    if (down()) {
      taints.add(new Taint("cluster.karmada.io/not-ready", "", "NoSchedule"));
      taints.add(new Taint("cluster.karmada.io/not-ready", "", "NoExecute", downSince));
    }
    return base.toBuilder()
        .ready(base.ready() && !down())
        .taints(taints)
        .nodes(List.copyOf(nodes))
        .quotas(base.quotas().stream().map(this::withUse).toList())
        .build();
  }

  private MemberQuota withUse(MemberQuota quota) {
    Resources added = usedByNamespace.getOrDefault(quota.namespace(), Resources.NONE);
    return new MemberQuota(
        quota.namespace(), quota.name(), quota.hard(), Quota.asRequested(quota.used()).plus(added));
  }
}
