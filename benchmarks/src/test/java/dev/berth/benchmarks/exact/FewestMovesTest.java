package dev.berth.benchmarks.exact;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.adapters.input.SnapshotReader;
import dev.berth.adapters.input.Source;
import dev.berth.benchmarks.fleet.PlantedFleet;
import dev.berth.benchmarks.fleet.Recipe;
import dev.berth.engine.Planner;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.rebalance.Budget;
import dev.berth.engine.rebalance.Goal;
import dev.berth.engine.rebalance.Operation;
import dev.berth.engine.rebalance.RebalanceOptions;
import dev.berth.engine.rebalance.Rebalancer;
import dev.berth.engine.rules.RuleBook;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FewestMovesTest {
  private static final RuleBook RULES = RuleBook.builtIn();

  @Test
  void theBoundOnMovesIsAtMostTheOptimum(@TempDir Path folder) throws IOException {
    Recipe small = new Recipe("small", 8, 100, 0.97, Recipe.PLATFORM.kinds(), false);
    new PlantedFleet(small, 1).write(folder.resolve("fleet.json"));
    Fleet fleet = fragmented(SnapshotReader.read(List.of(Source.of(folder)), () -> RULES).fleet());

    Operation operation =
        Rebalancer.rebalance(
            fleet,
            RULES.evaluate(fleet),
            new RebalanceOptions(List.of(Goal.parse("place-pending")), Budget.UNLIMITED),
            PlanOptions.defaults());
    FewestMoves.Result exact =
        new FewestMoves(fleet, RULES.evaluate(fleet), Map.of()).solve(Duration.ofSeconds(60));

    assertThat(operation.outcomes().get(0).after()).isZero();
    assertThat(operation.moves()).isGreaterThanOrEqualTo(exact.bound());
    assertThat(operation.movesBound().orElseThrow())
        .isBetween(exact.moves() / 2 + 1, exact.moves());
  }

  private static Fleet fragmented(Fleet pending) {
    PlanOptions oneAtATime = PlanOptions.defaults().withSolver(SolverChoice.KARMADA);
    return Fleet.of(
        pending.clusters().stream().map(each -> each.toBuilder().useKnown(false).build()).toList(),
        Planner.plan(pending, RULES.evaluate(pending), oneAtATime).decisions().stream()
            .map(
                each ->
                    each.workload().toBuilder()
                        .clusters(each.clusters())
                        .placementChanged(false)
                        .build())
            .toList(),
        pending.quotas());
  }
}
