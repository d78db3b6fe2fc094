package dev.berth.engine.search;

import static dev.berth.engine.kit.Fleets.cluster;
import static dev.berth.engine.kit.Fleets.oneCluster;
import static dev.berth.engine.kit.Fleets.workload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpareRoomTest {
  /** Three of two cores are placed, so the large one would run beside two of them. */
  @ParameterizedTest(name = "{0} cores")
  @CsvSource({"3, true", "4, false"})
  void aLargerBindingMayTradeInOnlyIfAsManyThenFit(int cores, boolean may) {
    Scenario scenario =
        Scenario.of(
            cluster("a", "cpu=7"),
            workload("p", 1, "cpu=2", oneCluster()),
            workload("q", 1, "cpu=2", oneCluster()),
            workload("r", 1, "cpu=2", oneCluster()),
            workload("wide", 1, "cpu=" + cores, oneCluster()));
    Problem problem = new Problem(scenario.fleet(), scenario.rulings(), Catalogue.CONSTRAINTS);
    Ledger ledger = Search.run(problem, PlanOptions.defaults()).ledger();
    Item large = problem.movable().get(3);

    assertThat(ledger.layout(large).placed()).isFalse();
    assertThat(new SpareRoom(ledger, new LoneOptions(problem), any -> true).mayTradeIn(large))
        .isEqualTo(may);
  }
}
