package dev.berth.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.kit.BruteForce;
import dev.berth.engine.kit.Fleets;
import dev.berth.engine.kit.RandomFleets;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Explanation;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.plan.Status;
import dev.berth.engine.plan.Tier;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Problem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.LongRange;

/**
 * The planner throws if the verifier refuses a plan, so each of these also shows that plans are
 * valid.
 */
@PropertyDefaults(tries = 60, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
class PlanPropertiesTest {
  private static final PlanOptions FAST =
      PlanOptions.defaults().withSolver(SolverChoice.named("fast"));

  private static Scenario scenario(long seed, Fleet fleet) {
    return seed % 3 == 0 ? new Scenario(fleet) : RandomFleets.withUserVerdicts(seed, fleet);
  }

  @Property(seed = "1")
  void aPlanIsValidNeverWorseThanOneAtATimeAndWithinItsBound(
      @ForAll @LongRange(max = 1L << 40) long seed) {
    Plan plan = scenario(seed, RandomFleets.fleet(seed, 6, 14, 6)).plan(FAST);

    assertThat(plan.verified()).isTrue();
    assertThat(Arrays.compare(counts(plan, Tier::placed), counts(plan, Tier::oneAtATime)))
        .isNotNegative();
    assertThat(plan.tiers())
        .allSatisfy(tier -> assertThat(tier.placed()).isLessThanOrEqualTo(tier.bound()));
    assertThat(plan.decisions())
        .filteredOn(each -> each.status() == Status.PENDING)
        .allSatisfy(
            each -> {
              assertThat(each.clusters()).isEqualTo(each.workload().clusters());
              assertThat(each.reason()).isNotEmpty();
            });
  }

  @Property(seed = "2", tries = 20)
  void inputOrderChangesNothing(@ForAll @LongRange(max = 1L << 40) long seed) {
    Fleet fleet = RandomFleets.fleet(seed, 5, 12, 5);
    List<Object> objects = new ArrayList<>(fleet.clusters());
    objects.addAll(fleet.workloads());
    objects.addAll(fleet.quotas());
    Collections.shuffle(objects, new Random(seed));

    assertThat(scenario(seed, Fleets.fleet(objects.toArray())).plan(FAST))
        .isEqualTo(scenario(seed, fleet).plan(FAST));
  }

  @Property(seed = "3")
  void planningTheResultAgainMovesNothing(@ForAll @LongRange(max = 1L << 40) long seed) {
    Fleet fleet = RandomFleets.fleet(seed, 5, 10, 5);

    Plan again = new Scenario(Fleets.after(fleet, new Scenario(fleet).plan())).plan(FAST);

    assertThat(again.decisions()).filteredOn(Decision::changed).isEmpty();
  }

  @Property(seed = "4")
  void onTinyFleetsTheSolverEqualsBruteForce(@ForAll @LongRange(max = 1L << 40) long seed) {
    Fleet fleet = RandomFleets.fleet(seed, 3, 4, 3);
    // A pure scale-up declines valid layouts that lower a count, which brute force would take.
    List<Workload> replanned =
        fleet.workloads().stream()
            .map(
                each ->
                    each.placedReplicas() == each.replicas()
                        ? each
                        : each.toBuilder().placementChanged(true).build())
            .toList();
    Scenario scenario = scenario(seed, Fleet.of(fleet.clusters(), replanned, fleet.quotas()));
    Set<WorkloadId> deciding =
        new Problem(scenario.fleet(), scenario.rulings(), Catalogue.CONSTRAINTS)
            .movable().stream()
                .filter(item -> item.role() == Item.Role.OPEN)
                .map(item -> item.workload().id())
                .collect(Collectors.toSet());

    Plan plan = scenario.plan();

    assertThat(
            plan.decisions().stream()
                .filter(each -> each.status() != Status.PENDING)
                .map(each -> each.workload().id())
                .filter(deciding::contains))
        .containsExactlyInAnyOrderElementsOf(new BruteForce(scenario).bestPlaced());
  }

  @Property(seed = "5", tries = 20)
  void everyDecisionCanBeExplained(@ForAll @LongRange(max = 1L << 40) long seed) {
    Scenario scenario = scenario(seed, RandomFleets.fleet(seed, 4, 8, 5));
    Plan plan = scenario.plan(FAST);

    for (Decision decision : plan.decisions()) {
      Explanation explanation =
          Planner.explain(scenario.fleet(), scenario.rulings(), plan, decision.workload().id());
      assertThat(explanation.why()).isNotEmpty();
      assertThat(
              explanation.clusters().stream()
                  .filter(Explanation.OnCluster::chosen)
                  .map(Explanation.OnCluster::cluster))
          .containsExactlyInAnyOrderElementsOf(
              decision.clusters().stream().map(Share::cluster).toList());
    }
  }

  private static int[] counts(Plan plan, ToIntFunction<Tier> count) {
    return plan.tiers().stream().mapToInt(count).toArray();
  }
}
