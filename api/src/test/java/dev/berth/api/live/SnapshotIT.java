package dev.berth.api.live;

import static dev.berth.api.live.Bound.BY_ROOM;
import static dev.berth.api.live.Bound.COPIED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.api.Cli;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code berth snapshot} and {@code --kubeconfig}. */
class SnapshotIT {
  private static final String SECRETS = "/api/v1/namespaces/export/secrets";

  @TempDir static Path folder;
  private static Plane plane;
  private static Path snapshot;

  @BeforeAll
  static void export() {
    plane = Plane.empty();
    plane.namespace("export");
    plane.cluster("a", 10, "");
    plane.cluster("b", 10, "");
    new Bound(plane, "export", "web").settled(2, BY_ROOM, "[{name: a, replicas: 2}]");
    new Bound(plane, "export", "api").create(3, BY_ROOM);
    plane.create(
        SECRETS,
        "{metadata: {name: key, labels: {tier: gold}, annotations: {copy: hunter2}}, stringData: {word: hunter2}}");
    new Bound(plane, "export", "key")
        .create(
            0,
            COPIED,
            "spec: {resource: {apiVersion: v1, kind: Secret}, replicaRequirements: null}");
    snapshot = folder.resolve("snapshot.json");
    Cli run = Cli.run("snapshot", "--kubeconfig", plane.adminConfig, "--out", snapshot);
    assertThat(run.err()).startsWith("wrote ");
  }

  @AfterAll
  static void tidy() {
    plane.delete(SECRETS + "/key");
  }

  @Test
  void aSecretHasItsLabelsAndNoData() {
    assertThat(Plane.read(snapshot))
        .contains("\"kind\":\"Secret\"", "\"tier\":\"gold\"")
        .doesNotContain("hunter2", "aHVudGVyMg");
  }

  @ParameterizedTest
  @ValueSource(strings = {"plan -o json", "drill -o json", "rules diff --to-library preemption"})
  void aCommandReadsTheControlPlaneAsItReadsItsSnapshot(String command) {
    Cli live = run(command, "--kubeconfig", plane.adminConfig);

    assertThat(live.exitCode()).as(live.err()).isZero();
    assertThat(live.out()).isNotBlank().isEqualTo(run(command, "-f", snapshot).out());
  }

  private static Cli run(String command, Object... input) {
    return Cli.run(Stream.concat(Stream.of(command.split(" ")), Stream.of(input)).toArray());
  }

  @Test
  void filesAreLaidOverTheControlPlane() {
    String tainted =
        "{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: a}, spec: {taints: [{key: out, effect: NoSchedule}]}}";

    Cli run =
        Cli.runWithInput(
            tainted, "plan", "--kubeconfig", plane.adminConfig, "-f", "-", "-o", "json");

    assertThat(run.json().at("/placements/0/name").asText()).isEqualTo("api");
    assertThat(Bound.shares(run.json().at("/placements/0/clusters"))).isEqualTo("b:3");
  }
}
