package dev.berth.engine.failover;

import dev.berth.engine.failover.WorkloadStatus.Copy;
import dev.berth.engine.failover.WorkloadStatus.State;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Report;
import dev.berth.engine.model.Workload;
import dev.berth.engine.needs.Field;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Explanation;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.plan.Status;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds one workload's state on each cluster. */
final class CopyStates {
  private final Fleet fleet;
  private final Explanation explanation;
  private final Workload workload;
  private final List<Verdict> verdicts;
  private final SortedMap<String, Integer> assigned = new TreeMap<>();
  private final List<Workload> dependencies = new ArrayList<>();

  CopyStates(Fleet fleet, Rulings rulings, Explanation explanation) {
    this.fleet = fleet;
    this.explanation = explanation;
    workload = explanation.decision().workload();
    verdicts = rulings.binding(workload);
    for (Workload other : fleet.workloads()) {
      if (workload.requiredBy().contains(other.id())) {
        other.clusters().forEach(share -> assigned.put(share.cluster(), 0));
      }
      if (other.requiredBy().contains(workload.id())) {
        dependencies.add(other);
      }
    }
    workload.clusters().forEach(share -> assigned.put(share.cluster(), share.replicas()));
  }

  List<Copy> copies() {
    Map<String, Explanation.OnCluster> findings = new HashMap<>();
    explanation.clusters().forEach(each -> findings.put(each.cluster(), each));
    List<Copy> copies = new ArrayList<>();
    SortedMap<String, Integer> elsewhere = new TreeMap<>(assigned);
    for (Cluster cluster : fleet.clusters()) {
      Integer replicas = elsewhere.remove(cluster.name());
      copies.add(
          replicas != null
              ? reported(cluster.name(), replicas)
              : absent(cluster, findings.get(cluster.name())));
    }
    elsewhere.forEach((name, replicas) -> copies.add(reported(name, replicas)));
    return copies;
  }

  private Copy reported(String cluster, int replicas) {
    Report report = Report.of(workload, cluster).orElse(null);
    if (report != null && failed(report)) {
      return new Copy(cluster, State.FAILED, replicas, report.message());
    }
    for (Workload dependency : dependencies) {
      Report theirs = Report.of(dependency, cluster).orElse(null);
      if (theirs != null && failed(theirs)) {
        return new Copy(
            cluster,
            State.FAILED,
            replicas,
            "its " + dependency.kind() + " " + dependency.name() + ": " + theirs.message());
      }
    }
    if (report != null && report.health().equals("Unhealthy")) {
      return new Copy(cluster, State.UNHEALTHY, replicas, unhealthyMessage(report));
    }
    if (report != null && report.applied() && report.health().equals("Healthy")) {
      return new Copy(cluster, State.READY, replicas, "");
    }
    boolean suspended =
        workload.dispatchSuspended() || workload.dispatchSuspendedOn().contains(cluster);
    return new Copy(
        cluster,
        State.WAITING,
        replicas,
        suspended
            ? "dispatch is suspended"
            : report == null
                ? "the cluster has not reported on it"
                : report.applied() ? "its health is not known" : "it is not applied yet");
  }

  private Copy absent(Cluster cluster, Explanation.@Nullable OnCluster finding) {
    String name = cluster.name();
    Decision decision = explanation.decision();
    if (workload.evictedFrom().contains(name)) {
      return new Copy(name, State.LEAVING, 0, "an eviction task names the cluster");
    }
    if (decision.follows().contains(name) || (finding != null && finding.chosen())) {
      return new Copy(
          name, State.PLANNED, finding == null ? 0 : finding.replicas(), "the next plan adds it");
    }
    String obstacles =
        finding == null
            ? ""
            : finding.obstacles().stream().map(Obstacle::text).collect(Collectors.joining("; "));
    boolean wanted =
        decision.status() == Status.PENDING
            || (!workload.running() && decision.status() == Status.SUSPENDED)
            || FleetBeforeEviction.fansOut(workload, verdicts);
    if (!workload.hasPlacement() || !wanted || !Selection.selects(verdicts, cluster)) {
      return new Copy(name, State.UNUSED, 0, obstacles);
    }
    String reason = obstacles.isEmpty() ? decision.reason() : obstacles;
    return new Copy(name, reason.isEmpty() ? State.UNUSED : State.SKIPPED, 0, reason);
  }

  private static boolean failed(Report report) {
    return !report.applied() && !report.message().isEmpty();
  }

  /** Kinds say what ails them in different places, and Karmada passes on only some. */
  private static String unhealthyMessage(Report report) {
    Field status = Field.root(report.status(), fault -> {});
    Stream<Field> unmet =
        status.key("conditions").items().stream()
            .filter(each -> each.key("status").text().equals("False"))
            .map(each -> each.key("message"));
    return Stream.concat(Stream.of(status.key("error"), status.key("message")), unmet)
        .map(Field::text)
        .filter(text -> !text.isEmpty())
        .findFirst()
        .orElse(
            status.key("replicas").present()
                ? status.key("readyReplicas").text("0")
                    + " of "
                    + status.key("replicas").text()
                    + " replicas are ready"
                : "the cluster reports it unhealthy");
  }
}
