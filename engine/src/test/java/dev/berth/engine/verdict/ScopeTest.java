package dev.berth.engine.verdict;

import static dev.berth.engine.kit.Fleets.cluster;
import static dev.berth.engine.kit.Fleets.workload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.Planner;
import dev.berth.engine.kit.Fleets;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Status;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ScopeTest {
  private final Scenario scenario =
      Scenario.of(cluster("a", "cpu=8"), workload("web", 1, "cpu=1", Fleets.dynamic()));
  private final Workload web = scenario.workload("web");

  private Decision decision(Rulings rulings) {
    return Planner.plan(scenario.fleet(), rulings, PlanOptions.defaults()).decisions().get(0);
  }

  @Test
  void aScopeBindsItsOperationAloneAndNamesNoRule() {
    Rulings rulings = scenario.rulings();
    Scope drain =
        Scope.builder()
            .close(
                web,
                scenario.cluster("a"),
                Verdict.Closure.DENY,
                ScopeReason.CLUSTER_DRAINED.reason())
            .build();

    Decision drained = decision(rulings.within(drain));

    assertThat(drained.status()).isEqualTo(Status.PENDING);
    assertThat(drained.rule()).isEmpty();
    assertThat(drained.reason())
        .isEqualTo(
            "no cluster is eligible: an operation rules out 1 of 1 (a: the cluster is being drained)");
    assertThat(decision(rulings).status()).isEqualTo(Status.PLACED);
    assertThat(decision(rulings.within(drain.except(Set.of(web.id())))).status())
        .isEqualTo(Status.PLACED);
  }

  @Test
  void aScopeWaivesOnlyWhatItNames() {
    scenario.rule("freeze").hold(web, "frozen");
    scenario.rule("urgent").prioritize(web, 7, "urgent");
    Scope scope = Scope.builder().waive(web, Verdict.Hold.class::isInstance).build();

    Decision waived = decision(scenario.rulings().within(scope));

    assertThat(waived.status()).isEqualTo(Status.PLACED);
    assertThat(waived.priority()).isEqualTo(7);
    assertThat(decision(scenario.rulings()).status()).isEqualTo(Status.SUSPENDED);
  }

  @Test
  void whatASessionSaysLaterLeavesItsRulingsAlone() {
    Rulings before = scenario.rulings();
    scenario.rule("freeze").hold(web, "frozen");

    assertThat(before.on(web)).noneMatch(Verdict.Hold.class::isInstance);
  }
}
