package dev.berth.api.cli;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --now} option. */
final class NowOption {
  @Option(
      names = "--now",
      paramLabel = "TIME",
      converter = Timestamps.class,
      description = "The time to judge by, such as 2026-03-01T09:30:00Z. Default: the present.")
  private @Nullable Instant now;

  @Nullable Instant given() {
    return now;
  }

  Instant orPresent() {
    return now == null ? Instant.now() : now;
  }
}
