package dev.berth.adapters.store;

import static dev.berth.adapters.store.Desk.binding;
import static dev.berth.adapters.store.Desk.cluster;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.model.Resources;
import dev.berth.engine.plan.Status;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReservationTest {
  @TempDir Path data;

  @Test
  void aPlacementIsCountedOnceAsReportsCatchUp() {
    try (Desk desk = new Desk(data)) {
      desk.report(2);
      desk.schedule("a", 4);
      desk.schedule("b", 2);
      assertThat(Stream.of(2, 3, 6, 8).map(desk::report)).containsOnly(8);
      assertThat(desk.loop.state().reserved("paris")).isEqualTo(Resources.NONE);
      assertThat(desk.report(5)).isEqualTo(5);
    }
  }

  @Test
  void useThatFallsAndReturnsIsNotTakenForThePlacement() {
    try (Desk desk = new Desk(data)) {
      desk.report(5);
      desk.schedule("a", 3);
      assertThat(Stream.of(1, 5, 1, 5).map(desk::report)).containsExactly(4, 8, 4, 8);
    }
  }

  @Test
  void aRiseThatWasHiddenEndsWithALateReportThatCouldHoldIt() {
    try (Desk desk = new Desk(data)) {
      desk.report(5);
      desk.schedule("a", 3);
      desk.passMinutes(6);
      assertThat(desk.schedule("b", 3)).as("time alone frees nothing").isEqualTo(Status.PENDING);
      desk.delete("b");
      assertThat(desk.report(2)).isEqualTo(5);
      assertThat(desk.report(5)).isEqualTo(5);
    }
  }

  @Test
  void reservationsOutliveARestartAndEndWithTheirBinding() {
    try (Desk desk = new Desk(data)) {
      desk.report(2);
      desk.schedule("a", 6);
      desk.report(4);
    }
    try (Desk desk = new Desk(data)) {
      assertThat(desk.schedule("b", 3)).isEqualTo(Status.PENDING);
      assertThat(desk.loop.state().reserved("paris").amount("cpu")).isEqualTo(4);
      desk.delete("a");
      assertThat(desk.settled("b").running()).isTrue();
      assertThat(desk.report(4)).isEqualTo(7);
    }
  }

  @Test
  void scalingAndLargerRequestsAreReservedToo() {
    try (Desk desk = new Desk(data)) {
      desk.report(0);
      desk.schedule("a", 4);
      desk.schedule("a", 2);
      assertThat(desk.report(0)).isEqualTo(2);
      desk.apply(binding("a", 2, "4"));
      assertThat(desk.report(0)).isEqualTo(8);
      assertThat(desk.schedule("b", 3)).isEqualTo(Status.PENDING);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aNodeIsNotPromisedTwice(boolean modelled) {
    String node =
        "---\n{apiVersion: v1, kind: Node, metadata: {name: %s}, status: {allocatable: {cpu: 5, pods: 110}}}\n";
    String models =
        cluster(10, 0).replace("}}}\n", "}, allocatableModelings: [{grade: 1, count: 2}]}}\n")
            + "spec: {resourceModels: [{grade: 1, ranges: [{name: cpu, min: 5, max: 9}]}]}\n";
    try (Desk desk = new Desk(data)) {
      desk.apply(modelled ? models : cluster(10, 0) + node.formatted("n1") + node.formatted("n2"));
      assertThat(Stream.of("a", "b").map(name -> desk.apply(binding(name, 1, "3")).get(0).status()))
          .containsOnly(Status.PLACED);
    }
    try (Desk desk = new Desk(data)) {
      assertThat(desk.apply(binding("c", 1, "3")).get(0).rule()).isEqualTo("node-capacity");
      assertThat(desk.apply(binding("d", 2, "2")).get(0).status()).isEqualTo(Status.PLACED);
    }
  }

  @Test
  void roomBeyondAGradesMinimumIsPromisedOnce() {
    String models =
        cluster(10, 0).replace("}}}\n", "}, allocatableModelings: [{grade: 1, count: 2}]}}\n")
            + "spec: {resourceModels: [{grade: 1, ranges: [{name: cpu, min: 1, max: 9}]}]}\n";
    try (Desk desk = new Desk(data)) {
      desk.apply(models);
      assertThat(
              Stream.of("a", "b", "c")
                  .map(name -> desk.apply(binding(name, 1, "3")).get(0).status()))
          .containsExactly(Status.PLACED, Status.PLACED, Status.PENDING);
    }
  }

  @Test
  void useThatIsSpreadOverNodesIsTakenOnceHoweverOftenTheyAreRead() {
    String node =
        "---\n{apiVersion: v1, kind: Node, metadata: {name: %s}, status: {allocatable: {cpu: 10, pods: 110}}}\n";
    try (Desk desk = new Desk(data)) {
      desk.apply(cluster(20, 8) + node.formatted("n1") + node.formatted("n2"));
    }
    try (Desk desk = new Desk(data)) {
      assertThat(desk.apply(binding("a", 1, "7")).get(0).rule()).isEqualTo("node-capacity");
      assertThat(desk.apply(binding("b", 2, "6")).get(0).status()).isEqualTo(Status.PLACED);
    }
  }

  @Test
  void aStoredWorkloadWithAHostPortStillNeedsANodeForEachReplica() {
    String nodes =
        cluster(10, 0)
            .replace("status: {", "status: {nodeSummary: {totalNum: %d, readyNum: %<d}, ");
    try (Desk desk = new Desk(data)) {
      desk.apply(
          nodes.formatted(2)
              + """
    ---
    {apiVersion: apps/v1, kind: Deployment, metadata: {namespace: ns, name: edge},
     spec: {replicas: 3, template: {spec: {containers: [{name: a, ports: [{hostPort: 443}]}]}}}}
    ---
    {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {namespace: ns, name: all},
     spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}], placement: {}}}
    """);
    }
    try (Desk desk = new Desk(data)) {
      desk.apply(nodes.formatted(2).replace("cpu: 10", "cpu: 11"));
      assertThat(desk.loop.state().reserved("paris")).isEqualTo(Resources.NONE);
      desk.apply(nodes.formatted(3));
      assertThat(desk.loop.state().reserved("paris").amount(Resources.PODS)).isEqualTo(3);
    }
  }
}
