package dev.berth.api.live;

import static dev.berth.api.live.Bound.BY_ROOM;
import static dev.berth.api.live.Bound.clusters;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.api.Cli;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a control plane's templates, budgets and reports say of running work. */
class RunningWorkIT {
  private static final String DEPLOYMENTS = Plane.DEPLOYMENTS.path("running");
  private static final String BUDGETS = "/apis/policy/v1/namespaces/running/poddisruptionbudgets";
  private static final String SCALERS =
      "/apis/autoscaling/v2/namespaces/running/horizontalpodautoscalers";
  private static final String MAPS = "/api/v1/namespaces/running/configmaps";
  private static final String JOBS = "/apis/batch/v1/namespaces/running/jobs";
  private static final String JOB = "spec: {resource: {apiVersion: batch/v1, kind: Job}}";
  private static final String COMPLETE =
      "aggregatedStatus: [{clusterName: a, applied: true, health: Healthy, status: {conditions: [{type: Complete, status: 'True'}]}}]";
  private static final String ON_A = "[{name: a, replicas: 2}]";

  @TempDir Path folder;
  private Plane plane;

  @BeforeEach
  void twoClusters() {
    plane = Plane.empty();
    plane.namespace("running");
    plane.twoJurisdictions("batch/v1", "jobs", "Job");
  }

  @AfterEach
  void tidy() {
    List.of(DEPLOYMENTS, BUDGETS, SCALERS, MAPS, JOBS).forEach(plane::delete);
  }

  private Bound binding(String name) {
    return new Bound(plane, "running", name);
  }

  private void deploymentWithClaim(String name) {
    plane.create(
        DEPLOYMENTS,
        """
        metadata: {name: %s}
        spec:
          replicas: 2
          selector: {matchLabels: {app: db}}
          template:
            metadata: {labels: {app: db}}
            spec:
              containers: [{name: db, image: db, resources: {requests: {cpu: "1"}}}]
              volumes: [{name: rows, persistentVolumeClaim: {claimName: rows}}]
        """
            .formatted(name));
  }

  @Test
  void dataAndFinishedWorkStayAndAreAnswered() throws IOException {
    deploymentWithClaim("db");
    Bound db = binding("db").settled(1, BY_ROOM, "[{name: a, replicas: 1}]");
    Bound job =
        binding("job").settled(1, BY_ROOM, "[{name: a, replicas: 1}]", JOB).status(COMPLETE);
    plane.reportUse("a", 9);
    try (Replica berth = new Replica(plane, "--write", "--leader-elect=false")) {
      berth.awaitIdle(2);

      for (Bound each : List.of(db, job)) {
        JsonNode answered = each.spec("rescheduleTriggeredAt: '2021-01-01T00:00:00Z'").scheduled();
        assertThat(clusters(answered)).isEqualTo("a:1");
        assertThat(answered.at("/status/lastScheduledTime").asText()).isGreaterThan("2021-01-02");
      }
      JsonNode stopped = db.spec("replicas: 0").scheduled();
      assertThat(clusters(stopped)).isEqualTo("a");
      assertThat(stopped.get("metadata").toString()).doesNotContain("berth.dev/template");
      assertThat(clusters(db.spec("replicas: 1").scheduled())).isEqualTo("a:1");
    }
  }

  @Test
  void rulesHearOfBudgetsAutoscalersDependenciesAndTheEndOfAJob() throws IOException {
    Plane.write(
        folder.resolve("guarded.drl"),
        """
        rule "wait-for-guards"
        when
            $workload : Workload(name == "db", template.disruptionBudget == "" || template.autoscaler == "")
            $cluster  : Cluster()
        then
            verdicts.deny($workload, $cluster, "it is not guarded");
        end
        """);
    deploymentWithClaim("db");
    plane.create(MAPS, "metadata: {name: keys, labels: {berth.dev/data-residency: b}}");
    binding("keys")
        .create(
            0,
            "",
            "spec: {resource: {apiVersion: v1, kind: ConfigMap}, placement: null, replicaRequirements: null, requiredBy: [{namespace: running, name: db}]}");
    Bound db = binding("db").create(2, Bound.EVEN);
    Bound job = binding("job").create(8, Bound.on("a") + BY_ROOM, JOB);
    try (Replica berth =
        new Replica(
            plane,
            "--write",
            "--leader-elect=false",
            "--library=data-residency",
            "--rules",
            folder)) {
      db.failed("NoClusterFit");
      plane.create(
          BUDGETS,
          "{metadata: {name: db}, spec: {maxUnavailable: 0, selector: {matchLabels: {app: db}}}}");
      plane.create(
          SCALERS,
          "{metadata: {name: db}, spec: {maxReplicas: 4, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: db}}}");
      assertThat(clusters(db.scheduled())).isEqualTo("b:2");

      job.scheduled();
      Bound next = binding("next").create(8, Bound.on("a") + BY_ROOM);
      next.failed("Unschedulable");
      job.status(COMPLETE);
      assertThat(clusters(next.scheduled())).isEqualTo("a:8");
      assertThat(berth.log()).doesNotContain("goes on without");
    }
    Cli snapshot = Cli.run("snapshot", "--kubeconfig", plane.berthConfig);
    assertThat(snapshot.out()).contains("PodDisruptionBudget", "HorizontalPodAutoscaler");
  }

  @Test
  void aFinishedJobThatWasEvictedIsNotRunAgain() throws IOException {
    plane.create(
        JOBS,
        "{metadata: {name: job}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: job, image: job}]}}}}");
    plane.patch(
        JOBS + "/job/status",
        """
        status:
          startTime: "2020-01-01T00:00:00Z"
          conditions: [{type: FailureTarget, status: "True"}, {type: Failed, status: "True"}]
        """);
    Bound job = binding("job").settled(1, BY_ROOM, ON_A, JOB).spec("clusters: null");

    Cli plan = Cli.run("plan", "-o", "json", "--kubeconfig", plane.berthConfig);
    assertThat(plan.json().at("/placements/0/status").asText()).isEqualTo("Kept");
    try (Replica berth = new Replica(plane, "--write", "--leader-elect=false")) {
      berth.awaitIdle(1);
      assertThat(clusters(job.scheduled())).isEmpty();
    }
  }

  @Test
  void applyRefusesWhatHasFinishedOrGainedDataSinceThePlan() {
    binding("db").settled(2, BY_ROOM, ON_A);
    Bound job = binding("job").settled(2, BY_ROOM, ON_A, JOB);
    Path plan = folder.resolve("plan.json");
    Cli.run("rebalance", "--goal", "drain=a", "--out", plan, "--kubeconfig", plane.berthConfig);
    Object[] apply = {"apply", plan, "--dry-run", "--kubeconfig", plane.berthConfig};
    assertThat(Cli.run(apply).out()).contains("2 moves");

    job.status(COMPLETE);
    deploymentWithClaim("db");

    Cli refused = Cli.run(apply);
    assertThat(refused.exitCode()).isEqualTo(1);
    assertThat(refused.err()).contains("it has finished", "it has the volume claim rows");
  }
}
