package dev.berth.engine;

import static dev.berth.engine.kit.Fleets.cluster;
import static dev.berth.engine.kit.Fleets.oneCluster;
import static dev.berth.engine.kit.Fleets.only;
import static dev.berth.engine.kit.Fleets.placement;
import static dev.berth.engine.kit.Fleets.shares;
import static dev.berth.engine.kit.Fleets.workload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.kit.BruteForce;
import dev.berth.engine.kit.Fleets;
import dev.berth.engine.kit.RandomFleets;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.plan.Status;
import dev.berth.engine.plan.Tier;
import dev.berth.engine.verify.Proposal;
import dev.berth.engine.verify.Verifier;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

/** A lower priority never makes a higher one partial. */
@PropertyDefaults(tries = 60, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
class PartialPriorityTest {
  private static final PlanOptions FAST =
      PlanOptions.defaults().withSolver(SolverChoice.named("fast"));

  private static Workload.Builder agent(int cpu) {
    return workload("agent", 1, "cpu=" + cpu, placement(Strategy.DUPLICATED)).priority(9);
  }

  private static Workload.Builder job(String name, int cpu, String... clusters) {
    return workload(name, 1, "cpu=" + cpu, oneCluster().affinity(only(clusters)));
  }

  private static Scenario onTwoClusters(Object... objects) {
    List<Object> all = new ArrayList<>(List.of(objects));
    all.addAll(
        List.of(cluster("a", "cpu=6").useKnown(false), cluster("b", "cpu=6").useKnown(false)));
    return Scenario.of(all.toArray());
  }

  private static Scenario withElasticTraining() {
    Scenario scenario =
        onTwoClusters(
            workload("train", 11, "cpu=1", Fleets.dynamic()).priority(9),
            job("x", 2, "a"),
            job("y", 1, "a", "b"));
    scenario.rule("elastic").allowPartial(scenario.workload("train"), 2, "two will do");
    return scenario;
  }

  @Example
  void aFanOutKeepsItsClustersAndTheCountIsProved() {
    Plan plan = onTwoClusters(agent(3), job("x", 4, "b"), job("y", 3, "a")).plan();
    assertThat(Scenario.layouts(plan)).isEqualTo("agent=a:1 b:1, x=, y=a:1");
    assertThat(plan.optimal()).isTrue();
  }

  @Example
  void anEqualPriorityMayStillTakeACluster() {
    assertThat(onTwoClusters(agent(3), job("x", 4, "b").priority(9), job("y", 4, "a")).layouts())
        .isEqualTo("agent=a:1, x=b:1, y=");
  }

  @Example
  void elasticWorkKeepsItsReplicasAndTheCountIsProved() {
    Plan plan = withElasticTraining().plan();
    assertThat(plan.decisions())
        .extracting(Decision::status)
        .containsExactly(Status.PLACED, Status.PENDING, Status.PLACED);
    assertThat(plan.optimal()).isTrue();
  }

  @Example
  void aSettledDuplicateHasANewClusterFirst() {
    Plan plan =
        onTwoClusters(agent(3).clusters(shares("a:1")).placementChanged(false), job("x", 4, "b"))
            .plan();
    assertThat(Scenario.layouts(plan)).isEqualTo("agent=a:1 b:1, x=");
    assertThat(plan.optimal()).isTrue();
  }

  @Example
  void quotaGoesToTheHigherPriority() {
    Quota quota = new Quota("test", "quota", Resources.parse("cpu=5"), List.of());
    Plan plan = onTwoClusters(agent(2), job("x", 3, "a", "b"), quota).plan();
    assertThat(Scenario.layouts(plan)).isEqualTo("agent=a:1 b:1, x=");
    assertThat(plan.optimal()).isTrue();
  }

  @Example
  void roomThatALowerPriorityFreesGoesUpwardsEvenWithNoTimeToSearch() {
    Scenario scenario =
        onTwoClusters(
            agent(3),
            workload("shrinks", 1, "cpu=1", Fleets.dynamic())
                .priority(5)
                .clusters(shares("b:6"))
                .placementChanged(false),
            job("x", 4, "b"));
    assertThat(Scenario.layouts(scenario.plan(FAST.withTimeLimit(Duration.ZERO))))
        .isEqualTo("agent=a:1 b:1, shrinks=b:1, x=");
  }

  @Example
  void anEqualMovesAsideThoughALowerPriorityLosesItsPlace() {
    Scenario scenario =
        Scenario.of(
            cluster("a", "cpu=9"),
            cluster("b", "cpu=3"),
            cluster("c", "cpu=8"),
            workload("agent", 1, "cpu=3", placement(Strategy.DUPLICATED).affinity(only("a", "b")))
                .priority(9),
            job("older", 7, "a", "c").priority(9).created(Fleets.START),
            job("x", 8, "c"));
    assertThat(scenario.layouts()).isEqualTo("agent=a:1 b:1, older=c:1, x=");
  }

  @Example
  void anOlderEqualStillComesBeforeCompleteness() {
    Scenario scenario =
        Scenario.of(
            cluster("a", "cpu=6"),
            cluster("b", "cpu=6"),
            agent(3).created(Fleets.START),
            job("older", 6, "b").priority(9).created(Fleets.START.plusSeconds(1)),
            job("younger", 3, "b").priority(9).created(Fleets.START.plusSeconds(2)),
            job("x", 1, "a"));
    assertThat(scenario.layouts()).isEqualTo("agent=a:1, older=b:1, x=a:1, younger=");
  }

  @Example
  void theVerifierObjectsOnlyWhereALowerPriorityHasTheRoom() {
    String objection = "is partial, and a lower priority takes its room";
    assertThat(violations(onTwoClusters(agent(3), job("x", 4, "b")), "a:1", "b:1"))
        .singleElement()
        .asString()
        .contains("agent", objection);
    assertThat(violations(onTwoClusters(agent(3), job("x", 4, "b").priority(9)), "a:1", "b:1"))
        .isEmpty();
    assertThat(violations(withElasticTraining(), "a:4 b:6", "a:1", ""))
        .singleElement()
        .asString()
        .contains("train", objection);
    assertThat(violations(withElasticTraining(), "a:5 b:6", "", "a:1")).isEmpty();
  }

  @Example
  void theVerifierBlamesAMoveOnlyIfItCouldHaveWaited() {
    Workload.Builder mover = job("x", 4, "b").clusters(shares("a:1")).placementChanged(true);
    assertThat(violations(onTwoClusters(agent(3), mover), "a:1", "b:1"))
        .as("the agent has the room that the move frees")
        .isEmpty();
    Scenario roomy =
        Scenario.of(cluster("a", "cpu=7").useKnown(false), cluster("b", "cpu=6"), agent(3), mover);
    assertThat(violations(roomy, "a:1", "b:1")).singleElement().asString().contains("is partial");
  }

  private static List<String> violations(Scenario scenario, String... layouts) {
    List<Workload> workloads = scenario.fleet().workloads();
    return Verifier.ofBatch(
        scenario.fleet(),
        scenario.rulings(),
        IntStream.range(0, layouts.length)
            .mapToObj(
                at ->
                    new Proposal(
                        workloads.get(at), shares(layouts[at]), !layouts[at].isEmpty(), List.of()))
            .toList());
  }

  /** The fleet with three priorities, many fan-outs, and many that may run with one replica. */
  private static Scenario elastic(long seed, Fleet fleet) {
    Random random = new Random(seed);
    List<Workload> workloads = new ArrayList<>();
    for (Workload each : fleet.workloads()) {
      Workload.Builder builder = each.toBuilder().priority(random.nextInt(3));
      if (random.nextInt(3) == 0) {
        builder.placement(placement(Strategy.DUPLICATED).build());
      }
      // A pure scale-up declines valid layouts that lower a count, which brute force would take.
      workloads.add(
          builder
              .placementChanged(each.placementChanged() || each.placedReplicas() != each.replicas())
              .build());
    }
    Fleet changed = Fleet.of(fleet.clusters(), workloads, fleet.quotas());
    Scenario scenario =
        seed % 2 == 0 ? new Scenario(changed) : RandomFleets.withUserVerdicts(seed, changed);
    workloads.stream()
        .filter(each -> random.nextBoolean())
        .forEach(each -> scenario.rule("elastic").allowPartial(each, 1, "one will do"));
    return scenario;
  }

  @Property(seed = "1")
  void theVerifierAcceptsEveryPlanAndEachIsWithinItsBound(
      @ForAll @LongRange(max = 1L << 40) long seed) {
    Plan plan = elastic(seed, RandomFleets.fleet(seed, 5, 14, 5)).plan(FAST);
    assertThat(plan.verified()).isTrue();
    assertThat(plan.tiers())
        .allSatisfy(tier -> assertThat(tier.placed()).isLessThanOrEqualTo(tier.bound()));
  }

  @Property(seed = "2")
  void onTinyFleetsTheCountsAreThoseOfBruteForce(@ForAll @LongRange(max = 1L << 40) long seed) {
    Scenario scenario = elastic(seed, RandomFleets.fleet(seed, 3, 4, 2));
    assertThat(scenario.plan().tiers().stream().map(Tier::placed).toList())
        .isEqualTo(new BruteForce(scenario).bestCounts());
  }

  @Property(seed = "3")
  void addingLowerPrioritiesTakesNothingFromAHigherOne(
      @ForAll @LongRange(max = 1L << 40) long seed) {
    Random random = new Random(seed);
    List<Object> objects = new ArrayList<>();
    IntStream.range(0, 4)
        .forEach(at -> objects.add(cluster("c" + at, "cpu=" + (3 + random.nextInt(8)))));
    objects.add(agent(1 + random.nextInt(4)));
    objects.add(workload("train", 4 + random.nextInt(20), "cpu=1", Fleets.dynamic()).priority(5));
    List<Long> alone = replicasOfTheHigher(objects);
    for (int count = 1 + random.nextInt(20); count > 0; count--) {
      objects.add(
          job("x" + count, 1 + random.nextInt(4), "c" + random.nextInt(4), "c" + random.nextInt(4))
              .priority(random.nextInt(2)));
    }
    assertThat(replicasOfTheHigher(objects)).isEqualTo(alone);
  }

  private static List<Long> replicasOfTheHigher(List<Object> objects) {
    Scenario scenario = Scenario.of(objects.toArray());
    scenario.rule("elastic").allowPartial(scenario.workload("train"), 1, "one will do");
    return scenario.plan(FAST).decisions().stream()
        .filter(each -> each.priority() >= 5)
        .map(each -> each.clusters().stream().mapToLong(Share::replicas).sum())
        .toList();
  }

  @Test
  void amongManyPartialPrioritiesTheOneThatCanGainTakesItsRoomBack() {
    List<Object> objects =
        new ArrayList<>(
            List.of(
                Fleets.cluster("a", "cpu=100"),
                Fleets.cluster("tiny", "cpu=1"),
                Fleets.cluster("b", "cpu=4")));
    IntStream.range(0, 6)
        .forEach(
            at ->
                objects.add(
                    Fleets.workload(
                            "agent" + at,
                            1,
                            "cpu=2",
                            Placement.builder().affinity(Fleets.only("a", "tiny")))
                        .priority(20 + at)));
    objects.add(
        Fleets.workload("wide", 1, "cpu=3", Placement.builder().affinity(Fleets.only("a", "b")))
            .priority(9));
    objects.add(
        Fleets.workload("mover", 1, "cpu=2", Fleets.oneCluster().affinity(Fleets.only("a")))
            .clusters(Fleets.shares("b:1"))
            .placementChanged(true)
            .priority(5));
    objects.add(Fleets.workload("job", 1, "cpu=4", Fleets.oneCluster().affinity(Fleets.only("b"))));

    assertThat(
            Scenario.layouts(
                Scenario.of(objects.toArray()).plan(FAST.withTimeLimit(Duration.ZERO))))
        .contains("wide=a:1 b:1", "job=,");
  }
}
