package dev.berth.engine.rebalance;

import static dev.berth.engine.rebalance.Runs.cluster;
import static dev.berth.engine.rebalance.Runs.job;
import static dev.berth.engine.rebalance.Runs.on;
import static dev.berth.engine.rebalance.Runs.waves;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.kit.Scenario;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.search.Deadline;
import dev.berth.engine.waves.Waves;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** A rebalance is searched by Timefold, under the content of the solver file. */
class OneSearchTest {
  private static final PlanOptions STOCK =
      PlanOptions.defaults()
          .withSolver(
              new SolverChoice(
                  "stock",
                  "<solver><localSearch><termination><moveCountLimit>600</moveCountLimit></termination></localSearch></solver>"));

  private static Operation run(Scenario scenario, SolverChoice solver, String... goals) {
    return Rebalancer.rebalance(
        scenario.fleet(),
        scenario.rulings(),
        new RebalanceOptions(Stream.of(goals).map(Goal::parse).toList(), Budget.UNLIMITED),
        PlanOptions.defaults().withSolver(solver));
  }

  /** Clusters that are nearly full of small jobs, and large jobs that wait. */
  private static Scenario fragmented(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<Object> objects = new ArrayList<>();
    for (int at = 0; at < 8; at++) {
      objects.add(cluster("c" + at, 24));
      for (int used = 0, size; used < 16; used += size) {
        size = 1 + random.nextInt(4);
        objects.add(on("c" + at + ":1", job("w" + objects.size(), size)));
      }
    }
    IntStream.range(0, 4).forEach(at -> objects.add(job("large" + at, 10 + random.nextInt(4))));
    return Scenario.of(objects.toArray());
  }

  @Test
  void aCopyOfASolverFileRebalancesAsThatSolverWhateverItsName() {
    SolverChoice fast = SolverChoice.named("fast");
    List<String> results = new ArrayList<>();
    for (SolverChoice solver :
        List.of(
            fast,
            new SolverChoice("thorough", fast.xml()),
            new SolverChoice("mine.xml", fast.xml()))) {
      results.add(waves(run(fragmented(3), solver, "place-pending")));
    }
    assertThat(results).containsOnly(results.get(0)).noneMatch(String::isEmpty);
  }

  @Test
  void noScoreIsCorruptedUnderFullAssert() {
    SolverChoice fast = SolverChoice.named("fast");
    SolverChoice checked =
        new SolverChoice("checked", fast.xml().replace("NO_ASSERT", "FULL_ASSERT"));
    assertThat(waves(run(fragmented(1), checked, "place-pending", "level")))
        .isEqualTo(waves(run(fragmented(1), fast, "place-pending", "level")));
  }

  @Test
  void twoTradePlacesToMakeRoomForAThird() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 12),
            cluster("b", 9),
            on("a:1", job("x", 9)),
            on("b:1", job("y", 6)),
            job("new", 6));
    assertThat(waves(scenario, "place-pending")).isEqualTo("x>b:1 y>a:1! | new>a:1");
    assertThat(
            Runs.run(
                    scenario,
                    new Budget(Budget.ANY, Budget.ANY, Budget.ANY, 0, true),
                    "place-pending")
                .waves())
        .isEmpty();
  }

  /** No move of Berth's runs here, so only the constraints keep the plan valid and in budget. */
  @Property(tries = 12, seed = "6")
  void stockMovesAloneLevelAFleetWithinItsBudget(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<Object> objects =
        new ArrayList<>(List.of(cluster("a", 40), cluster("b", 8), cluster("c", 30)));
    for (int at = 0; at < 12; at++) {
      objects.add(
          on(
              "a:1",
              at % 3 == 0
                  ? job("w" + at, 3, "a", "b")
                  : job("w" + at, 1 + random.nextInt(3)).antiAffinityGroup("g=" + at / 3)));
    }
    Scenario scenario = Scenario.of(objects.toArray());
    Goal goal = Goal.parse("level");
    Budget budget = Budget.UNLIMITED.withMoves(1 + random.nextInt(5));
    RebalanceStart start =
        new RebalanceStart(
            scenario.fleet(),
            scenario.rulings(),
            new RebalanceOptions(List.of(goal), budget),
            STOCK);
    RebalancePlan working = start.workingPlan(budget);
    LevelObjective level =
        new LevelObjective(new Fitting(working, start, random), goal, start.drained());
    long before = level.cost();

    new Rounds(working, List.of(), false, STOCK, new Deadline(STOCK))
        .tryStockMoves(level::cost, "level");

    assertThat(level.cost()).isLessThan(before);
    assertThat(working.changed()).hasSizeBetween(1, budget.moves());
    Waves.verify(
        working.problem(),
        working::layout,
        Waves.of(working.order().sequence(), item -> "level"),
        true);
  }
}
