package dev.berth.api.live;

import static dev.berth.api.live.Bound.EVEN;
import static dev.berth.api.live.Bound.on;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** Tests that share one Berth, which writes to a control plane with two large clusters. */
abstract class WritingScheduler {
  static final String TERMS =
      "clusterAffinities: [{affinityName: primary, clusterNames: [%s]}, {affinityName: backup, clusterNames: [%s]}], ";
  static final String COMPONENTS =
      """
      spec:
        resource: {apiVersion: flink.apache.org/v1beta1, kind: FlinkDeployment}
        replicas: null
        replicaRequirements: null
        components:
          - {name: jobmanager, replicas: 1, replicaRequirements: {resourceRequest: {cpu: "1"}}}
          - {name: taskmanager, replicas: 3, replicaRequirements: {resourceRequest: {cpu: "1"}}}
      """;
  static final String LONG_AGO = "2020-01-01T00:00:00Z";

  static Plane plane;
  static Replica berth;
  static int probePort;
  static int markers;

  @BeforeAll
  static void start() throws IOException {
    plane = Plane.empty();
    plane.namespace("shop");
    plane.cluster("a", 1000, "berth.dev/jurisdiction: us");
    plane.cluster("b", 1000, "berth.dev/jurisdiction: eu");
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      probePort = free.getLocalPort();
    }
    berth =
        new Replica(
            plane,
            "--ignore-templates=Secret",
            "--write",
            "--library=data-residency",
            "--kube-api-qps=-1",
            "--leader-elect-lease-duration=10m",
            "--leader-elect-renew-deadline=9m",
            "--health-probe-bind-address=127.0.0.1:" + probePort,
            "--metrics-bind-address=127.0.0.1:" + probePort,
            "--enable-scheduler-estimator=true",
            "--scheduler-estimator-ca-file=/etc/karmada/pki/ca.crt",
            "--feature-gates=AllAlpha=true,AllBeta=true",
            "--logging-format=json",
            "--v=4");
    Plane.await("berth to lead", berth::leads);
  }

  @AfterAll
  static void stop() {
    try (Replica last = berth) {
      last.stop();
      assertThat(
              plane
                  .get(Plane.LEASES.path("karmada-system", "berth"))
                  .at("/spec/holderIdentity")
                  .asText())
          .as("a clean shutdown releases the Lease")
          .isEmpty();
      assertThat(last.log()).doesNotContain("\"ERROR\"");
    }
  }

  static Bound binding(String name) {
    return new Bound(plane, "shop", name);
  }

  /** Once a later binding is placed, Berth has dealt with every earlier change to one. */
  static void drain() {
    binding("marker-" + ++markers).create(1, on("a") + EVEN).scheduled();
  }

  static void cluster(String name, int cpu, String labels) {
    plane.cluster(name, cpu, labels);
    berth.awaitUse(name, 0);
  }

  static List<JsonNode> writes(Bound binding) {
    return plane.requestsSince(0).stream()
        .filter(
            each ->
                each.get("requestURI")
                    .asText()
                    .matches(Pattern.quote(binding.path()) + "(/status)?"))
        .toList();
  }

  static List<String> events(String namespace, String name) {
    return plane
        .get(Plane.EVENTS.path(namespace) + "?fieldSelector=involvedObject.name%3D" + name)
        .get("items")
        .valueStream()
        .map(
            each ->
                Stream.of(
                        "/involvedObject/kind",
                        "/type",
                        "/reason",
                        "/source/component",
                        "/reportingComponent",
                        "/message")
                    .map(field -> each.at(field).asText())
                    .collect(Collectors.joining(" ")))
        .toList();
  }

  static String lastScheduled(JsonNode binding) {
    return binding.at("/status/lastScheduledTime").asText();
  }

  static String term(JsonNode binding) {
    return binding.at("/status/schedulerObservingAffinityName").asText();
  }

  /** Places it, and makes any new {@code lastScheduledTime} stand out. */
  static JsonNode placedLongAgo(Bound binding) {
    binding.scheduled();
    // Berth's note has the true time, and would be taken for a status that is still to be written.
    plane.patch(binding.path(), "metadata: {annotations: {berth.dev/placement: null}}");
    return binding.status("lastScheduledTime: '" + LONG_AGO + "'").get();
  }
}
