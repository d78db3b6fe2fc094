package dev.berth.engine.rebalance;

import static dev.berth.engine.kit.Fleets.dynamic;
import static dev.berth.engine.kit.Fleets.oneCluster;
import static dev.berth.engine.kit.Fleets.only;
import static dev.berth.engine.kit.Fleets.shares;
import static dev.berth.engine.kit.Fleets.workload;
import static dev.berth.engine.rebalance.Runs.cluster;
import static dev.berth.engine.rebalance.Runs.job;
import static dev.berth.engine.rebalance.Runs.on;
import static dev.berth.engine.rebalance.Runs.run;
import static dev.berth.engine.rebalance.Runs.waves;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Progress;
import dev.berth.engine.plan.Status;
import dev.berth.engine.verdict.Verdicts;
import dev.berth.engine.verify.Proposal;
import dev.berth.engine.verify.Verifier;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class RebalancerTest {
  private static Scenario fragmented() {
    return Scenario.of(
        cluster("a", 10),
        cluster("b", 20),
        on("a:1", job("big", 6)),
        on("a:1", job("s1", 2)),
        on("a:1", job("s2", 2)),
        job("new", 4, "a"));
  }

  @Test
  void oneMoveIsPreferredToTwoAndComesBeforeTheStart() {
    assertThat(waves(fragmented(), "place-pending")).isEqualTo("big>b:1 | new>a:1");
  }

  @Test
  void theSmallestVictimThatIsEnoughMoves() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 10),
            cluster("b", 20),
            on("a:1", workload("big", 1, "cpu=2", oneCluster())),
            on("a:8", workload("many", 8, "cpu=1", oneCluster())),
            job("new", 2, "a"));
    assertThat(waves(scenario, "place-pending")).isEqualTo("big>b:1 | new>a:1");
  }

  @Test
  void pinnedAndSuspendedWorkStays() {
    Scenario scenario = fragmented();
    scenario.rule("pin").pin(scenario.workload("big"), "stateful");
    assertThat(waves(scenario, "place-pending")).isEqualTo("s1>b:1 s2>b:1 | new>a:1");
    scenario.rule("hold").hold(scenario.workload("s1"), "queued");
    assertThat(waves(scenario, "place-pending")).isEmpty();
    assertThat(run(scenario, Budget.UNLIMITED, "drain=a").notes())
        .contains("Still on a: test/big, test/s1.");
  }

  @Test
  void roomIsMadeForAVictimInTurn() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 4),
            cluster("b", 4),
            cluster("c", 4),
            on("a:1", job("x", 4, "a", "b")),
            on("b:1", job("y", 4, "b", "c")),
            job("new", 4, "a"));
    assertThat(waves(scenario, "place-pending")).isEqualTo("y>c:1 | x>b:1 | new>a:1");
  }

  @Test
  void anAffinityGroupMovesAsOne() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 8),
            cluster("b", 8),
            on("a:1", job("x", 4).affinityGroup("g=1")),
            on("a:1", job("y", 4).affinityGroup("g=1")),
            job("new", 2, "a"));
    assertThat(waves(scenario, "place-pending")).isEqualTo("x>b:1 y>b:1 | new>a:1");
    assertThat(run(scenario, Budget.UNLIMITED.withMoves(1), "place-pending").waves()).isEmpty();
  }

  @Test
  void aBudgetThatFallsShortSaysWhatMoreMovesWouldBuy() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 8),
            cluster("b", 8),
            on("a:1", job("x", 4)),
            on("a:1", job("y", 4)),
            job("n1", 4, "a"),
            job("n2", 4, "a"));
    Operation operation = run(scenario, Budget.UNLIMITED.withMoves(1), "place-pending");
    assertThat(operation.outcomes())
        .containsExactly(
            new Outcome(
                Goal.parse("place-pending"),
                "bindings pending",
                2,
                1,
                0,
                false,
                List.of(
                    new Outcome.Staying(
                        new WorkloadId("test", "n2"),
                        "budget",
                        "the budget does not cover the moves that it needs"))));
    assertThat(operation.notes())
        .containsExactly(
            "With no budget, 2 moves in all would bring bindings pending from 1 to 0.");
    assertThat(
            run(scenario, new Budget(1, Budget.ANY, Budget.ANY, 60, false), "place-pending")
                .waves())
        .isEmpty();
  }

  @Test
  void aSwapBetweenFullClustersDipsOnceUnlessDowntimeIsForbidden() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 4),
            cluster("b", 4),
            on("a:1", job("x", 4, "b")),
            on("b:1", job("y", 4).priority(5)));
    assertThat(waves(scenario, "fix-drift")).isEqualTo("x>b:1! y>a:1");
    Operation careful =
        run(scenario, new Budget(Budget.ANY, Budget.ANY, Budget.ANY, 0, true), "fix-drift");
    assertThat(careful.waves()).isEmpty();
    assertThat(careful.notes())
        .containsExactly("Some moves were left out because they need downtime.");
  }

  @Test
  void aTwinLeavesBeforeTheOtherArrives() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 9),
            cluster("b", 9),
            cluster("c", 9),
            on("a:1", job("x", 1, "a", "b").antiAffinityGroup("t=1")),
            on("b:1", job("y", 1, "b", "c").antiAffinityGroup("t=1")));
    assertThat(waves(scenario, "drain=a")).isEqualTo("y>c:1 | x>b:1");
  }

  @Test
  void ofTwoTwinsThatShareAClusterOneMoves() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 9),
            cluster("b", 9),
            cluster("c", 9),
            on("a:1", job("x", 1).antiAffinityGroup("t=1")),
            on("a:1", job("y", 1).antiAffinityGroup("t=1")));
    Operation operation = run(scenario, Budget.UNLIMITED, "fix-drift");
    assertThat(operation.moves()).isEqualTo(1);
    assertThat(operation.plan().decisions()).allMatch(each -> each.drift().isEmpty());
  }

  @Test
  void failbackReturnsToTheFirstTerm() {
    Placement.Builder terms =
        oneCluster()
            .terms(
                List.of(
                    new Placement.Term(0, "home", only("a"), List.of()),
                    new Placement.Term(1, "spare", only("b"), List.of())));
    Scenario scenario =
        Scenario.of(
            cluster("a", 4),
            cluster("b", 4),
            on("b:2", workload("x", 2, "cpu=1", terms).currentTerm("spare")));
    Operation operation = run(scenario, Budget.UNLIMITED, "failback");
    assertThat(waves(operation)).isEqualTo("x>a:2");
    assertThat(operation.plan().decisions().get(0).term()).isEqualTo("home");
  }

  @Test
  void levelShiftsOnlyAsManyReplicasAsEvenOutTheUse() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 20),
            cluster("b", 20),
            on("a:16", workload("web", 16, "cpu=1", dynamic())));
    assertThat(waves(scenario, "level")).isEqualTo("web>a:8,b:8");
    assertThat(waves(run(scenario, new Budget(Budget.ANY, 3, Budget.ANY, 0, false), "level")))
        .isEqualTo("web>a:13,b:3");
  }

  @Test
  void anEarlierGoalIsNotUndoneByALaterOne() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 10),
            cluster("b", 10),
            on("a:1", job("x", 2)),
            on("a:1", job("y", 2)),
            on("b:1", job("z", 4)));
    assertThat(waves(scenario, "consolidate", "level")).isEqualTo("z>a:1");
    assertThat(waves(scenario, "level", "consolidate")).isEmpty();
  }

  @Test
  void surviveSpreadsAServiceBeyondItsZone() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 20).zones(List.of("z1")),
            cluster("b", 20).zones(List.of("z1")),
            cluster("c", 20).zones(List.of("z2")),
            on("a:4", workload("web", 4, "cpu=1", dynamic())));
    assertThat(waves(scenario, "survive=zone")).isEqualTo("web>a:2,c:2");
  }

  @Test
  void surviveFreesTheOnlyFallback() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 4),
            cluster("b", 4),
            cluster("c", 4),
            on("a:1", job("picky", 4, "a", "b")),
            on("b:1", job("easy", 4)));
    assertThat(waves(scenario, "survive=cluster")).isEqualTo("easy>c:1");
  }

  @Test
  void preemptionStopsTheLowestAndOnlyWhatCannotMove() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 9),
            cluster("b", 3),
            on("a:1", job("low", 3, "a").priority(1)),
            on("a:1", job("free", 3).priority(1)),
            on("a:1", job("mid", 3, "a").priority(2)),
            job("urgent", 6, "a").priority(9));
    assertThat(waves(scenario, "place-pending")).isEmpty();
    scenario.rule("preemption").mayPreempt(scenario.workload("urgent"), "switched on");
    Operation operation = run(scenario, Budget.UNLIMITED, "place-pending");
    assertThat(waves(operation)).isEqualTo("free>b:1 | low>! urgent>a:1");
    assertThat(operation.plan().decisions())
        .filteredOn(each -> each.status() == Status.PENDING)
        .map(Decision::reason)
        .containsExactly("preempted by test/urgent");
  }

  @Test
  void preemptionFreesQuotaToo() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 99),
            new Quota("test", "q", Resources.parse("cpu=4"), List.of()),
            on("a:1", job("low", 4)),
            job("urgent", 4).priority(9));
    scenario.rule("preemption").mayPreempt(scenario.workload("urgent"), "switched on");
    assertThat(waves(scenario, "place-pending")).isEqualTo("low>! urgent>a:1");
  }

  @Test
  void theVerifierRefusesAStopThatNothingHigherGainsFrom() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 4), on("a:1", job("low", 4).priority(1)), job("new", 4).priority(1));
    Verdicts verdicts = scenario.rule("test");
    verdicts.replan(scenario.workload("low"), "may move");
    verdicts.mayPreempt(scenario.workload("new"), "switched on");
    List<Proposal> plan =
        List.of(
            new Proposal(scenario.workload("low"), List.of(), false, List.of()),
            new Proposal(scenario.workload("new"), shares("a:1"), true, List.of()));
    assertThat(Verifier.violations(scenario.fleet(), scenario.rulings(), plan))
        .containsExactly("test/low has no cluster, and nothing preempts it");
    verdicts.prioritize(scenario.workload("new"), 2, "urgent");
    assertThat(Verifier.violations(scenario.fleet(), scenario.rulings(), plan)).isEmpty();
  }

  @Test
  void theVerifierRefusesAnOverlapThatDoesNotFit() {
    Scenario scenario = Scenario.of(cluster("a", 4), cluster("b", 3), on("a:1", job("x", 4)));
    assertThat(
            Verifier.duringWave(
                scenario.fleet(),
                scenario.rulings(),
                List.of(new Proposal(scenario.workload("x"), shares("a:1 b:1"), false, List.of()))))
        .containsExactly("b's capacity is over by 1 cpu");
  }

  @Test
  void aCancelledRunStillGivesAValidPlan() {
    Scenario scenario = fragmented();
    Progress cancelled =
        new Progress() {
          @Override
          public boolean stopRequested() {
            return true;
          }
        };
    Operation operation =
        Rebalancer.rebalance(
            scenario.fleet(),
            scenario.rulings(),
            new RebalanceOptions(List.of(Goal.parse("place-pending")), Budget.UNLIMITED),
            PlanOptions.defaults().withProgress(cancelled));
    assertThat(operation.plan().ending()).isEqualTo(Ending.INTERRUPTED);
    assertThat(operation.waves()).isEmpty();
  }

  @Test
  void aLateRunStillPlacesWhatFitsFreeRoom() {
    Scenario scenario = Scenario.of(cluster("a", 5), job("x", 2), job("y", 3), job("z", 9));
    Operation late =
        Rebalancer.rebalance(
            scenario.fleet(),
            scenario.rulings(),
            new RebalanceOptions(List.of(Goal.parse("level")), Budget.UNLIMITED),
            PlanOptions.defaults().withTimeLimit(Duration.ofNanos(1)));
    assertThat(late.plan().ending()).isEqualTo(Ending.TIME_LIMIT);
    assertThat(waves(late)).isEqualTo("x>a:1 y>a:1");
  }
}
