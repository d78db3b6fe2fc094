package dev.berth.engine.search;

import static dev.berth.engine.kit.Fleets.cluster;
import static dev.berth.engine.kit.Fleets.oneCluster;
import static dev.berth.engine.kit.Fleets.workload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.kit.RandomFleets;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.QueuePlace;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.rebalance.Budget;
import dev.berth.engine.rebalance.Cooldown;
import dev.berth.engine.rebalance.Goal;
import dev.berth.engine.rebalance.Operation;
import dev.berth.engine.rebalance.RebalanceOptions;
import dev.berth.engine.rebalance.Rebalancer;
import java.util.List;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

/** Orders of admission. Jobs without a time are as old as their names say. */
class AdmissionSearchTest {
  private static Workload.Builder job(String name, int cpu) {
    return workload(name, 1, "cpu=" + cpu, oneCluster());
  }

  private static Scenario byAge(Scenario scenario) {
    scenario.rule("age").admitByAge("the oldest goes first");
    return scenario;
  }

  @Test
  void olderJobsArePackedOtherwiseToAdmitTheNextInLine() {
    Scenario scenario =
        Scenario.of(
            cluster("a", "cpu=8"),
            cluster("b", "cpu=6"),
            job("j0", 6),
            job("j1", 8),
            job("j2", 2),
            job("j3", 2),
            job("j4", 2));

    assertThat(byAge(scenario).layouts()).isEqualTo("j0=b:1, j1=a:1, j2=, j3=, j4=");
    assertThat(scenario.explain("j3").queue())
        .isEqualTo(new QueuePlace(2, 3, List.of(scenario.workload("j2").id()), null));
  }

  @Test
  void aRebalanceKeepsTheOrder() {
    Scenario scenario =
        byAge(Scenario.of(cluster("a", "cpu=16"), job("j0", 16), job("j1", 1), job("j2", 1)));
    RebalanceOptions wanted =
        new RebalanceOptions(List.of(Goal.parse("place-pending")), Budget.UNLIMITED, Cooldown.NONE);

    Operation operation =
        Rebalancer.rebalance(scenario.fleet(), scenario.rulings(), wanted, PlanOptions.defaults());

    assertThat(Scenario.layouts(operation.plan())).isEqualTo("j0=a:1, j1=, j2=");
  }

  @Property(tries = 60, seed = "19", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void everyOrderGivesAVerifiedPlanWithinItsBound(@ForAll long seed, @ForAll boolean byUse) {
    Scenario scenario = RandomFleets.withUserVerdicts(seed, RandomFleets.fleet(seed, 3, 8, 4));
    if (byUse) {
      scenario.rule("use").admitByUse("cpu", "the most is used");
    } else {
      byAge(scenario);
    }

    Plan plan = scenario.plan(PlanOptions.defaults().withSolver(SolverChoice.named("fast")));

    assertThat(plan.verified()).isTrue();
    assertThat(plan.tiers()).allMatch(tier -> tier.placed() <= tier.bound());
  }
}
