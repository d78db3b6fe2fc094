package dev.berth.benchmarks.exact;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.Planner;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.verdict.Clusters;
import dev.berth.engine.verdict.Workloads;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The quick part of the exactness scenario: what must hold for every seed. */
class ComparisonTest {
  @Test
  void plansAreValidAndBoundsAreSound() {
    for (int seed = 1; seed <= 20; seed++) {
      Comparison comparison = new Comparison(new SmallInstance(seed), PlanOptions.defaults());
      assertThat(comparison.agreed())
          .as("the exact model accepts the plan of seed %s", seed)
          .isTrue();
      assertThat(comparison.boundsHold()).as("seed %s: %s", seed, comparison.counts()).isTrue();
      comparison
          .costs()
          .ifPresent(
              costs ->
                  assertThat(costs.billIsTrue() && costs.boundHolds()).as("%s", costs).isTrue());
    }
  }

  @Test
  void anEarlierTermIsNotBoughtWithThePlacesOfALowerPriority() {
    Comparison comparison = new Comparison(new SmallInstance(16), PlanOptions.defaults());
    assertThat(comparison.matches()).as(comparison.counts()).isTrue();
  }

  @Test
  void aPlanThatTheRoundsMissIsFoundAndProved() {
    Comparison comparison = new Comparison(new SmallInstance(155), PlanOptions.defaults());
    assertThat(comparison.matches() && comparison.claimsOptimal()).as(comparison.counts()).isTrue();
  }

  @Test
  void theModelRejectsAPlanThatOverfills() {
    SmallInstance instance = new SmallInstance(1);
    Plan plan = Planner.plan(instance.fleet(), instance.rulings(), PlanOptions.defaults());
    instance.say().limit(Workloads.all(), Clusters.all(), "pods=0", "");
    assertThat(
            new ExactModel(instance.fleet(), instance.rulings())
                .accepts(plan, Duration.ofSeconds(60)))
        .isFalse();
  }
}
