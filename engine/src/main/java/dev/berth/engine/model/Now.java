package dev.berth.engine.model;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The time at which the rules are run. */
public record Now(Instant time) {
  /** Whether that many seconds have passed since a time. With no time, they start now. */
  public boolean hasPassed(@Nullable Instant since, long seconds) {
    return since == null ? seconds <= 0 : Duration.between(since, time).toSeconds() >= seconds;
  }
}
