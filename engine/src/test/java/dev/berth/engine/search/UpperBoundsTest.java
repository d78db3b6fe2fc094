package dev.berth.engine.search;

import static dev.berth.engine.kit.Fleets.cluster;
import static dev.berth.engine.kit.Fleets.oneCluster;
import static dev.berth.engine.kit.Fleets.workload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.kit.Fleets;
import dev.berth.engine.kit.RandomFleets;
import dev.berth.engine.kit.RunningFleets;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.plan.Tier;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UpperBoundsTest {
  private static final PlanOptions FAST =
      PlanOptions.defaults().withSolver(SolverChoice.named("fast"));

  @Test
  void roomThatNoWholeJobFitsIsProvedUseless() {
    List<Object> objects =
        new ArrayList<>(
            List.of(cluster("a", "cpu=10"), cluster("b", "cpu=10"), cluster("c", "cpu=10")));
    IntStream.range(0, 8)
        .forEach(
            job -> objects.add(workload("job" + job, 1, "cpu=" + (4 + job / 7), oneCluster())));

    Plan plan = Scenario.of(objects.toArray()).plan();

    assertThat(plan.tiers()).extracting(Tier::placed).containsExactly(6);
    assertThat(plan.optimal()).isTrue();
  }

  @Test
  void whatIsLeftOfManyQuotasDoesNotAddUpToABinding() {
    List<Object> objects =
        new ArrayList<>(List.of(cluster("a", "cpu=500"), cluster("b", "cpu=500")));
    for (int team = 0; team < 10; team++) {
      objects.add(new Quota("team" + team, "quota", Resources.parse("cpu=11"), List.of()));
      for (int job = 0; job < 6; job++) {
        objects.add(
            workload("job" + job, 1, job < 2 ? "cpu=5" : "cpu=3", oneCluster())
                .id(new WorkloadId("team" + team, "job" + job))
                .created(Fleets.START.plusSeconds(job)));
      }
    }

    Plan plan = Scenario.of(objects.toArray()).plan();

    assertThat(plan.tiers()).extracting(Tier::placed).containsExactly(30);
    assertThat(plan.optimal()).isTrue();
  }

  /** From one below what a valid plan places, no bound may rule that plan out. */
  @Test
  void noBoundRulesOutAPlanThatExists() {
    int checked = 0;
    for (long seed = 0; seed < 40; seed++) {
      Fleet fleet =
          seed % 2 == 0
              ? RandomFleets.fleet(seed, 4, 9, 4)
              : RunningFleets.scaled(RunningFleets.fleet(seed), seed);
      Scenario scenario = RandomFleets.withUserVerdicts(seed, fleet);
      Problem problem = new Problem(fleet, scenario.rulings(), Catalogue.CONSTRAINTS);
      Ledger ledger = Search.run(problem, FAST).ledger();
      LoneOptions loneOptions = new LoneOptions(problem);
      UpperBounds bounds = new UpperBounds(ledger, loneOptions, new Deadline(FAST));
      TierScore score = loneOptions.completeness().score(ledger);
      for (Item item : problem.movable()) {
        if (ledger.layout(item).placed()) {
          loneOptions
              .allLayouts(item)
              .ifPresent(all -> assertThat(all).anyMatch(ledger.layout(item)::sameAs));
        }
      }
      for (int tier = 0; tier < score.placed().length; tier++) {
        int placed = score.placed()[tier]--;
        assertThat(bounds.bound(tier, score)).as("seed %s", seed).isGreaterThanOrEqualTo(placed);
        score.placed()[tier]++;
        checked += Integer.signum(placed);
      }
    }
    assertThat(checked).isGreaterThan(30);
  }
}
