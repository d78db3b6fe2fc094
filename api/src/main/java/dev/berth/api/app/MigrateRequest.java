package dev.berth.api.app;

import dev.berth.adapters.input.PolicyPatch;
import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.report.Text;
import dev.berth.engine.migration.Migration;
import dev.berth.engine.migration.Migrator;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rebalance.Operation;
import dev.berth.engine.rules.RuleBook;
import java.util.ArrayList;
import java.util.List;

/** Shifts replicas from one cluster to another, by a percentage in each wave. */
public record MigrateRequest(String from, String to, double stepPercent) {
  public static final double DEFAULT_STEP_PERCENT = 10;

  /** A migration with all its warnings, and the policy patches of each stage. */
  public record PatchedMigration(
      Operation operation, List<Migration.Milestone> stages, List<List<PolicyPatch>> patches) {
    /** One patch for each policy, since every stage patches the same ones. */
    public List<PolicyPatch> policies() {
      return patches.isEmpty() ? List.of() : patches.get(0);
    }
  }

  /** Plans the waves, and the patches that bring them about. */
  public PatchedMigration run(Snapshot snapshot, RuleBook rules, PlanOptions options) {
    Fleet fleet = FleetChecks.requireCluster(snapshot.fleet());
    Migration migration = Migrator.migrate(fleet, rules::evaluate, from, to, stepPercent, options);
    List<List<PolicyPatch>> patches =
        migration.stages().stream().map(stage -> PolicyPatch.of(stage, snapshot)).toList();
    List<String> warnings = new ArrayList<>(snapshot.warnings());
    long orphans =
        patches.stream().limit(1).flatMap(List::stream).filter(PolicyPatch::orphan).count();
    if (orphans > 0) {
      warnings.add(
          "no policy is known for "
              + Text.count(orphans, "binding")
              + ", so the patches name the bindings themselves");
    }
    return new PatchedMigration(
        migration.operation().warning(warnings), migration.stages(), patches);
  }
}
