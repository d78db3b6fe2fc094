package dev.berth.adapters.input;

import static dev.berth.adapters.input.Inputs.APP;
import static dev.berth.adapters.input.Inputs.cluster;
import static dev.berth.adapters.input.Inputs.clusterPolicy;
import static dev.berth.adapters.input.Inputs.file;
import static dev.berth.adapters.input.Inputs.object;
import static dev.berth.adapters.input.Inputs.problems;
import static dev.berth.adapters.input.Inputs.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Node;
import dev.berth.engine.model.NodeClaim;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Workload;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemberNodesTest {
  private static final String ROOM = "status: {allocatable: {cpu: 8, pods: 10}}";
  private static final String NODE = object("v1", "Node", "n1", ROOM);

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      in.yaml                 | labels: {berth.dev/cluster: paris}
      rome.yaml               | annotations: {berth.dev/cluster: paris}
      in.yaml                 | annotations: {resource.karmada.io/cached-from-cluster: paris}
      paris.json.gz           | labels: {}
      rome/paris.nodes.yaml   | labels: {}
      nodes-paris.yml         | labels: {}
      export/paris/nodes.yaml | labels: {}
      """)
  void tiesANodeToItsCluster(String name, String metadata) {
    Fleet fleet =
        read(clusters(), file(name, "---", object("v1", "Node", "n1, " + metadata, ROOM))).fleet();

    assertThat(fleet.clusters()).map(cluster -> cluster.nodes().size()).containsExactly(1, 0);
  }

  @Test
  void neverGuessesAmongSeveralClusters() {
    assertThat(read(cluster("paris"), NODE).fleet().clusters().get(0).nodes()).hasSize(1);
    assertThat(problems(clusters(), file("nodes.yaml", NODE)))
        .singleElement()
        .asString()
        .startsWith("nodes.yaml, Node n1, metadata.labels: belongs to no cluster");
    assertThat(
            problems(
                clusters(),
                file("paris.yaml", NODE),
                file("rome.yaml", NODE),
                file("pods.yaml", pod("p", "Running", 1))))
        .singleElement()
        .asString()
        .contains("names a Node that several clusters have");
  }

  @Test
  void aMembersPodsAreUseAndNotWorkloads() {
    Snapshot snapshot =
        read(
            clusters(),
            file(
                "paris.yaml",
                NODE,
                pod("a", "Running", 3),
                pod("b", "Succeeded", 4),
                pod("c", "", 1)),
            file("rome.yaml", pod("a", "Running", 9), NODE),
            file(
                "policy.yaml",
                clusterPolicy("pods", "apiVersion: v1, kind: Pod", ""),
                object("v1", "Pod", "mine", "spec: {" + APP + "}")));

    assertThat(snapshot.fleet().clusters())
        .map(cluster -> cluster.nodes().get(0).free())
        .containsExactly(Resources.parse("cpu=4, pods=8"), Resources.parse("cpu=0, pods=9"));
    assertThat(snapshot.fleet().workloads()).map(Workload::name).containsExactly("mine");
  }

  @Test
  void aClusterWithNoSummaryTakesItsTotalsFromItsNodes() {
    Cluster paris =
        read(cluster("paris", ""), NODE, NODE.replace("n1", "n2"), pod("a", "Running", 3))
            .fleet()
            .clusters()
            .get(0);

    assertThat(paris.capacityKnown()).isTrue();
    assertThat(paris.free()).isEqualTo(Resources.parse("cpu=13, pods=19"));
  }

  @Test
  void aCordonedNodeIsTainted() {
    Node node =
        read(cluster("paris"), object("v1", "Node", "n1", "spec: {unschedulable: true}, " + ROOM))
            .fleet()
            .clusters()
            .get(0)
            .nodes()
            .get(0);

    assertThat(NodeClaim.NONE.accepts(node)).isFalse();
  }

  @Test
  void refusesToCountANodeOrAPodTwice() {
    assertThat(
            problems(cluster("paris"), NODE, NODE, pod("a", "Running", 1), pod("a", "Running", 1)))
        .hasSize(2)
        .allMatch(each -> each.contains("duplicate object"));
  }

  private static Source clusters() {
    return file("clusters.yaml", cluster("paris"), cluster("rome"));
  }

  private static String pod(String name, String phase, int cpu) {
    return object(
        "v1",
        "Pod",
        name,
        "spec: {nodeName: n1, containers: [{resources: {requests: {cpu: "
            + cpu
            + "}}}]}, status: {phase: "
            + phase
            + " }");
  }
}
