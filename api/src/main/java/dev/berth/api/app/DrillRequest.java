package dev.berth.api.app;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.berth.adapters.input.Snapshot;
import dev.berth.engine.failover.Drill;
import dev.berth.engine.failover.DrillReport;
import dev.berth.engine.failover.Loss;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rules.RuleBook;
import java.util.List;

/** Rehearses losses. */
public record DrillRequest(
    @JsonPropertyDescription(
            "Clusters or domains, each a loss by itself. None is each cluster in turn.")
        List<String> lose,
    @JsonPropertyDescription(
            "Whether to look for quotas under which it survives. A job does if unset.")
        boolean quotas) {
  /** Drills what was read, and passes on its warnings. */
  public DrillReport run(Snapshot snapshot, RuleBook rules, PlanOptions options) {
    return run(snapshot.fleet(), rules, options).warning(snapshot.warnings());
  }

  /** A lost cluster displaces other schedulers' work too, so all of it counts. */
  public DrillReport run(Fleet fleet, RuleBook rules, PlanOptions options) {
    FleetChecks.requireCluster(fleet);
    Fleet whole =
        Fleet.of(
            fleet.clusters(),
            fleet.workloads().stream()
                .map(
                    each ->
                        each.offLimits().isEmpty() ? each : each.toBuilder().offLimits("").build())
                .toList(),
            fleet.quotas());
    return Drill.run(whole, rules, Loss.parse(lose, whole), quotas, options);
  }
}
