package dev.berth.engine.rebalance;

import static dev.berth.engine.kit.Fleets.dynamic;
import static dev.berth.engine.kit.Fleets.oneCluster;
import static dev.berth.engine.kit.Fleets.workload;
import static dev.berth.engine.rebalance.Runs.cluster;
import static dev.berth.engine.rebalance.Runs.job;
import static dev.berth.engine.rebalance.Runs.on;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Topology;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

/** On a fleet that is too large to estimate afresh for each move. */
class LossEstimateTest {
  private static final int CLUSTERS = 30;

  /** All replicas are alike, so that every way of filling the free room strands as many. */
  private static RebalancePlan fleet(Random random) {
    List<Object> objects = new ArrayList<>();
    int[] used = new int[CLUSTERS];
    for (int i = 0; i < 400; i++) {
      int at = random.nextInt(CLUSTERS);
      used[at]++;
      objects.add(
          on(
              "c" + at + ":1",
              workload("w" + i, 1, "cpu=1", i % 2 == 0 ? dynamic() : oneCluster())));
    }
    for (int at = 0; at < CLUSTERS; at++) {
      objects.add(
          cluster("c" + at, used[at] + random.nextInt(at % 3 == 0 ? 24 : 6)).region("r" + at % 3));
    }
    return working(Scenario.of(objects.toArray()));
  }

  private static RebalancePlan working(Scenario scenario) {
    return new RebalancePlan(
        new Problem(
            scenario.fleet(),
            scenario.rulings(),
            RebalanceScope.movable(scenario.fleet(), scenario.rulings()),
            Catalogue.CONSTRAINTS));
  }

  private static LossEstimate estimate(RebalancePlan working, Relocator relocator) {
    return new LossEstimate(
        working, relocator, working.problem().clusterIndex().domains(Topology.REGION));
  }

  @Test
  void givesTheOnlyFallbackToThoseWithNoOther() {
    // Small work that could go anywhere must not take the one cluster that picky work may use.
    Scenario scenario =
        Scenario.of(
            cluster("lost", 5).region("r0"),
            cluster("only", 3).region("r1"),
            cluster("b", 1).region("r1"),
            cluster("c", 1).region("r1"),
            cluster("d", 1).region("r1"),
            on("lost:1", job("easy1", 1)),
            on("lost:1", job("easy2", 1)),
            on("lost:1", job("picky", 3, "lost", "only")));
    RebalancePlan working = working(scenario);

    assertThat(estimate(working, new Relocator(working, item -> false)).strandedBindings())
        .isZero();
  }

  @Property(tries = 5, seed = "21", shrinking = ShrinkingMode.OFF)
  void followsMovesAndTheirUndoingAsAFreshEstimateWould(@ForAll long seed) {
    Random random = new Random(seed);
    RebalancePlan working = fleet(random);
    Relocator relocator = new Relocator(working, item -> false);
    LossEstimate mended = estimate(working, relocator);
    assertThat(mended.strandedBindings()).isPositive();
    for (int step = 0; step < 60; step++) {
      for (int moves = 1 + random.nextInt(3); moves > 0; moves--) {
        Item item = working.problem().items().get(random.nextInt(400));
        int from = working.layout(item).clusters()[0];
        relocator.shift(List.of(item), from, random.nextInt(CLUSTERS), "");
        mended.strandedBindings();
      }
      working.undo(random.nextBoolean() ? 0 : working.mark());
      working.commit();
      if (step % 4 == 0) {
        assertThat(mended.strandedBindings())
            .isEqualTo(estimate(working, relocator).strandedBindings());
      }
    }
  }
}
