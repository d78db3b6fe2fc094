package dev.berth.engine.cost;

import static dev.berth.engine.kit.Fleets.cluster;
import static dev.berth.engine.kit.Fleets.dynamic;
import static dev.berth.engine.kit.Fleets.oneCluster;
import static dev.berth.engine.kit.Fleets.placement;
import static dev.berth.engine.kit.Fleets.workload;
import static dev.berth.engine.rebalance.Runs.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.kit.Fleets;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Topology;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.verdict.Verdicts;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PricedPlanTest {
  private static void assertPlan(Scenario scenario, String layouts, double cost) {
    Plan plan = scenario.plan();

    assertThat(Scenario.layouts(plan)).isEqualTo(layouts);
    assertThat(Objects.requireNonNull(plan.cost()).after()).isCloseTo(cost, within(1e-9));
  }

  @Test
  void cheapRoomGoesToWhatSavesMostThere() {
    Scenario scenario =
        Scenario.of(
            cluster("cheap", "cpu=12"),
            cluster("dear", "cpu=50"),
            workload("many", 9, "cpu=500m", oneCluster()),
            workload("wide", 2, "cpu=6", oneCluster()));
    scenario.rule("prices").price(scenario.cluster("cheap"), "cpu", 2, "");
    scenario.rule("prices").price(scenario.cluster("dear"), "cpu", 6, "");

    assertPlan(scenario, "many=dear:9, wide=cheap:2", 51);
  }

  @Test
  void aLargeFleetSpendsNothingOnTheBoundOnceTimeIsUp() {
    List<Object> objects = new ArrayList<>();
    IntStream.range(0, 500).forEach(at -> objects.add(cluster("c" + at, "cpu=9")));
    IntStream.range(0, 1_001)
        .forEach(at -> objects.add(workload("w" + at, 1, "cpu=1", oneCluster())));
    Scenario scenario = Scenario.of(objects.toArray());
    scenario.fleet().clusters().forEach(each -> scenario.rule("prices").price(each, "cpu", 2, ""));
    Ledger ledger =
        new Ledger(new Problem(scenario.fleet(), scenario.rulings(), Catalogue.CONSTRAINTS));
    ledger
        .problem()
        .movable()
        .forEach(item -> ledger.rebook(item, was -> item.wholeOn(item.rank() / 3)));

    assertThat(Cheapest.possible(ledger, item -> true, item -> false, 0, () -> true).bound())
        .isZero();
    assertThat(Cheapest.possible(ledger, item -> true, item -> false, 0, () -> false).bound())
        .isCloseTo(2_002, within(0.01));
  }

  @Test
  void noSavingLeavesWorkPending() {
    Scenario scenario =
        Scenario.of(
            cluster("cheap", "cpu=4"),
            cluster("dear", "cpu=4"),
            workload("any", 1, "cpu=4", oneCluster()),
            workload("tied", 1, "cpu=1", oneCluster().affinity(Fleets.only("cheap"))));
    scenario.rule("prices").price(scenario.cluster("dear"), "cpu", 100, "");

    assertPlan(scenario, "any=dear:1, tied=cheap:1", 400);
  }

  @Test
  void aCommitmentIsUsedUpFirst() {
    Scenario scenario =
        Scenario.of(
            cluster("committed", "cpu=20, memory=64Gi"),
            cluster("spot", "cpu=40, memory=64Gi"),
            workload("large", 1, "memory=6Gi", oneCluster()),
            workload("small", 1, "memory=3Gi", oneCluster()));
    scenario
        .rule("commitment")
        .priceAbove(scenario.cluster("committed"), "memory", 6.0 * (1 << 30), 5, "");
    scenario.rule("prices").price(scenario.cluster("spot"), "memory", 1, "");

    assertPlan(scenario, "large=committed:1, small=spot:1", 3);
  }

  @Test
  void gpusAreNotLeftWithoutCores() {
    Scenario scenario =
        Scenario.of(
            cluster("gpus", "cpu=32, nvidia.com/gpu=4"),
            cluster("plain", "cpu=12"),
            workload("web", 1, "cpu=10", oneCluster()));
    scenario
        .rule("shape")
        .priceStranded(scenario.cluster("gpus"), "nvidia.com/gpu", "cpu", 8, 3, "");
    scenario.rule("prices").price(scenario.cluster("plain"), "cpu", 1, "");

    assertPlan(scenario, "web=plain:1", 10);
  }

  @Test
  void whatMustMoveTakesTheCheaperRoute() {
    Scenario scenario =
        Scenario.of(
            cluster("far", "cpu=50"),
            cluster("home", "cpu=10"),
            cluster("near", "cpu=10"),
            on("home:3", workload("web", 3, "cpu=1", oneCluster())));
    Verdicts rule = scenario.rule("leave");
    rule.deny(scenario.workload("web"), scenario.cluster("home"), "");
    rule.replan(scenario.workload("web"), "");
    rule.priceMove(scenario.workload("web"), 7, "");
    rule.priceRoute(scenario.cluster("home"), scenario.cluster("far"), 9, "");
    rule.priceRoute(scenario.cluster("home"), scenario.cluster("near"), 2, "");

    assertPlan(scenario, "web=near:3", 13);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void whatIsPlacedAfreshGoesWhereItsNewTwinGoes(boolean priced) {
    for (Placement.Builder placement :
        List.of(
            dynamic(),
            oneCluster(),
            placement(Strategy.AGGREGATED),
            placement(Strategy.DUPLICATED, Fleets.spread(Topology.CLUSTER, 1, 1)))) {
      Scenario scenario =
          Scenario.of(
              cluster("good", "cpu=30"),
              cluster("poor", "cpu=90"),
              on("poor:3", workload("old", 3, "cpu=2", placement)).rescheduleRequested(true),
              workload("twin", 3, "cpu=2", placement));
      if (priced) {
        scenario.rule("prices").price(scenario.cluster("poor"), "cpu", 1, "");
      } else {
        scenario.rule("liking").prefer(Fleets.DEPLOYMENT, scenario.cluster("good"), 1, "");
      }

      assertThat(scenario.layouts()).isEqualTo("old=good:3, twin=good:3");
    }
  }
}
