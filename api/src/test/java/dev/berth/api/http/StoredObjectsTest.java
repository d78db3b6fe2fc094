package dev.berth.api.http;

import static dev.berth.api.http.Manifests.binding;
import static dev.berth.api.http.Manifests.cluster;
import static dev.berth.api.http.TestServer.ok;
import static dev.berth.api.http.TestServer.problem;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.api.service.Tokens;
import java.io.IOException;
import java.net.InetAddress;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Names, sizes, damage and backups, as a client sees them. */
class StoredObjectsTest {
  private static final String POLICY =
      """
      ---
      apiVersion: policy.karmada.io/v1alpha1
      kind: ClusterPropagationPolicy
      metadata: {name: all}
      spec:
        resourceSelectors:
        - {apiVersion: apps/v1, kind: Deployment}
        - {apiVersion: rbac.authorization.k8s.io/v1, kind: Role}
        placement: {clusterAffinity: {clusterNames: [paris]}}
      """;

  @TempDir Path data;
  @TempDir Path other;

  @Test
  void eachRequestWithAGenerateNameIsNewWork() {
    String worker =
        """
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: {generateName: worker-}
        spec: {replicas: 4, template: {spec: {containers: [{name: a, resources: {requests: {cpu: 1}}}]}}}
        """;
    try (TestServer berth = new TestServer(data)) {
      ok(berth.post("/v1/objects", cluster("paris", 10, 0) + POLICY));

      List<JsonNode> answers =
          Stream.generate(() -> ok(berth.post("/v1/schedule", worker))).limit(3).toList();
      JsonNode two = ok(berth.post("/v1/objects", worker + worker)).get("objects");

      assertThat(answers)
          .map(each -> each.get("status").asText())
          .containsExactly("Placed", "Placed", "Pending");
      assertThat(two.findValuesAsText("name"))
          .hasSize(2)
          .allMatch(each -> each.matches("worker-\\w{5}"));
      JsonNode stored = ok(berth.get("/v1/objects?kind=Deployment"));
      assertThat(stored.findValues("metadata"))
          .map(each -> each.get("name").asText())
          .hasSize(5)
          .doesNotHaveDuplicates();
    }
  }

  @Test
  void aNameThatKubernetesRefusesIsNotStored() {
    try (TestServer berth = new TestServer(data)) {
      for (String body :
          List.of(
              binding("'-'", "a", 1, ""),
              binding("ns", "a".repeat(254), 1, ""),
              binding("ns", "\"a\\udfff\"", 1, ""),
              "{apiVersion: v1, kind: ConfigMap, metadata: {generateName: Run_}}")) {
        assertThat(problem(berth.post("/v1/objects", body), 400).findValuesAsText("field"))
            .anyMatch(each -> each.startsWith("metadata.name"));
      }
      assertThat(ok(berth.get("/v1/export")).get("items")).isEmpty();
    }
  }

  @Test
  void aRoleMayHaveAnyNameAndItsExportIsAccepted() {
    String name = "system:A&" + "b".repeat(5000);
    String role =
        "---\n{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: '%s'}}";
    try (TestServer berth = new TestServer(data);
        TestServer second = new TestServer(other)) {
      ok(berth.post("/v1/objects", POLICY + role.formatted(name)));

      assertThat(ok(second.post("/v1/objects", berth.get("/v1/export").body())).get("objects"))
          .hasSize(3);
      assertThat(
              ok(berth.delete("/v1/objects/Role/default/" + name.replace("&", "%26")))
                  .get("objects"))
          .hasSize(2);
    }
  }

  @Test
  void aliasesMayNotExpandABodyPastItsLimit() {
    String body =
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {a: &a %s, b: *a, c: *a}}";
    Settings small =
        new Settings(InetAddress.getLoopbackAddress(), 0, Tokens.NONE, null, 100_000, 9);
    try (TestServer berth = new TestServer(data, small, List.of())) {
      ok(berth.post("/v1/objects", body.formatted("x".repeat(30_000))));

      assertThat(
              problem(berth.post("/v1/objects", body.formatted("x".repeat(40_000))), 400)
                  .toString())
          .contains("100000 bytes", "aliases expanded");
    }
  }

  @Test
  void damageIsReportedAndAnyRowCanBeDeleted() throws IOException, SQLException {
    Path earlier = other.resolve("earlier.yaml");
    Files.writeString(
        earlier,
        cluster("paris", 9, 0)
            + POLICY
            + binding("'-'", "dash", 1, "")
            + binding("ns", "'..'", 1, ""));
    try (TestServer berth = new TestServer(data)) {
      TestServer.storeUnchecked(berth.service.store(), earlier);
    }
    try (Connection connection =
            DriverManager.getConnection("jdbc:sqlite:" + data.resolve("berth.db"));
        Statement sql = connection.createStatement()) {
      sql.executeUpdate("UPDATE objects SET json = '{' WHERE name IN ('all', 'paris', '..')");
    }
    try (TestServer berth = new TestServer(data)) {
      JsonNode damaged = ok(berth.get("/v1/status")).get("damaged");
      assertThat(damaged.findValuesAsText("name")).containsExactly("paris", "all", "..");
      assertThat(ok(berth.get("/health")).get("store").asText()).isEqualTo("damaged");
      assertThat(problem(berth.get("/v1/objects/Cluster/-/paris"), 409).toString())
          .contains("is damaged");

      ok(berth.delete("/v1/objects/ResourceBinding/-/dash"));
      ok(berth.delete("/v1/objects/Cluster/-/paris"));
      ok(berth.delete("/v1/objects/ClusterPropagationPolicy/-/all"));
      String last = "/v1/versions/" + damaged.get(2).get("resourceVersion").asText();
      ok(berth.delete(last));

      problem(berth.delete(last), 404);
      assertThat(ok(berth.get("/health")).has("store")).isFalse();
      assertThat(ok(berth.get("/v1/export")).get("items")).isEmpty();
    }
  }

  @Test
  void aBackupOfARunningServerHoldsItsReservationsAndHistory() {
    JsonNode history;
    try (TestServer berth = new TestServer(data)) {
      ok(berth.post("/v1/objects", cluster("paris", 10, 0) + binding("ns", "first", 7, "")));
      history = ok(berth.get("/v1/decisions"));

      HttpResponse<Path> backup =
          TestServer.CLIENT
              .sendAsync(
                  berth.to("/v1/backup").build(),
                  HttpResponse.BodyHandlers.ofFile(other.resolve("berth.db")))
              .join();

      assertThat(backup.statusCode()).isEqualTo(200);
      ok(berth.post("/v1/schedule", binding("ns", "later", 1, "")));
      assertThat(data.toFile().list()).containsExactlyInAnyOrder("berth.db", "berth.db-wal");
    }
    try (TestServer restored = new TestServer(other)) {
      assertThat(ok(restored.get("/v1/decisions"))).isEqualTo(history);
      problem(restored.get("/v1/bindings/ns/later"), 404);
      assertThat(
              ok(restored.post("/v1/schedule", binding("ns", "second", 4, "")))
                  .get("status")
                  .asText())
          .isEqualTo("Pending");
    }
  }
}
