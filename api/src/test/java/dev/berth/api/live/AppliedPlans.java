package dev.berth.api.live;

import static dev.berth.api.live.Bound.COPIED;
import static dev.berth.api.live.Bound.clusters;
import static dev.berth.api.live.Bound.on;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.api.Cli;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Tests of {@code berth apply} on two clusters, under the scheduler's shipped RBAC. */
abstract class AppliedPlans {
  static final String ONE_CLUSTER =
      "spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}], " + COPIED;
  static final String TASKS = "/spec/gracefulEvictionTasks";

  @TempDir Path folder;
  Plane plane;
  Controllers controllers;
  Path plan;
  Path undo;
  long start;

  @BeforeEach
  void twoClusters() {
    plane = Plane.empty();
    plane.namespace("moves");
    plane.cluster("a", 10, "");
    plane.cluster("b", 10, "");
    controllers = new Controllers(plane);
    plan = folder.resolve("plan.json");
    undo = folder.resolve("plan.undo.json");
    start = plane.auditOffset();
  }

  @AfterEach
  void stopControllers() {
    controllers.close();
  }

  Bound binding(String name) {
    return new Bound(plane, "moves", name);
  }

  Bound running(String name, int replicas, String placement, String on, String... more) {
    Bound bound = binding(name).settled(replicas, placement, on, more);
    bound.await(each -> !each.at("/status/aggregatedStatus").isEmpty());
    return bound;
  }

  Cli berth(String input, Object... args) {
    return Cli.runWithInput(
        input,
        Stream.concat(Stream.of(args), Stream.of("--kubeconfig", plane.berthConfig)).toArray());
  }

  void save(Object... command) {
    Cli made = berth("", Stream.concat(Stream.of(command), Stream.of("--out", plan)).toArray());
    assertThat(made.exitCode()).as(made.err()).isZero();
  }

  void applies(Path file) {
    Cli run = berth("yes\n", "apply", file, "--timeout", "30s");
    assertThat(run.exitCode()).as(run.err()).isZero();
  }

  String halts() {
    Cli run = berth("", "apply", plan, "--yes", "--timeout", "300ms");
    assertThat(run.exitCode()).as(run.err()).isEqualTo(1);
    return run.err();
  }

  void taint(String cluster, String effect) {
    plane.patch(Plane.clusterPath(cluster), "spec: {taints: [{key: out, effect: " + effect + "}]}");
  }

  List<JsonNode> writes() {
    return plane.requestsSince(start).stream()
        .filter(each -> each.get("verb").asText().equals("patch"))
        .filter(each -> !each.get("requestURI").asText().contains("dryRun"))
        .filter(each -> each.at("/responseStatus/code").asInt() == 200)
        .toList();
  }

  /** Each write of clusters, such as {@code web b:4}. */
  List<String> layouts() {
    return writes().stream()
        .filter(each -> each.at("/requestObject/spec").has("clusters"))
        .map(
            each -> each.at("/objectRef/name").asText() + " " + clusters(each.get("requestObject")))
        .map(String::strip)
        .toList();
  }
}
