package dev.berth.engine.migration;

import static dev.berth.engine.kit.Fleets.dynamic;
import static dev.berth.engine.kit.Fleets.fleet;
import static dev.berth.engine.kit.Fleets.workload;
import static dev.berth.engine.rebalance.Runs.cluster;
import static dev.berth.engine.rebalance.Runs.on;
import static dev.berth.engine.rebalance.Runs.staying;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.kit.RunningFleets;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rules.RuleBook;
import java.util.List;
import org.junit.jupiter.api.Test;

class MigrationStepTest {
  @Test
  void aCopyThatMayNotGrowNamesItsRule() {
    Fleet fleet =
        fleet(
            cluster("new", 30),
            cluster("old", 30),
            on("new:1 old:4", workload("etl", 5, "cpu=1", dynamic()))
                .type(RunningFleets.JOB)
                .reports(List.of(RunningFleets.completed("new"))),
            on("new:2 old:1", workload("web", 3, "cpu=1", dynamic()))
                .dispatchSuspendedOn(List.of("new")));

    assertThat(
            staying(
                Migrator.migrate(
                        fleet,
                        RuleBook.builtIn()::evaluate,
                        "old",
                        "new",
                        50,
                        PlanOptions.defaults())
                    .operation()))
        .containsExactly("etl (finished-share-stays)", "web (undispatched-copy-stays)");
  }
}
