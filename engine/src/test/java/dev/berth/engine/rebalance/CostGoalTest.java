package dev.berth.engine.rebalance;

import static dev.berth.engine.kit.Fleets.dynamic;
import static dev.berth.engine.kit.Fleets.oneCluster;
import static dev.berth.engine.kit.Fleets.workload;
import static dev.berth.engine.rebalance.Runs.cluster;
import static dev.berth.engine.rebalance.Runs.job;
import static dev.berth.engine.rebalance.Runs.on;
import static dev.berth.engine.rebalance.Runs.run;
import static dev.berth.engine.rebalance.Runs.waves;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.berth.engine.kit.Fleets;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.plan.Cost;
import dev.berth.engine.verdict.Verdicts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;

class CostGoalTest {
  private static Cost cost(Operation operation) {
    return Objects.requireNonNull(operation.plan().cost());
  }

  /** A core costs 3 on dear and 1 on cheap, and the jobs run on dear with 1, 2, 3... cores. */
  private static Scenario onDear(int jobs) {
    List<Object> objects = new ArrayList<>(List.of(cluster("cheap", 100), cluster("dear", 100)));
    for (int cores = 1; cores <= jobs; cores++) {
      objects.add(
          on("dear:1", job("j" + cores, cores)).lastMoved(Fleets.START.plusSeconds(3600L * cores)));
    }
    Scenario scenario = Scenario.of(objects.toArray());
    scenario.rule("prices").price(scenario.cluster("cheap"), "cpu", 1, "");
    scenario.rule("prices").price(scenario.cluster("dear"), "cpu", 3, "");
    return scenario;
  }

  @Test
  void aBudgetGoesToTheLargestSavingsAndTheCurveGoesBeyondIt() {
    Operation operation = run(onDear(4), Budget.DEFAULT.withMoves(2), "cost");

    assertThat(Runs.moves(operation))
        .map(move -> move.workload().name())
        .containsExactlyInAnyOrder("j3", "j4");
    assertThat(cost(operation).before()).isEqualTo(30);
    assertThat(cost(operation).after()).isEqualTo(16);
    assertThat(cost(operation).bound()).isBetween(15.5, 16.0);
    assertThat(cost(operation).curve())
        .map(Cost.Point::cost)
        .isSortedAccordingTo(Comparator.reverseOrder());
    assertThat(cost(operation).curve())
        .startsWith(new Cost.Point(0, 30))
        .contains(new Cost.Point(2, 16))
        .endsWith(new Cost.Point(4, 10));
    assertThat(operation.outcomes().get(0).unbudgeted()).isEqualTo(10);
  }

  @Test
  void withNoBudgetItMovesAsFewAsLevelWould() {
    assertThat(run(onDear(12), Budget.DEFAULT, "cost").moves()).isEqualTo(10);
  }

  @Test
  void whatMovedRecentlyStays() {
    Cooldown cooldown = new Cooldown(Duration.ofMinutes(30), Fleets.START.plusSeconds(2 * 3600));
    Operation operation = run(onDear(2), Budget.DEFAULT, cooldown, "cost");

    assertThat(waves(operation)).isEqualTo("j1>cheap:1");
    assertThat(Runs.staying(operation)).containsExactly("j2 (cooldown)");
  }

  @Test
  void aSavingBelowTheLeastGainMovesNothing() {
    assertThat(run(onDear(2), new Budget(null, Budget.ANY, Budget.ANY, 70, false), "cost").moves())
        .isZero();
    assertThat(run(onDear(2), new Budget(null, Budget.ANY, Budget.ANY, 60, false), "cost").moves())
        .isEqualTo(2);
  }

  @Test
  void aMoveThatCostsMoreThanItSavesIsNotMade() {
    Scenario scenario = onDear(3);
    scenario.rule("restart").priceMove(Fleets.DEPLOYMENT, 5, "");
    Operation operation = run(scenario, Budget.UNLIMITED, "cost");

    assertThat(waves(operation)).isEqualTo("j3>cheap:1");
    assertThat(cost(operation).byRule())
        .containsExactly(new Cost.Line("prices", 18, 12), new Cost.Line("restart", 0, 5));
  }

  @Test
  void aRouteIsChargedForEachReplica() {
    Scenario scenario =
        Scenario.of(
            cluster("far", 20),
            cluster("home", 20),
            cluster("near", 20),
            on("home:4", workload("web", 4, "cpu=1", oneCluster())));
    Verdicts prices = scenario.rule("prices");
    prices.price(scenario.cluster("home"), "cpu", 10, "");
    prices.price(scenario.cluster("near"), "cpu", 4, "");
    prices.priceRoute(scenario.cluster("home"), scenario.cluster("far"), 6, "");
    prices.priceRoute(scenario.cluster("home"), scenario.cluster("near"), 1, "");
    Operation operation = run(scenario, Budget.UNLIMITED, "cost");

    assertThat(waves(operation)).isEqualTo("web>near:4");
    assertThat(cost(operation).after()).isEqualTo(20);
  }

  @Test
  void onlyUseAboveALevelLeaves() {
    Scenario scenario =
        Scenario.of(
            cluster("committed", 20),
            cluster("spot", 20),
            on("committed:8", workload("web", 8, "cpu=1", dynamic())));
    scenario.rule("commitment").priceAbove(scenario.cluster("committed"), "cpu", 5, 4, "");
    scenario.rule("prices").price(scenario.cluster("spot"), "cpu", 1, "");
    Operation operation = run(scenario, Budget.UNLIMITED, "cost");

    assertThat(waves(operation)).isEqualTo("web>committed:5,spot:3");
    assertThat(cost(operation).after()).isCloseTo(3, within(1e-9));
  }

  @Test
  void whatStrandsCoresLeaves() {
    Scenario scenario =
        Scenario.of(
            Fleets.cluster("lean", "cpu=8, memory=16Gi").useKnown(false),
            Fleets.cluster("wide", "cpu=8, memory=64Gi").useKnown(false),
            on("lean:1", workload("cache", 1, "cpu=1, memory=12Gi", oneCluster())));
    scenario
        .fleet()
        .clusters()
        .forEach(each -> scenario.rule("shape").priceStranded(each, "cpu", "memory", 2, 1, ""));
    Operation operation = run(scenario, Budget.UNLIMITED, "cost");

    assertThat(waves(operation)).isEqualTo("cache>wide:1");
    assertThat(cost(operation).before()).isCloseTo(10, within(1e-9));
    assertThat(cost(operation).after()).isZero();
  }

  @Test
  void anEarlierGoalIsNotUndoneForASaving() {
    Scenario scenario = onDear(3);
    Operation closed = run(scenario, Budget.UNLIMITED, "drain=cheap", "cost");
    Operation drained = run(scenario, Budget.UNLIMITED, "cost", "drain=dear");

    assertThat(closed.moves()).isZero();
    assertThat(cost(drained).after()).isEqualTo(6);
    assertThat(drained.unmet()).isEmpty();
  }

  @Test
  void ofTwoMovesThatLevelAlikeTheCheaperIsMade() {
    for (String cheaper : List.of("x", "y")) {
      Scenario scenario =
          Scenario.of(
              cluster("full", 12),
              cluster("x", 12),
              cluster("y", 12),
              on("full:1", job("one", 5)),
              on("full:1", job("two", 5)));
      scenario
          .fleet()
          .clusters()
          .forEach(
              each ->
                  scenario
                      .rule("prices")
                      .price(each, "cpu", each.name().equals(cheaper) ? 2 : 7, ""));

      assertThat(waves(scenario, "level")).matches("(one|two)>" + cheaper + ":1");
    }
  }
}
