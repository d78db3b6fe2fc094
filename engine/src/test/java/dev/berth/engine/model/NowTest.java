package dev.berth.engine.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.entry;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NowTest {
  private static final Instant NOON = Instant.parse("2026-07-01T12:00:00Z");

  // In 2026 Paris skips 02:00-03:00 on 29 March, and repeats it on 25 October. Both are Sundays.
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          open at its first instant      | Sat 22:00-02:00                   | 2026-07-04T22:00 | true  | 2026-07-05T02:00
          open past midnight             | Sat 22:00-02:00                   | 2026-07-05T01:59 | true  | 2026-07-05T02:00
          closed at its last instant     | Sat 22:00-02:00                   | 2026-07-05T02:00 | false | 2026-07-11T22:00
          the day is the one it opens on | Sat 22:00-02:00                   | 2026-07-04T01:00 | false | 2026-07-04T22:00
          days wrap round the week       | friday - Mon                      | 2026-07-06T23:00 | true  | 2026-07-07T00:00
          a list of days                 | Tue, Thu 9:00-24:00 UTC           | 2026-07-01T12:00 | false | 2026-07-02T09:00
          the day is the zone's          | Mon Asia/Tokyo                    | 2026-07-05T15:00 | true  | 2026-07-06T15:00
          summer time                    | 09:00-17:00 Europe/Paris          | 2026-07-01T06:00 | false | 2026-07-01T07:00
          winter time                    | 09:00-17:00 Europe/Paris          | 2026-12-01T06:00 | false | 2026-12-01T08:00
          a short night                  | Sat 22:00-06:00 Europe/Paris      | 2026-03-28T21:00 | true  | 2026-03-29T04:00
          a skipped start is at the jump | Sun 02:30-04:00 Europe/Paris      | 2026-03-29T00:00 | false | 2026-03-29T01:00
          a skipped window waits a week  | Sun 02:00-03:00 Europe/Paris      | 2026-03-22T02:00 | false | 2026-04-05T00:00
          a repeated hour counts twice   | Sun 02:00-02:30 Europe/Paris      | 2026-10-25T00:00 | true  | 2026-10-25T01:30
          a zone with a dash             | 01:00-02:00 America/Port-au-Prince | 2026-07-01T05:30 | true | 2026-07-01T06:00
          """)
  void aWindowFollowsTheWallClock(String row, String window, String at, boolean open, String next) {
    Now now = new Now(Instant.parse(at + ":00Z"));

    assertThat(now.isDuring(window)).isEqualTo(open);
    assertThat(now.nextChange()).contains(Instant.parse(next + ":00Z"));
  }

  @Property(tries = 100, seed = "18")
  void anAnswerHoldsUntilTheChangeThatItAnnounces(
      @ForAll @IntRange(max = 47) int from,
      @ForAll @IntRange(min = 1, max = 47) int halfHours,
      @ForAll boolean spring) {
    int until = (from + halfHours) % 48;
    String window =
        "Sat,Sun %d:%d0-%d:%d0 Europe/Paris"
            .formatted(from / 2, from % 2 * 3, until / 2, until % 2 * 3);
    Instant start = Instant.parse(spring ? "2026-03-28T00:00:00Z" : "2026-10-24T00:00:00Z");
    for (int step = 0; step < 96; step++) {
      Now now = new Now(start.plus(Duration.ofMinutes(30L * step)));
      Instant later = start.plus(Duration.ofMinutes(30L * step + 30));
      if (now.isDuring(window) != new Now(later).isDuring(window)) {
        assertThat(now.nextChange()).as(window + " at " + now).contains(later);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "UTC",
        "Sat 25:00-26:00",
        "Sat 10:00-10:00",
        "Satruday",
        "Sat 10-12",
        "Sat Sun",
        "Mon-Wed-Fri",
        "10:00-12:00 Europe/Pariss",
        "10:00-12:00 PST"
      })
  void aMalformedWindowIsRefused(String window) {
    assertThatIllegalArgumentException().isThrownBy(() -> new Now(NOON).isDuring(window));
  }

  @ParameterizedTest
  @CsvSource({
    "2027-01-01T00:00:00Z",
    "2027-01-01T01:00:00+01:00",
    "2027-01-01",
    "2027-01-01 01:00 Europe/Paris"
  })
  void aTimeIsReachedAtItsVeryInstant(String written) {
    Instant newYear = Instant.parse("2027-01-01T00:00:00Z");
    Now before = new Now(newYear.minusNanos(1));
    Now then = new Now(newYear);

    assertThat(before.isBefore(written)).isTrue();
    assertThat(before.nextChange()).contains(newYear);
    assertThat(then.isBefore(written)).isFalse();
    assertThat(then.nextChange()).isEmpty();
  }

  @Test
  void aTimeThatIsAmbiguousOrOutOfOrderIsRefused() {
    Now now = new Now(NOON);

    assertThatIllegalArgumentException().isThrownBy(() -> now.isBefore("01/02/2027"));
    assertThatIllegalArgumentException().isThrownBy(() -> now.isBefore("2027-02-30"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> now.isBetween("2027-01-04", "2026-12-18"));
  }

  @Test
  void anAgeChangesOnlyForItsOwnWorkload() {
    Workload waiting =
        Workload.builder(new WorkloadId("ml", "etl"), new ResourceType("batch/v1", "Job"))
            .created(NOON.minusSeconds(90 * 60 + 20))
            .build();
    Workload running =
        waiting.toBuilder()
            .clusters(List.of(new Share("paris", 1)))
            .lastMoved(NOON.minusSeconds(600))
            .build();
    Now now = new Now(NOON);

    assertThat(now.hasWaited(waiting, "1h30m")).isTrue();
    assertThat(now.hasWaited(running, "1s")).isFalse();
    assertThat(now.hasRun(waiting, "1s")).isFalse();
    assertThat(now.hasRun(running, "1d")).isFalse();
    assertThat(now.nextChangeByWorkload())
        .containsExactly(entry(waiting.id(), NOON.plusSeconds(86_400 - 600)));
    assertThat(now.minutesRun(running)).isEqualTo(10);
    assertThat(now.minutesWaited(waiting)).isEqualTo(90);
    assertThat(now.nextChangeByWorkload())
        .containsExactly(entry(waiting.id(), NOON.plusSeconds(40)));
    assertThat(now.nextChange()).isEmpty();
  }
}
