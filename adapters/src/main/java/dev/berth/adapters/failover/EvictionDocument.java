package dev.berth.adapters.failover;

import dev.berth.adapters.report.OmitEmpty;
import dev.berth.engine.failover.Eviction;
import dev.berth.engine.model.PurgeMode;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Why and when a workload has to leave a cluster. */
record EvictionDocument(
    String cluster,
    Eviction.Cause cause,
    PurgeMode purgeMode,
    String reason,
    @OmitEmpty String rule,
    @Nullable Instant due) {
  static EvictionDocument of(Eviction eviction) {
    return new EvictionDocument(
        eviction.cluster(),
        eviction.cause(),
        eviction.handling().purgeMode(),
        eviction.reason(),
        eviction.rule(),
        eviction.due());
  }
}
