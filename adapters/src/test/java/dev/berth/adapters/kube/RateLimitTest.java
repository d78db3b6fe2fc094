package dev.berth.adapters.kube;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RateLimitTest {
  private static List<Long> waitsInMillis(RateLimit limit, Duration idle) {
    long now = System.nanoTime() + idle.toNanos();
    return LongStream.range(0, 5).map(at -> limit.reserve(now) / 1_000_000).boxed().toList();
  }

  @Test
  void anIdleHourSavesUpOnlyTheBurst() {
    assertThat(waitsInMillis(new RateLimit(10, 3), Duration.ofHours(1)))
        .containsExactly(0L, 0L, 0L, 100L, 200L);
  }

  @Test
  void withNoRateOnlyTheServerCanMakeItWait() {
    RateLimit none = new RateLimit(-1, 0);
    assertThat(waitsInMillis(none, Duration.ZERO)).containsOnly(0L);

    none.holdOff(Duration.ofHours(2));
    assertThat(waitsInMillis(none, Duration.ofHours(1))).allMatch(each -> each > 3_000_000);
  }
}
