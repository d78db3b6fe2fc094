package dev.berth.adapters.store;

import static dev.berth.adapters.store.Desk.binding;
import static dev.berth.adapters.store.Desk.cluster;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.adapters.input.Source;
import dev.berth.adapters.loop.Observer;
import dev.berth.adapters.loop.Store;
import dev.berth.adapters.loop.StoreException;
import dev.berth.adapters.rules.RuleLoader;
import dev.berth.engine.model.Share;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import dev.berth.engine.rules.RuleBook;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoopTest {
  private static final RuleBook RULES = RuleLoader.load(List.of(), List.of());

  @TempDir Path data;

  /** Runs the action once, between the planning and the commit of the next batch that writes. */
  private final BlockingQueue<Runnable> beforeCommit = new LinkedBlockingQueue<>();

  private Desk interrupted() {
    return new Desk(
        data,
        RULES,
        100,
        store ->
            commit -> {
              if (!commit.writes().isEmpty() && !beforeCommit.isEmpty()) {
                beforeCommit.remove().run();
              }
              return store.commit(commit);
            });
  }

  @Test
  void requestsThatArriveDuringABatchAreTheNextBatch() {
    try (Desk desk = interrupted()) {
      desk.apply(cluster(5, -1));
      List<Applied> meanwhile = new ArrayList<>();
      beforeCommit.add(
          () ->
              Stream.of(binding("large", 4, "1"), binding("b", 2, "1"), binding("c", 2, "1"))
                  .map(desk::send)
                  .forEach(meanwhile::add));
      desk.schedule("first", 1);
      assertThat(meanwhile.stream().map(each -> each.decisions().join().get(0).status()))
          .as("one at a time, the large one would have taken the room of two")
          .containsExactly(Status.PENDING, Status.PLACED, Status.PLACED);
    }
  }

  @Test
  void afterARestartFreshWorkGoesBeforeTheReviewOfSettledBindings() {
    try (Desk desk = new Desk(data)) {
      desk.apply(
          cluster(1000, -1)
              + IntStream.range(0, 350)
                  .mapToObj(i -> binding("old-" + i, 1, "1"))
                  .collect(Collectors.joining()));
    }
    List<Integer> batches = new CopyOnWriteArrayList<>();
    Function<ObjectStore, Store> sendingDuringTheFirstBatch =
        store ->
            commit -> {
              if (batches.isEmpty() && !commit.plan().isEmpty()) {
                Source fresh =
                    Source.of(
                        "fresh",
                        new ByteArrayInputStream(
                            binding("fresh", 1, "1").getBytes(StandardCharsets.UTF_8)));
                store.apply(store.parse(List.of(fresh)).objects(), false, any -> {});
              }
              if (!commit.plan().isEmpty()) {
                batches.add(commit.plan().size());
              }
              return store.commit(commit);
            };
    try (Desk desk = new Desk(data, RULES, 100, sendingDuringTheFirstBatch)) {
      desk.settled("old-0");
      assertThat(desk.settled("fresh").running()).isTrue();
      assertThat(batches).startsWith(100, 1, 100, 100);
    }
  }

  @Test
  void aBindingThatChangesWhileItIsPlannedIsPlannedAgain() {
    try (Desk desk = interrupted()) {
      desk.apply(cluster(5, -1));
      beforeCommit.add(() -> desk.send(binding("a", 3, "1")));
      assertThat(desk.apply(binding("a", 1, "1")).get(0).clusters())
          .containsExactly(new Share("paris", 3));
      assertThat(desk.store.history(HistoryFilter.ALL, Long.MAX_VALUE, 9)).hasSize(1);
    }
  }

  @Test
  void roomThatAConflictingShrinkWouldHaveFreedIsNotGivenAway() {
    try (Desk desk = interrupted()) {
      desk.apply(cluster(4, -1) + binding("a", 4, "1"));
      beforeCommit.add(() -> desk.send(binding("a", 4, "1")));
      assertThat(desk.apply(binding("a", 1, "1") + binding("b", 3, "1")))
          .extracting(Decision::status)
          .containsExactly(Status.KEPT, Status.PENDING);
    }
  }

  @Test
  void waitingWorkIsTriedAgainWhenAQuotaOrAClusterChanges() {
    String quota =
        "---\n{apiVersion: policy.karmada.io/v1alpha1, kind: FederatedResourceQuota, metadata: {namespace: ns, name: q}, spec: {overall: {cpu: %d}}}\n";
    try (Desk desk = new Desk(data)) {
      desk.apply(cluster(4, -1) + quota.formatted(3) + binding("a", 2, "1"));
      assertThat(desk.apply(binding("b", 2, "1")).get(0).rule()).isEqualTo("namespace-quota");
      desk.apply(quota.formatted(9));
      assertThat(desk.settled("b").running()).isTrue();
      assertThat(desk.schedule("c", 2)).isEqualTo(Status.PENDING);
      desk.apply(cluster(6, -1));
      assertThat(desk.settled("c").running()).isTrue();
    }
  }

  @Test
  void workLeavesAClusterThatIsBeingDeletedBeforeTheReportIsAnswered() {
    try (Desk desk = new Desk(data)) {
      desk.apply(cluster(4, -1) + binding("a", 2, "1"));
      desk.apply(
          cluster(4, -1).replace("paris", "rome")
              + cluster(4, -1)
                  .replace("paris", "paris, deletionTimestamp: \"2026-01-01T00:00:00Z\""));
      assertThat(desk.loop.state().bindings().firstEntry().getValue().workload().clusters())
          .containsExactly(new Share("rome", 2));
    }
  }

  @ParameterizedTest
  @CsvSource({"1, false", "6, true"})
  void smallBindingsCannotStarveALargeOneThatHasWaitedLong(int minutes, boolean placed) {
    try (Desk desk = new Desk(data)) {
      desk.apply(cluster(4, -1));
      IntStream.range(0, 4).forEach(i -> desk.schedule("small" + i, 1));
      assertThat(desk.schedule("never-fits", 5)).isEqualTo(Status.PENDING);
      assertThat(desk.schedule("large", 3)).isEqualTo(Status.PENDING);
      desk.passMinutes(minutes);
      for (int i = 0; i < 4; i++) {
        desk.delete("small" + i);
        desk.schedule("next" + i, 1);
      }
      assertThat(desk.settled("large").running()).isEqualTo(placed);
      assertThat(desk.settled("next0").running()).as("the rest is given out").isTrue();
    }
  }

  @Test
  void aRuleThatFailsOnOneBindingHoldsUpNoOther(@TempDir Path rules) throws IOException {
    Files.writeString(
        rules.resolve("picky.drl"),
        """
        rule "picky"
        when
            $workload : Workload(name == "odd")
        then
            verdicts.prioritize($workload, Integer.parseInt($workload.labelOrUnset("rank")), "its rank");
        end
        """);
    try (Desk desk =
        new Desk(data, RuleLoader.load(List.of(rules), List.of()), 100, store -> store)) {
      List<Decision> decisions =
          desk.apply(
              cluster(9, -1)
                  + binding("a", 1, "1")
                  + binding("odd", 1, "1")
                  + binding("z", 1, "1"));
      assertThat(decisions)
          .extracting(each -> each.status() + each.rule())
          .containsExactly("PLACED", "PENDINGpicky", "PLACED");
      desk.loop.use(RULES).join();
      assertThat(desk.settled("odd").running()).isTrue();
    }
  }

  @Test
  void aFailedBatchIsTriedAgainWithNoFurtherRequest() {
    try (Desk desk = interrupted()) {
      desk.apply(cluster(5, -1));
      CompletableFuture<List<Decision>> committed = new CompletableFuture<>();
      desk.loop.observe(
          new Observer() {
            @Override
            public void committed(List<Decision> news, int batch, Duration plan, Duration write) {
              committed.complete(news);
            }
          });
      Runnable full =
          () -> {
            throw new StoreException("the disk is full", null);
          };
      beforeCommit.addAll(List.of(full, full));

      assertThatThrownBy(() -> desk.schedule("a", 1)).hasCauseInstanceOf(StoreException.class);

      assertThat(committed.orTimeout(2, TimeUnit.MINUTES).join())
          .extracting(Decision::status)
          .containsExactly(Status.PLACED);
    }
  }

  @Test
  void aLoopThatDiesSaysWhyAndLeavesNobodyWaiting() {
    try (Desk desk = interrupted()) {
      Error fatal = new OutOfMemoryError("on purpose");
      List<CompletableFuture<?>> calls = new CopyOnWriteArrayList<>();
      beforeCommit.add(
          () -> {
            calls.add(
                desk.loop.commitReviewed(
                    (fleet, rules) -> {
                      throw fatal;
                    }));
            calls.add(desk.loop.fleet());
          });
      desk.apply(cluster(5, -1) + binding("a", 1, "1"));

      assertThat(desk.loop.termination().join()).isSameAs(fatal);
      calls.add(desk.loop.fleet());
      for (CompletableFuture<?> call : calls) {
        assertThatThrownBy(call::join).hasCauseInstanceOf(StoreException.class);
      }
    }
  }

  @Test
  void closingFinishesWhatWasSubmitted() {
    Applied last;
    try (Desk desk = new Desk(data)) {
      last = desk.send(cluster(4, -1) + binding("a", 1, "1"));
    }
    assertThat(last.decisions().getNow(List.of()))
        .extracting(Decision::status)
        .containsExactly(Status.PLACED);
  }
}
