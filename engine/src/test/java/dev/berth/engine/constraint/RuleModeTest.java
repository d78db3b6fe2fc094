package dev.berth.engine.constraint;

import static dev.berth.engine.kit.Fleets.dynamic;
import static dev.berth.engine.kit.Fleets.oneCluster;
import static dev.berth.engine.kit.Fleets.only;
import static dev.berth.engine.kit.Fleets.placement;
import static dev.berth.engine.kit.Fleets.workload;
import static dev.berth.engine.rebalance.Runs.cluster;
import static dev.berth.engine.rebalance.Runs.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.engine.kit.Fleets;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Topology;
import dev.berth.engine.plan.Cost;
import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rebalance.Budget;
import dev.berth.engine.rebalance.Cooldown;
import dev.berth.engine.rebalance.Goal;
import dev.berth.engine.rebalance.Operation;
import dev.berth.engine.rebalance.RebalanceOptions;
import dev.berth.engine.rebalance.Rebalancer;
import dev.berth.engine.verdict.Clusters;
import dev.berth.engine.verdict.Enforcement;
import dev.berth.engine.verdict.RuleMode;
import dev.berth.engine.verdict.Workloads;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuleModeTest {
  private static final RuleMode WARN = new RuleMode(Enforcement.WARN, 0);

  private static RuleMode soft(double penalty) {
    return new RuleMode(Enforcement.SOFT, penalty);
  }

  private static List<String> advisories(Plan plan) {
    return plan.decisions().stream()
        .flatMap(
            each ->
                each.advisories().stream()
                    .map(one -> each.workload().id().name() + " " + one.amount()))
        .toList();
  }

  private static Operation rebalance(Scenario scenario, String goal) {
    RebalanceOptions wanted =
        new RebalanceOptions(List.of(Goal.parse(goal)), Budget.UNLIMITED, Cooldown.NONE);
    return Rebalancer.rebalance(
        scenario.fleet(), scenario.rulings(), wanted, PlanOptions.defaults());
  }

  @ParameterizedTest(name = "at a penalty of {0}")
  @CsvSource({"1.5, job=cheap:2, 5", "2.5, job=dear:2, 6"})
  void aSoftRuleIsBrokenOnlyToSaveMoreThanItsPenalty(double penalty, String layout, double bill) {
    Scenario scenario =
        Scenario.of(
            cluster("cheap", 9), cluster("dear", 9), workload("job", 2, "cpu=1", oneCluster()));
    scenario.rule("prices").price(scenario.cluster("cheap"), "cpu", 1, "list");
    scenario.rule("prices").price(scenario.cluster("dear"), "cpu", 3, "list");
    scenario
        .rule("avoid", soft(penalty))
        .deny(scenario.workload("job"), scenario.cluster("cheap"), "no");

    Plan plan = scenario.plan();

    assertThat(Scenario.layouts(plan)).isEqualTo(layout);
    assertThat(plan.cost().after()).isEqualTo(bill);
    assertThat(plan.cost().bound()).isLessThanOrEqualTo(5);
  }

  @Test
  void aWarningCapBlamesThoseThatItWouldRefuseAndRunningWorkThatIsOver() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 99),
            on("a:4", workload("old", 4, "cpu=1", dynamic())),
            on("a:3", workload("over", 3, "cpu=1", dynamic())),
            workload("new", 2, "cpu=750m", dynamic()));
    scenario.rule("cap", WARN).limit(Workloads.all(), Clusters.all(), "cpu=5", "the cap");

    assertThat(advisories(scenario.plan())).containsExactlyInAnyOrder("over 2 cpu", "new 1.5 cpu");
  }

  @Test
  void aSoftCapIsExceededByNoMoreThanItTakes() {
    Scenario scenario =
        Scenario.of(
            cluster("own", 4), cluster("spot", 99), workload("web", 10, "cpu=1", dynamic()));
    scenario
        .rule("cap", soft(2))
        .limit(Workloads.all(), Clusters.named("spot"), "cpu=3", "the cap");

    Plan plan = scenario.plan();

    assertThat(Scenario.layouts(plan)).isEqualTo("web=own:4 spot:6");
    assertThat(advisories(plan)).containsExactly("web 3 cpu");
    assertThat(plan.cost().byRule()).containsExactly(new Cost.Line("cap", 0, 6));
  }

  @Test
  void oneBindingBreaksASoftRuleSoThatAnotherFits() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 4),
            cluster("b", 4),
            workload("first", 4, "cpu=1", oneCluster()),
            workload("second", 4, "cpu=1", oneCluster().affinity(only("a"))));
    scenario.rule("avoid", soft(1e9)).deny(scenario.workload("first"), scenario.cluster("b"), "no");

    assertThat(scenario.layouts()).isEqualTo("first=b:4, second=a:4");
  }

  @ParameterizedTest
  @CsvSource({"DUPLICATED, web=a:4 b:4", "WEIGHTED, web=a:2 b:2"})
  void aLayoutOverEveryClusterLeavesOutASoftlyDeniedOneAndThenStays(
      Strategy strategy, String layout) {
    Fleet fleet =
        Fleets.fleet(
            cluster("a", 9),
            cluster("b", 9),
            cluster("c", 9),
            workload("web", 4, "cpu=1", placement(strategy)));
    for (int run = 0; run < 2; run++) {
      Scenario scenario = new Scenario(fleet);
      scenario.rule("avoid", soft(1)).deny(scenario.workload("web"), scenario.cluster("c"), "no");

      Plan plan = scenario.plan();

      assertThat(Scenario.layouts(plan)).isEqualTo(layout);
      assertThat(plan.decisions().get(0).drift()).isEmpty();
      fleet = Fleets.after(fleet, plan);
    }
  }

  @Test
  void theGoalCostMendsABreachThatAPlanOnlyReports() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 9), cluster("b", 9), on("a:6", workload("web", 6, "cpu=1", dynamic())));
    scenario.rule("cap", soft(2)).atMost(scenario.workload("web"), Topology.CLUSTER, 3, "no");

    assertThat(advisories(scenario.plan())).containsExactly("web 3 replicas");
    assertThat(Scenario.layouts(rebalance(scenario, "cost").plan())).isEqualTo("web=a:3 b:3");
  }

  @Test
  void aDrainBreaksASoftRuleAndLevellingDoesNot() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 9), cluster("b", 9), on("a:8", workload("web", 8, "cpu=1", dynamic())));
    scenario.rule("avoid", soft(1)).deny(scenario.workload("web"), scenario.cluster("b"), "no");

    assertThat(rebalance(scenario, "level").moves()).isZero();
    assertThat(advisories(rebalance(scenario, "drain=a").plan())).containsExactly("web 8 replicas");
  }

  @Test
  void aWarningFreezeListsTheMoveThatItWouldStop() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 9), cluster("b", 9), on("a:1", workload("web", 1, "cpu=1", dynamic())));
    scenario.rule("freeze", WARN).stay(scenario.workload("web"), "frozen");

    assertThat(advisories(scenario.plan())).isEmpty();
    assertThat(advisories(rebalance(scenario, "drain=a").plan())).containsExactly("web 1 replica");
  }

  @Test
  void theGoalCostEndsWhereNoMoveGains() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 9), cluster("b", 9), on("a:2", workload("web", 2, "cpu=1", dynamic())));
    scenario
        .rule("apart")
        .preferApart(scenario.workload("web"), "alone", Topology.CLUSTER, 1, "no");

    Operation operation = rebalance(scenario, "cost");

    assertThat(operation.plan().ending()).isEqualTo(Ending.COMPLETE);
    assertThat(operation.moves()).isZero();
  }

  @Test
  void aVerdictThatCannotBeSoftIsRefusedWhenItIsGiven() {
    Scenario scenario = Scenario.of(cluster("a", 9), workload("web", 1, "cpu=1", dynamic()));

    assertThatThrownBy(() -> scenario.rule("wait", soft(1)).hold(scenario.workload("web"), "wait"))
        .hasMessageContaining("\"wait\" cannot be soft");
  }
}
