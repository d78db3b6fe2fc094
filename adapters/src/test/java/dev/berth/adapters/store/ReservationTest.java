package dev.berth.adapters.store;

import static dev.berth.adapters.store.Desk.binding;
import static dev.berth.adapters.store.Desk.cluster;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.adapters.input.ObjectKey;
import dev.berth.engine.model.Resources;
import dev.berth.engine.plan.Status;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReservationTest {
  @TempDir Path data;

  private static String reporting(String name, int replicas, String status) {
    return binding(name, replicas, "1")
        + "status: {aggregatedStatus: [{clusterName: paris, applied: true, %s}]}\n"
            .formatted(status);
  }

  private static String ready(String name, int replicas) {
    return reporting(name, replicas, "health: Healthy, status: {readyReplicas: " + replicas + "}");
  }

  private static int used(Desk desk) {
    desk.loop.submit(List.of()).join();
    return (int) desk.loop.state().clusters().get(0).used().amount("cpu");
  }

  private static void deleteCluster(Desk desk) {
    desk.store
        .delete(ObjectKey.of("cluster.karmada.io/v1alpha1", "Cluster", "", "paris"), "")
        .decisions()
        .join();
  }

  @Test
  void aReservationEndsWithItsOwnStatusAndALaterReport() {
    try (Desk desk = new Desk(data)) {
      desk.report(1);
      desk.schedule("a", 3);
      desk.schedule("b", 2);
      assertThat(desk.report(4)).as("the rise may be anyone's").isEqualTo(9);
      assertThat(desk.schedule("c", 2)).isEqualTo(Status.PENDING);
      desk.delete("c");
      desk.apply(ready("b", 2));
      assertThat(used(desk)).as("the report is older than the status").isEqualTo(9);
    }
    try (Desk desk = new Desk(data)) {
      assertThat(used(desk)).isEqualTo(9);
      assertThat(desk.report(6)).isEqualTo(9);
      desk.apply(ready("a", 3));
      assertThat(desk.report(0)).as("no use, so it cannot include them").isEqualTo(3);
      assertThat(desk.report(6)).isEqualTo(6);
      assertThat(desk.loop.state().reserved("paris")).isEqualTo(Resources.NONE);
    }
    try (Desk desk = new Desk(data)) {
      assertThat(used(desk)).isEqualTo(6);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          health: Healthy | true
          health: Unknown, status: {active: 2, succeeded: 1} | true
          health: Unknown | false
          health: Healthy, status: {active: 1} | false
          health: Unhealthy, status: {replicas: 3} | false
          health: Healthy, status: {readyReplicas: 2} | false
          health: Healthy, status: {readyReplicas: 3, updatedReplicas: 1} | false
          health: Healthy, status: {readyReplicas: 3, generation: 2, observedGeneration: 1} | false
          """)
  void onlyAStatusOfTheWholeCopyCounts(String status, boolean runs) {
    try (Desk desk = new Desk(data)) {
      desk.report(0);
      desk.schedule("a", 3);
      desk.apply(reporting("a", 3, status));
      assertThat(desk.report(3)).isEqualTo(runs ? 3 : 6);
    }
  }

  @Test
  void afterAQuickRescaleTheStatusCountsOnceItIsSentAgain() {
    try (Desk desk = new Desk(data)) {
      desk.report(0);
      desk.schedule("a", 5);
      desk.apply(ready("a", 5));
      desk.report(5);
      desk.schedule("a", 2);
      desk.schedule("a", 5);
      assertThat(desk.report(5)).isEqualTo(8);
      desk.apply(ready("a", 5));
      assertThat(desk.report(5)).isEqualTo(5);
    }
  }

  @Test
  void aRiseCountsOnceItIsOverdueAndForOneReservationOnly() {
    try (Desk desk = new Desk(data)) {
      desk.report(1);
      desk.schedule("a", 3);
      desk.schedule("b", 3);
      assertThat(desk.report(4)).isEqualTo(10);
      desk.passMinutes(6);
      assertThat(used(desk)).isEqualTo(7);
    }
    try (Desk desk = new Desk(data)) {
      desk.passMinutes(12);
      assertThat(used(desk)).isEqualTo(7);
    }
  }

  @ParameterizedTest
  @CsvSource({"0, false", "0, true", "-1, false", "-1, true"})
  void aReservationOutlivesItsCluster(int firstUse, boolean restart) {
    Desk desk = new Desk(data);
    try {
      desk.report(firstUse);
      desk.schedule("a", 7);
      deleteCluster(desk);
      desk.schedule("a", 7);
      if (restart) {
        desk.close();
        desk = new Desk(data);
      }
      desk.report(-1);
      desk.schedule("a", 7);
      assertThat(desk.report(0)).isEqualTo(7);
      assertThat(desk.schedule("b", 4)).isEqualTo(Status.PENDING);
    } finally {
      desk.close();
    }
  }

  @Test
  void aReservationOfTheFirstSchemaIsKept() throws SQLException {
    try (Desk desk = new Desk(data)) {
      desk.report(0);
      desk.schedule("a", 4);
    }
    Path old = data.resolve("old");
    assertThat(old.toFile().mkdir()).isTrue();
    Database.open(old, Schema.STEPS.subList(0, 1)).close();
    try (Connection file =
            DriverManager.getConnection("jdbc:sqlite:" + old.resolve(Database.FILE));
        Statement sql = file.createStatement()) {
      sql.execute("ATTACH '" + data.resolve(Database.FILE) + "' AS later");
      sql.execute(
          "INSERT INTO objects SELECT kind, api_group, namespace, name, version, json FROM later.objects");
      sql.execute("UPDATE main.counter SET version = 9");
      sql.execute(
          "INSERT INTO main.reservations VALUES ('ns', 'a', 'paris', 'cpu=3&pods=3', 4, 'cpu=1&pods=1', '2026-01-01T00:00:00Z')");
    }
    try (Desk desk = new Desk(old)) {
      assertThat(used(desk)).isEqualTo(3);
      desk.apply(ready("a", 4));
      assertThat(desk.report(4)).isEqualTo(4);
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
      desk.schedule("a", 4);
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
