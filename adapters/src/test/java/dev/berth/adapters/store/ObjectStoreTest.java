package dev.berth.adapters.store;

import static dev.berth.adapters.store.Desk.binding;
import static dev.berth.adapters.store.Desk.cluster;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.adapters.loop.StoreException;
import dev.berth.adapters.rules.RuleLoader;
import dev.berth.engine.plan.Status;
import dev.berth.engine.rules.RuleBook;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ObjectStoreTest {
  private static final RuleBook RULES = RuleLoader.load(List.of(), List.of());

  @TempDir Path data;

  @Test
  void aSecondOwnerIsRefusedAndTheFirstGoesOn() {
    new Desk(data).close();
    try (Desk desk = new Desk(data)) {
      assertThatThrownBy(() -> ObjectStore.open(data))
          .isInstanceOf(StoreException.class)
          .hasMessageContaining("in use by another process");
      desk.apply(cluster(4, -1));
      assertThat(desk.schedule("a", 1)).isEqualTo(Status.PLACED);
    }
  }

  @Test
  void aNewerBerthMigratesTheStoreAndThisOneThenLeavesItAlone() throws IOException {
    try (Desk desk = new Desk(data)) {
      desk.apply(cluster(4, -1));
    }
    List<List<String>> newer = new ArrayList<>(Schema.STEPS);
    newer.add(List.of("ALTER TABLE objects ADD COLUMN note TEXT DEFAULT 'new'"));
    try (Database migrated = Database.open(data, newer)) {
      assertThat(
              migrated.<String>query(row -> row.getString(1), "SELECT name || note FROM objects"))
          .containsExactly("parisnew");
    }
    byte[] before = Files.readAllBytes(data.resolve(Database.FILE));
    assertThatThrownBy(() -> ObjectStore.open(data))
        .isInstanceOf(StoreException.class)
        .hasMessageContaining("has schema version " + newer.size());
    assertThat(data.resolve(Database.FILE)).hasBinaryContent(before);
  }

  @Test
  void aFileThatIsNoDatabaseIsLeftAlone() throws IOException {
    String notes = "some notes\n".repeat(500);
    Files.writeString(data.resolve(Database.FILE), notes);
    assertThatThrownBy(() -> ObjectStore.open(data))
        .isInstanceOf(StoreException.class)
        .hasMessageContaining("is no database");
    assertThat(data.resolve(Database.FILE)).hasContent(notes);
  }

  /** SQLite's own cap on pages gives the error that a full disk does. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFullDiskFailsTheRequestAndLosesNothing(boolean atTheDecision) {
    String many =
        IntStream.range(0, 100)
            .mapToObj(i -> binding("w" + i, 1, "1"))
            .collect(Collectors.joining());
    AtomicBoolean full = new AtomicBoolean();
    try (Desk desk =
        new Desk(
            data,
            RULES,
            1000,
            store ->
                commit -> {
                  if (full.getAndSet(false)) {
                    capPages(store, 1);
                  }
                  return store.commit(commit);
                })) {
      desk.apply(cluster(101, 0) + binding("a", 1, "1"));
      desk.settled("a");
      synchronized (desk.store) {
        full.set(atTheDecision);
        capPages(desk.store, atTheDecision ? 1_000_000 : 1);
      }
      assertThatThrownBy(() -> desk.apply(many)).hasMessageContaining("the disk is full");
      assertThat(desk.loop.state().reserved("paris").amount("cpu")).isEqualTo(1);
      capPages(desk.store, 1_000_000);
      assertThat(desk.apply(many)).hasSize(100).allMatch(each -> each.clusters().size() == 1);
    }
    try (Desk desk = new Desk(data)) {
      assertThat(desk.loop.state().reserved("paris").amount("cpu")).isEqualTo(101);
    }
  }

  private static void capPages(ObjectStore store, int pages) {
    synchronized (store) {
      try {
        store.database.pragma("max_page_count = " + pages);
      } catch (SQLException failed) {
        throw new IllegalStateException(failed);
      }
    }
  }

  @Test
  void theHistoryKeepsTheNewestDecisionsWithTheirRules() {
    try (Desk desk = new Desk(data, RULES, 3, store -> store)) {
      desk.apply(cluster(4, -1));
      IntStream.range(0, 5).forEach(i -> desk.schedule("w" + i, 1));
      List<PastDecision> history = desk.store.history(HistoryFilter.ALL, Long.MAX_VALUE, 9);
      assertThat(history)
          .extracting(each -> each.binding().name())
          .containsExactly("w4", "w3", "w2");
      assertThat(history.get(0).rules()).isEqualTo(RULES.hash());
      assertThat(history.get(0).placement()).contains("Pending", "cpu");
    }
  }

  @Test
  void aVersionIsNeverGivenOutTwice() {
    long deleted;
    try (Desk desk = new Desk(data)) {
      desk.schedule("a", 1);
      deleted = desk.store.export().get(0).version();
      desk.delete("a");
    }
    try (Desk desk = new Desk(data)) {
      desk.schedule("a", 1);
      assertThat(desk.store.export().get(0).version()).isGreaterThan(deleted);
    }
  }
}
