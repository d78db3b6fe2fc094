package dev.berth.engine.rebalance;

import dev.berth.engine.model.Workload;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * For how long after a binding has moved the goals that only improve leave it alone.
 *
 * @param now the time to judge by; null for the present
 */
public record Cooldown(Duration length, @Nullable Instant now) {
  public static final Cooldown DEFAULT = new Cooldown(Duration.ofHours(1), null);
  public static final Cooldown NONE = new Cooldown(Duration.ZERO, null);

  /** Tells which workloads moved recently. A time after now is recent too, since clocks differ. */
  Predicate<Workload> recent() {
    Instant since = (now == null ? Instant.now() : now).minus(length);
    return workload -> {
      Instant moved = workload.lastMoved();
      return !length.isZero() && workload.running() && moved != null && moved.isAfter(since);
    };
  }
}
