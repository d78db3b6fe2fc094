package dev.berth.api.app;

import dev.berth.adapters.failover.SituationReader;
import dev.berth.adapters.input.Snapshot;
import dev.berth.engine.failover.Failover;
import dev.berth.engine.failover.FailoverPlan;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rules.RuleBook;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds who is evicted by taints or ill health, and where they go.
 *
 * @param unhealthySince when the copies that report Unhealthy turned so; null for now
 */
public record FailoverRequest(Instant now, @Nullable Instant unhealthySince) {
  public FailoverRequest {
    FleetChecks.refuseIf(
        unhealthySince != null && unhealthySince.isAfter(now),
        "--unhealthy-since is later than now, " + now);
  }

  /** Plans the evictions that are due. */
  public FailoverPlan run(Snapshot snapshot, RuleBook rules, PlanOptions options) {
    Fleet fleet = FleetChecks.requireCluster(snapshot.fleet());
    SituationReader.ParsedSituation read =
        SituationReader.read(snapshot, now, Objects.requireNonNullElse(unhealthySince, now));
    return Failover.plan(fleet, rules, read.situation(), options)
        .warning(read.warnings())
        .warning(snapshot.warnings());
  }
}
