package dev.berth.engine.search;

import static dev.berth.engine.kit.Fleets.cluster;
import static dev.berth.engine.kit.Fleets.dynamic;
import static dev.berth.engine.kit.Fleets.oneCluster;
import static dev.berth.engine.kit.Fleets.only;
import static dev.berth.engine.kit.Fleets.shares;
import static dev.berth.engine.kit.Fleets.workload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.kit.Fleets;
import dev.berth.engine.kit.RandomFleets;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.NodeGrade;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Topology;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Progress;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.plan.SolverConfigException;
import dev.berth.engine.plan.Status;
import dev.berth.engine.plan.Tier;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.verify.Verifier;
import dev.berth.engine.waves.Waves;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SearchTest {
  private static final PlanOptions DEFAULTS = PlanOptions.defaults();

  private static Workload.Builder job(String name, int age, int cpu) {
    return workload(name, 1, "cpu=" + cpu, oneCluster()).created(Fleets.START.plusSeconds(age));
  }

  private static Scenario stranding() {
    return Scenario.of(
        cluster("big", "cpu=10"), cluster("small", "cpu=6"), job("early", 0, 5), job("late", 1, 9));
  }

  @Test
  void pendingWorkIsRelocatedToPlaceMore() {
    Plan plan = stranding().plan();

    assertThat(Scenario.layouts(plan)).isEqualTo("early=small:1, late=big:1");
    assertThat(plan.gain()).isEqualTo(1);
    assertThat(plan.optimal()).isTrue();
    assertThat(plan.decisions().get(0).difference())
        .isEqualTo("Karmada would choose big:1; this leaves room for other bindings");
  }

  @Test
  void aCeilingThatTooFewClustersCannotMeetIsProvedImpossible() {
    Workload lone = workload("lone", 10, "cpu=1", oneCluster()).build();
    Scenario scenario =
        Scenario.of(cluster("a", "cpu=20"), cluster("b", "cpu=20"), lone, job("other", 0, 1));
    scenario.rule("not-all-in-one").atMostPercent(lone, Topology.CLUSTER, 80, "it may fail");

    Plan plan = scenario.plan();

    assertThat(plan.count(Status.PLACED)).isEqualTo(1);
    assertThat(plan.optimal()).isTrue();
  }

  @Test
  void aReservationOnEachClusterBindsEachShareOfALayout() {
    Cluster a = cluster("a", "cpu=6").build();
    Cluster b = cluster("b", "cpu=6").build();
    Scenario scenario =
        Scenario.of(
            a,
            b,
            workload("wide", 7, "cpu=1", Fleets.dynamic()).created(Fleets.START),
            job("late", 1, 1));
    scenario.rule("margin").reserve(a, "cpu=4", "system pods");
    scenario.rule("margin").reserve(b, "cpu=1", "system pods");

    assertThat(scenario.layouts()).isEqualTo("late=, wide=a:2 b:5");
  }

  @Test
  void aWholeGroupMovesToWhereItsLastMemberMayGo() {
    Scenario scenario =
        Scenario.of(
            cluster("a", "cpu=20"),
            cluster("b", "cpu=9"),
            job("x", 0, 3).affinityGroup("g=1"),
            job("y", 1, 3).affinityGroup("g=1"),
            job("z", 2, 3)
                .affinityGroup("g=1")
                .placement(oneCluster().affinity(only("b")).build()));

    assertThat(scenario.layouts()).isEqualTo("x=b:1, y=b:1, z=b:1");
  }

  @Test
  void aGroupOfHundredsMovesForItsLastMember() {
    List<Object> objects =
        new ArrayList<>(List.of(cluster("a", "cpu=900"), cluster("b", "cpu=300")));
    IntStream.range(0, 200)
        .forEach(index -> objects.add(job("j" + index, index, 1).affinityGroup("g=1")));
    objects.add(
        job("last", 200, 1)
            .affinityGroup("g=1")
            .placement(oneCluster().affinity(only("b")).build()));

    assertThat(Scenario.of(objects.toArray()).plan().count(Status.PLACED)).isEqualTo(201);
  }

  @Test
  void moreBindingsBeatAnOlderOneAndAHigherPriorityBeatsMore() {
    Object[] many = {cluster("a", "cpu=6"), job("old", 0, 6), job("p", 1, 3), job("q", 2, 3)};
    assertThat(Scenario.of(many).layouts()).isEqualTo("old=, p=a:1, q=a:1");

    many[1] = job("old", 0, 6).priority(1);
    assertThat(Scenario.of(many).layouts()).isEqualTo("old=a:1, p=, q=");
  }

  @Test
  void aRivalCannotTakeAClusterThatHasWeightForARunningMember() {
    Scenario scenario =
        Scenario.of(
            cluster("a", "cpu=9"),
            cluster("b", "cpu=9"),
            workload("even", 4, "cpu=1", Fleets.placement(Strategy.WEIGHTED))
                .clusters(shares("a:1"))
                .antiAffinityGroup("g=1")
                .created(Fleets.START),
            job("rival", 1, 1)
                .antiAffinityGroup("g=1")
                .placement(oneCluster().affinity(only("a")).build()));

    assertThat(scenario.layouts()).isEqualTo("even=a:2 b:2, rival=");
  }

  @Test
  void anImpossibleOrBrokenBindingDoesNotSinkTheBatch() {
    Plan plan =
        Scenario.of(
                cluster("a", "cpu=4"),
                job("fine", 2, 1),
                job("huge", 0, 99),
                workload("lost", 2, "cpu=1", dynamic())
                    .clusters(shares("gone:2"))
                    .placementChanged(false))
            .plan();

    assertThat(Scenario.layouts(plan)).isEqualTo("fine=a:1, huge=, lost=gone:2");
    assertThat(plan.optimal()).isTrue();
    assertThat(plan.decisions().get(2).drift())
        .extracting(Obstacle::text)
        .containsExactly("the cluster is not in the input");
  }

  @Test
  void anOverfullFleetIsFilledToItsProvedBound() {
    List<Object> objects =
        new ArrayList<>(List.of(cluster("a", "cpu=100"), cluster("b", "cpu=60")));
    IntStream.range(0, 120).forEach(index -> objects.add(job("j" + index, index, 1 + index % 4)));

    // The 30 jobs each of 1 and of 2 cpu leave 70, which 23 of 3 cpu fill.
    assertThat(Scenario.of(objects.toArray()).plan().tiers())
        .singleElement()
        .satisfies(tier -> assertThat(List.of(tier.placed(), tier.bound())).containsOnly(83));
  }

  @Test
  void theBoundKnowsThatRivalsNeedAClusterEachAndThatPodsNeedNodes() {
    List<Object> rivals = new ArrayList<>(List.of(cluster("a", "cpu=99"), cluster("b", "cpu=99")));
    List<Object> pods =
        new ArrayList<>(
            List.of(
                cluster("a", "cpu=99")
                    .grades(List.of(new NodeGrade(1, Resources.parse("cpu=1"), 2)))));
    IntStream.range(0, 5)
        .forEach(
            index -> {
              rivals.add(job("j" + index, index, 1).antiAffinityGroup("g=1"));
              pods.add(job("j" + index, index, 1));
            });

    assertThat(Scenario.of(rivals.toArray()).plan().tiers())
        .containsExactly(new Tier(0, 5, 2, 2, 2));
    assertThat(Scenario.of(pods.toArray()).plan().tiers()).containsExactly(new Tier(0, 5, 2, 2, 2));
  }

  @Test
  void aStoppedSearchGivesTheValidPlanThatItHasAndSaysSo() {
    Progress impatient =
        new Progress() {
          @Override
          public boolean stopRequested() {
            return true;
          }
        };

    Plan interrupted = stranding().plan(DEFAULTS.withProgress(impatient));
    Plan late = stranding().plan(DEFAULTS.withTimeLimit(Duration.ZERO));

    assertThat(Scenario.layouts(interrupted))
        .isEqualTo(Scenario.layouts(late))
        .isEqualTo("early=big:1, late=");
    assertThat(interrupted.ending()).isEqualTo(Ending.INTERRUPTED);
    assertThat(late.ending()).isEqualTo(Ending.TIME_LIMIT);
    assertThat(late.gap()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 4, 5})
  void noScoreIsCorruptedUnderFullAssert(long seed) {
    PlanOptions checked =
        DEFAULTS.withSolver(
            new SolverChoice(
                "checked", SolverChoice.named("fast").xml().replace("NO_ASSERT", "FULL_ASSERT")));
    Scenario scenario = RandomFleets.withUserVerdicts(seed, RandomFleets.fleet(seed, 4, 8, 4));
    scenario.rule("level").level("cpu", 1, "so that every run refines");

    assertThat(Scenario.layouts(scenario.plan(checked)))
        .isEqualTo(
            Scenario.layouts(scenario.plan(DEFAULTS.withSolver(SolverChoice.named("fast")))));
  }

  private static final PlanOptions STOCK =
      DEFAULTS.withSolver(
          new SolverChoice(
              "stock",
              "<solver><localSearch><termination><moveCountLimit>400</moveCountLimit></termination></localSearch></solver>"));

  @Test
  void timefoldsOwnMovesPlaceMoreThanTheStart() {
    Scenario scenario = stranding();
    Problem problem = new Problem(scenario.fleet(), scenario.rulings(), Catalogue.CONSTRAINTS);
    assertThat(stockRound(problem, true).placed()).containsExactly(2);
  }

  /** The ledger filters no stock move, so only the constraints keep these plans valid. */
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
  void timefoldsOwnMovesBuildAValidPlanFromNothing(long seed) {
    Scenario scenario = RandomFleets.withUserVerdicts(seed, RandomFleets.fleet(seed, 4, 14, 4));
    Problem problem = new Problem(scenario.fleet(), scenario.rulings(), Catalogue.CONSTRAINTS);
    Ledger ledger = stockRound(problem, false);

    assertThat(Arrays.stream(ledger.placed()).sum()).isPositive();
    assertThat(
            Verifier.betweenWaves(
                scenario.fleet(),
                scenario.rulings(),
                problem.items().stream()
                    .map(item -> Waves.proposal(problem, item, ledger.layout(item)))
                    .toList()))
        .isEmpty();
  }

  private static Ledger stockRound(Problem problem, boolean oneAtATimeFirst) {
    Ledger ledger = new Ledger(problem);
    Deadline deadline = new Deadline(STOCK);
    if (oneAtATimeFirst) {
      new OneAtATime(ledger, deadline).run(null);
    }
    OneAtATimePlan reference = new OneAtATimePlan(problem, ledger.snapshot(), item -> null, false);
    Round.Setting setting =
        new Round.Setting(
            ledger,
            new LoneOptions(problem),
            reference,
            new SingleBindingDescent(ledger, reference, deadline),
            new SplittableRandom(0),
            deadline);
    new Round(
            setting,
            Round.Goal.WANDER,
            problem.movable(),
            new double[problem.supply().rows()],
            ledger.placed().clone())
        .solve(Timefold.of(STOCK.solver()), deadline);
    return ledger;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<solutionClass>java.lang.String</solutionClass>",
        "<entityClass>java.lang.String</entityClass>",
        "<scoreDirectorFactory/>",
        "<monitoring/>",
        "<daemon>true</daemon>",
        "<constructionHeuristic/>"
      })
  void aPartThatWouldHaveNoEffectIsRefused(String part) {
    PlanOptions options =
        DEFAULTS.withSolver(
            new SolverChoice("default", "<solver>" + part + "<localSearch/></solver>"));
    assertThatThrownBy(() -> Scenario.of(cluster("a", "cpu=1")).plan(options))
        .isInstanceOf(SolverConfigException.class)
        .hasMessageContaining("remove <" + part.split("[<>/]", -1)[1] + ">");
  }

  @Test
  void aBrokenConfigurationIsRefusedEvenWhereNoSearchIsNeeded() {
    assertThatThrownBy(
            () ->
                Scenario.of(cluster("a", "cpu=1"))
                    .plan(
                        DEFAULTS.withSolver(
                            new SolverChoice("mine.xml", "<solver><nonsense/></solver>"))))
        .isInstanceOf(SolverConfigException.class)
        .hasMessageContaining("mine.xml")
        .hasMessageContaining("nonsense");
  }
}
