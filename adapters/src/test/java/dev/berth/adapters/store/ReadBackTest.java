package dev.berth.adapters.store;

import static dev.berth.adapters.store.Desk.binding;
import static dev.berth.adapters.store.Desk.cluster;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.loop.StoreException;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Status;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a store has accepted, it gives back: after a restart, an upgrade, or damage to a part. */
class ReadBackTest {
  private static final String LOG = Database.FILE + "-wal";

  @TempDir Path data;

  @Test
  void aStoreOfTheFirstReleaseOpensWhole() throws IOException, SQLException {
    try (InputStream dump =
        Objects.requireNonNull(getClass().getResourceAsStream("schema-1.sql"))) {
      execute(new String(dump.readAllBytes(), UTF_8));
    }
    try (Desk desk = new Desk(data)) {
      assertThat(desk.store.database.<Integer>query(row -> row.getInt(1), "PRAGMA user_version"))
          .containsExactly(Schema.STEPS.size());
      assertThat(desk.store.damaged()).isEmpty();
      assertThat(desk.store.objects()).hasSize(13);
      assertThat(desk.store.history(HistoryFilter.ALL, 7, 99)).hasSize(6);
      assertThat(desk.settled("web-deployment").running()).isTrue();
      assertThat(desk.settled("huge").running()).isFalse();
      assertThat(desk.loop.state().reserved("Lyon_1").amount("cpu")).isEqualTo(15);
      assertThat(configMap(desk, "big", "text").at("data.a").text().length()).isEqualTo(20_000_001);
      assertThat(configMap(desk, "big", "key").at("data").key("k".repeat(50_001)).text())
          .isEqualTo("v");
      assertThat(stored(desk, new ObjectKey("Job", "batch", "ns", "report")).unnamed()).isFalse();

      desk.apply(cluster(20, 0).replace("paris", "Lyon_1"));
      assertThat(desk.schedule("next", 6)).isEqualTo(Status.PENDING);
      desk.delete("half?");
      desk.delete("n".repeat(5000));
      desk.store.delete(ObjectKey.of(new WorkloadId("-", "dash")), "").decisions().join();
      assertThat(desk.settled("next").running()).isTrue();
    }
    try (Desk desk = new Desk(data)) {
      assertThat(desk.store.objects()).hasSize(11);
      assertThat(desk.loop.state().reserved("Lyon_1").amount("cpu")).isEqualTo(12);
    }
  }

  @Test
  void keysAndNumbersComeBackAsTheyWereSent() {
    String key = "é".repeat(60_000);
    try (Desk desk = new Desk(data)) {
      desk.apply(
          """
          {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "c", "labels": {"v": 1.10}},
           "data": {"%s": "😀\\u0000", "large": 1E+999}}
          """
              .formatted(key));
    }
    try (Desk desk = new Desk(data)) {
      KubeObject object = configMap(desk, "default", "c");
      assertThat(object.at("metadata.labels.v").text()).isEqualTo("1.10");
      assertThat(object.at("data.large").text()).isEqualTo("1E+999");
      assertThat(object.node().get("data").get(key).asText()).isEqualTo("😀\0");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "x''",
        "x'ff00'",
        "substr(json, 1, 90)",
        "'[]'",
        "replace(json, '\"replicas\":1', '\"replicas\":\"some\"')"
      })
  void aDamagedRowStopsNothingAndCanBeDeletedOrSentAgain(String json) throws SQLException {
    try (Desk desk = new Desk(data)) {
      desk.apply(cluster(9, 0) + bindings(7));
    }
    execute("UPDATE objects SET json = " + json + " WHERE name IN ('w2', 'w5')");
    try (Desk desk = new Desk(data)) {
      assertThat(desk.store.damaged().keySet()).map(ObjectKey::name).containsExactly("w2", "w5");
      assertThat(desk.loop.state().bindings()).hasSize(5);

      desk.delete("w2");
      assertThat(desk.schedule("w5", 3)).isEqualTo(Status.PLACED);
      assertThat(desk.store.damaged()).isEmpty();
    }
    try (Desk desk = new Desk(data)) {
      assertThat(desk.store.damaged()).isEmpty();
      assertThat(desk.loop.state().reserved("paris").amount("cpu")).isEqualTo(8);
    }
  }

  @Test
  void aDamagedReservationOrDecisionHidesNoOther() throws SQLException {
    try (Desk desk = new Desk(data)) {
      desk.apply(cluster(9, 0) + bindings(3));
    }
    execute("UPDATE reservations SET amounts = 'x' WHERE name = 'w1'");
    execute("UPDATE history SET time = 'x' WHERE name = 'w1'");
    try (Desk desk = new Desk(data)) {
      assertThat(desk.store.history(HistoryFilter.ALL, Long.MAX_VALUE, 9)).hasSize(2);
      desk.delete("w1");
      assertThat(desk.loop.state().reserved("paris").amount("cpu")).isEqualTo(2);
    }
  }

  /** A length of -1 is no file at all. */
  @ParameterizedTest
  @ValueSource(ints = {-1, 0, 1, 4096, 30_000})
  void aMainFileThatIsCutShortBesideItsLogIsRefusedUntouched(int length, @TempDir Path killed)
      throws IOException {
    try (Desk desk = new Desk(data)) {
      desk.apply(cluster(200, 0) + bindings(100));
    }
    byte[] main =
        Arrays.copyOf(Files.readAllBytes(data.resolve(Database.FILE)), Math.max(0, length));
    byte[] log;
    try (Desk desk = new Desk(data)) {
      desk.schedule("late", 1);
      log = Files.readAllBytes(data.resolve(LOG));
    }
    Files.write(killed.resolve(LOG), log);
    if (length >= 0) {
      Files.write(killed.resolve(Database.FILE), main);
    }

    assertThatThrownBy(() -> ObjectStore.open(killed))
        .isInstanceOf(StoreException.class)
        .hasMessageContaining("restore a backup");
    assertThat(killed.toFile().list()).hasSize(length < 0 ? 1 : 2);
    assertThat(killed.resolve(LOG)).hasBinaryContent(log);
    if (length >= 0) {
      assertThat(killed.resolve(Database.FILE)).hasBinaryContent(main);
    }
  }

  @Test
  void onlyItsOwnerMayReadTheStore() throws IOException {
    assumeTrue(data.getFileSystem().supportedFileAttributeViews().contains("posix"));
    for (int start = 0; start < 2; start++) {
      try (Desk desk = new Desk(data)) {
        desk.schedule("w" + start, 1);
        for (String file : List.of(Database.FILE, LOG)) {
          assertThat(Files.getPosixFilePermissions(data.resolve(file)))
              .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        }
      }
      Files.setPosixFilePermissions(
          data.resolve(Database.FILE), PosixFilePermissions.fromString("rw-r--r--"));
    }
  }

  private static String bindings(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> binding("w" + i, 1, "1"))
        .collect(Collectors.joining());
  }

  private static KubeObject configMap(Desk desk, String namespace, String name) {
    return stored(desk, new ObjectKey("ConfigMap", "", namespace, name));
  }

  private static KubeObject stored(Desk desk, ObjectKey key) {
    return Objects.requireNonNull(desk.store.objects().get(key)).object();
  }

  private void execute(String script) throws SQLException {
    try (Connection connection =
            DriverManager.getConnection("jdbc:sqlite:" + data.resolve(Database.FILE));
        Statement sql = connection.createStatement()) {
      sql.executeUpdate(script);
    }
  }
}
