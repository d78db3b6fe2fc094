package dev.berth.adapters.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.adapters.store.EndedJob.JobOutcome;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the store keeps of jobs and requests, on a clock that moves when told. */
class JobHistoryTest {
  private static final IdempotencyKey KEY = new IdempotencyKey("ci", "k", "digest");

  @TempDir Path data;

  private static List<EndedJob> ended(Desk desk) {
    return desk.store.endedJobs(HistoryFilter.ALL, Long.MAX_VALUE, 9);
  }

  @Test
  void aJobThatWaitedKeepsItsTimesAcrossARestartAndEndsOnceByItsStatus() {
    String job =
        Desk.binding("b", 8, "1").replace("apps/v1, kind: Deployment", "batch/v1, kind: Job");
    try (Desk desk = new Desk(data)) {
      desk.apply(Desk.cluster(10, -1));
      desk.schedule("a", 8);
      desk.passMinutes(1);
      desk.apply(job);
      desk.passMinutes(2);
      desk.delete("a");
      assertThat(desk.settled("b").running()).isTrue();
    }
    try (Desk desk = new Desk(data)) {
      desk.passMinutes(10);
      String done =
          job
              + "status: {aggregatedStatus: [{clusterName: paris, status: {conditions: [{type: Complete, status: 'True'}]}}]}";
      desk.apply(done);
      desk.passMinutes(5);
      desk.apply(done);
      desk.delete("b");
      assertThat(ended(desk))
          .map(each -> List.of(each.name(), each.outcome()))
          .containsExactly(List.of("b", JobOutcome.FINISHED), List.of("a", JobOutcome.CANCELLED));
      EndedJob b = ended(desk).get(0);
      assertThat(Stream.of(b.submitted(), b.started(), b.ended()).map(Instant::toString))
          .containsExactly("2026-01-01T00:01:00Z", "2026-01-01T00:03:00Z", "2026-01-01T00:10:00Z");
    }
  }

  @Test
  void aRequestThatWasNeverAnsweredIsNotMadeAgainUntilItsKeyExpires() {
    try (Desk desk = new Desk(data)) {
      desk.apply(Desk.cluster(10, -1));
      submit(desk).applied().decisions().join();
    }
    try (Desk desk = new Desk(data)) {
      Written.Unanswered retry = submit(desk);
      assertThat(retry.earlier()).isTrue();
      assertThat(retry.applied().objects())
          .map(Applied.Outcome::result)
          .containsExactly(Applied.Result.CREATED);
      assertThat(retry.applied().decisions().join())
          .map(Decision::status)
          .containsExactly(Status.KEPT);
      desk.delete("a");
      desk.passMinutes(24 * 60 - 1);
      assertThatThrownBy(() -> submit(desk)).hasMessageContaining("has since been deleted");
      desk.passMinutes(1);
      assertThat(submit(desk).earlier()).isFalse();
    }
  }

  private static Written.Unanswered submit(Desk desk) {
    return (Written.Unanswered)
        desk.store.write("ci", KEY, () -> desk.send(Desk.binding("a", 2, "1")));
  }

  @Test
  void aSearchFindsItsFewRowsAmongThousands() {
    try (Desk desk = new Desk(data)) {
      desk.apply(Desk.cluster(10, -1));
      desk.schedule("a", 1);
      desk.store.database.transact(
          false,
          desk.store.objects().size() + 9,
          () ->
              desk.store.database.update(
                  "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2500)"
                      + " INSERT INTO history SELECT NULL, time, namespace, iif(i % 500 = 0, 'a', 'other'), rules, placement, caller FROM history, n"));
      HistoryFilter a = HistoryFilter.of(new WorkloadId("ns", "a"));
      assertThat(desk.store.history(a, Long.MAX_VALUE, 9))
          .map(PastDecision::sequence)
          .containsExactly(2501L, 2001L, 1501L, 1001L, 501L, 1L);
      assertThat(desk.store.history(a, 1501, 2))
          .map(PastDecision::sequence)
          .containsExactly(1001L, 501L);
    }
  }
}
