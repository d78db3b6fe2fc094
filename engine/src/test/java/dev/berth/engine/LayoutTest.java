package dev.berth.engine;

import static dev.berth.engine.kit.Fleets.cluster;
import static dev.berth.engine.kit.Fleets.dynamic;
import static dev.berth.engine.kit.Fleets.oneCluster;
import static dev.berth.engine.kit.Fleets.only;
import static dev.berth.engine.kit.Fleets.placement;
import static dev.berth.engine.kit.Fleets.shares;
import static dev.berth.engine.kit.Fleets.spread;
import static dev.berth.engine.kit.Fleets.workload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Component;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Node;
import dev.berth.engine.model.NodeGrade;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Requirements;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Topology;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.plan.Status;
import dev.berth.engine.verdict.Verdicts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How one binding is laid out, by Karmada's strategies and by what only Berth's rules can say. */
class LayoutTest {
  private static Cluster.Builder site(String name, int cpu, String region, String zone) {
    return cluster(name, "cpu=" + cpu).region(region).zones(List.of(zone));
  }

  private static Scenario fourSites(Workload.Builder workload) {
    return Scenario.of(
        site("a", 120, "east", "e1"),
        site("b", 60, "east", "e2"),
        site("c", 40, "west", "w1"),
        site("d", 20, "west", "w1"),
        workload);
  }

  private static Workload.Builder web(int replicas, Placement.Builder placement) {
    return workload("web", replicas, "cpu=1", placement);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      a duplicate skips what lacks room      | DUPLICATED | 50  |            | false | a:50 b:50
      no weights means even                  | WEIGHTED   | 10  |            | false | a:3 b:3 c:2 d:2
      dynamic follows free room              | DYNAMIC    | 12  |            | false | a:6 b:3 c:2 d:1
      a scale-up adds to what runs           | DYNAMIC    | 16  | d:4        | false | a:6 b:3 c:2 d:5
      a scale-down cuts in proportion        | DYNAMIC    | 4   | b:6 d:2    | false | b:3 d:1
      a fresh start forgets what runs        | AGGREGATED | 8   | d:8        | true  | a:8
      aggregated grows where it is           | AGGREGATED | 8   | d:4        | false | d:8
      aggregated takes the fewest clusters   | AGGREGATED | 150 |            | false | a:100 b:50
      nothing is placed in part              | DYNAMIC    | 250 | a:1        | false | a:1
      no replicas means no clusters          | DYNAMIC    | 0   | a:3        | false |
      """)
  void strategies(
      String behaviour,
      Strategy strategy,
      int replicas,
      String running,
      boolean fresh,
      String expected) {
    Workload.Builder web =
        web(replicas, placement(strategy))
            .clusters(shares(Objects.toString(running, "")))
            .rescheduleRequested(fresh);
    Scenario scenario = fourSites(web);

    assertThat(scenario.layouts()).as(behaviour).isEqualTo("web=" + Objects.toString(expected, ""));
  }

  @Test
  void aZoneSpreadHoldsAndSaysWhyItDiffers() {
    Decision decision =
        fourSites(
                web(
                    2,
                    placement(
                        Strategy.AGGREGATED,
                        spread(Topology.ZONE, 2, 2),
                        spread(Topology.CLUSTER, 1, 3))))
            .decision("web");

    assertThat(decision.clusters()).isEqualTo(shares("a:1 b:1"));
    assertThat(decision.difference())
        .startsWith("Karmada would choose a:2, which breaks spread-constraint");
  }

  @Test
  void zonesWithTooLittleRoomArePassedOverAmongManyClusters() {
    List<Object> objects =
        new ArrayList<>(
            List.of(web(300, placement(Strategy.DYNAMIC, spread(Topology.ZONE, 1, 1)))));
    IntStream.range(0, 60)
        .forEach(index -> objects.add(site("roomy" + index, 20, "r", "z" + index % 6)));
    IntStream.range(0, 40).forEach(index -> objects.add(site("tiny" + index, 8, "r", "last")));

    assertThat(Scenario.of(objects.toArray()).decision("web").clusters())
        .hasSize(40)
        .allMatch(share -> share.cluster().startsWith("tiny"));
  }

  @Test
  void overflowTiersFillInOrder() {
    Placement.Term term =
        new Placement.Term(
            0,
            "own",
            only("d"),
            List.of(
                new Placement.Overflow(1, "rented", only("b", "c")),
                new Placement.Overflow(2, "last", only("a"))));

    assertThat(fourSites(web(30, dynamic().terms(List.of(term)))).layouts())
        .isEqualTo("web=b:6 c:4 d:20");
  }

  @Test
  void aFullTermGivesWayToTheNextEvenUnderFixedWeights() {
    List<Placement.Term> terms =
        List.of(
            new Placement.Term(0, "first", only("d"), List.of()),
            new Placement.Term(1, "second", only("a", "b"), List.of()));

    Decision decision =
        fourSites(web(30, placement(Strategy.WEIGHTED).terms(terms))).decision("web");

    assertThat(decision.clusters()).isEqualTo(shares("a:15 b:15"));
    assertThat(decision.term()).isEqualTo("second");
  }

  @Test
  void aPureScaleUpOfADuplicateWaitsRatherThanLeaveAFullCluster() {
    Decision decision =
        fourSites(
                web(30, placement(Strategy.DUPLICATED).affinity(only("a", "d")))
                    .clusters(shares("a:2 d:2"))
                    .placementChanged(false))
            .decision("web");

    assertThat(decision.status()).isEqualTo(Status.PENDING);
    assertThat(decision.clusters()).isEqualTo(shares("a:2 d:2"));
  }

  @Test
  void twoBillionReplicasAreDivided() {
    String room = "cpu=2000000, pods=2000000000";
    Scenario scenario =
        Scenario.of(
            cluster("a", room).zones(List.of("z1")),
            cluster("b", room).zones(List.of("z1")),
            cluster("c", room).zones(List.of("z2")),
            workload("web", 2_000_000_000, "cpu=1m", dynamic()));
    assertThat(scenario.layouts()).isEqualTo("web=a:666666667 b:666666667 c:666666666");

    scenario.rule("even").maxSkew(scenario.workload("web"), Topology.ZONE, 0, "even");
    assertThat(scenario.layouts()).isEqualTo("web=a:500000000 b:500000000 c:1000000000");
  }

  @Test
  void weightsApplyLevelByLevel() {
    Scenario scenario = fourSites(web(100, dynamic().affinity(only("a", "b", "c"))));
    Verdicts verdicts = scenario.rule("levels");
    Map.of("east", 70, "west", 30)
        .forEach(
            (region, weight) ->
                verdicts.weighDomain(
                    scenario.workload("web"), Topology.REGION, region, weight, "regions"));
    List.of("e1", "e2")
        .forEach(
            zone ->
                verdicts.weighDomain(scenario.workload("web"), Topology.ZONE, zone, 50, "zones"));

    assertThat(scenario.layouts()).isEqualTo("web=a:35 b:35 c:30");
  }

  @Test
  void aCeilingByRegionMovesOnlyTheExcess() {
    Scenario scenario = fourSites(web(20, dynamic()));
    scenario
        .rule("sixty")
        .atMostPercent(scenario.workload("web"), Topology.REGION, 60, "at most 60% in one region");

    assertThat(scenario.layouts()).isEqualTo("web=a:8 b:4 c:5 d:3");
  }

  @Test
  void aPreferenceFillsTheFavouriteFirst() {
    Scenario scenario = fourSites(web(26, dynamic().affinity(only("a", "d"))));
    scenario.rule("cheap").prefer(scenario.workload("web"), scenario.cluster("d"), 1, "cheap");

    assertThat(scenario.layouts()).isEqualTo("web=a:6 d:20");
  }

  @Test
  void aPartialPlacementTakesWhatThereIs() {
    Scenario scenario = fourSites(web(30, dynamic().affinity(only("d"))));
    scenario.rule("elastic").allowPartial(scenario.workload("web"), 10, "it is elastic");
    scenario.rule("spare").reserve(scenario.cluster("d"), "cpu=5", "kept for failover");

    assertThat(scenario.decision("web"))
        .extracting(Decision::status, Decision::clusters)
        .containsExactly(Status.PARTIAL, shares("d:15"));
  }

  @Test
  void realRoomIsUsedBeforeGrowth() {
    Scenario scenario = fourSites(web(70, dynamic().affinity(only("c", "d"))));
    scenario.rule("autoscaler").headroom(scenario.cluster("d"), "cpu=500", "it can grow");

    Plan plan = scenario.plan();

    assertThat(Scenario.layouts(plan)).isEqualTo("web=c:40 d:30");
    assertThat(plan.clusters().get(3).growth()).isEqualTo(Resources.parse("cpu=10"));
  }

  @Test
  void eightFreeGpusOnEightNodesAreNoRoomForAnEightGpuPod() {
    List<Node> scattered =
        IntStream.range(0, 8)
            .mapToObj(
                index ->
                    new Node(
                        "n" + index,
                        Map.of(),
                        List.of(),
                        Resources.parse("nvidia.com/gpu=1, pods=9")))
            .toList();

    Decision decision =
        Scenario.of(
                cluster("a", "nvidia.com/gpu=8").nodes(scattered),
                workload("train", 1, "nvidia.com/gpu=8", oneCluster()))
            .decision("train");

    assertThat(decision)
        .extracting(Decision::status, Decision::rule)
        .containsExactly(Status.PENDING, "node-capacity");
  }

  @Test
  void podsArePackedOntoNodesJointly() {
    List<Object> objects =
        new ArrayList<>(
            List.of(
                cluster("a", "cpu=20")
                    .nodes(
                        Stream.of("m", "n")
                            .map(
                                name ->
                                    new Node(
                                        name,
                                        Map.of(),
                                        List.of(),
                                        Resources.parse("cpu=10, pods=9")))
                            .toList())));
    int[] sizes = {4, 4, 6, 6};
    IntStream.range(0, 4)
        .forEach(
            index -> objects.add(workload("j" + index, 1, "cpu=" + sizes[index], oneCluster())));

    assertThat(Scenario.of(objects.toArray()).plan().count(Status.PLACED)).isEqualTo(4);
  }

  @Test
  void aResourceThatModelsDoNotListIsJudgedOnTotals() {
    Scenario scenario =
        Scenario.of(
            cluster("a", "cpu=64, nvidia.com/gpu=2")
                .grades(List.of(new NodeGrade(3, Resources.parse("cpu=4"), 5))),
            workload("fits", 2, "cpu=3, nvidia.com/gpu=1", dynamic()),
            workload("wide", 1, "cpu=5", dynamic()));

    assertThat(scenario.layouts()).isEqualTo("fits=a:2, wide=");
    assertThat(
            Scenario.layouts(
                scenario.plan(PlanOptions.defaults().withSolver(SolverChoice.KARMADA))))
        .isEqualTo("fits=, wide=");
  }

  @Test
  void aComponentSetStaysWhereItIsWhileAnAnsweredEvictionLingers() {
    Requirements pod = Requirements.of(Resources.parse("cpu=15"));
    Workload.Builder flink =
        web(0, oneCluster())
            .needs(
                new Needs(
                    0, null, List.of(new Component("jm", 1, pod), new Component("tm", 1, pod))));

    assertThat(
            fourSites(flink.clusters(shares("d")).placementChanged(false).evictedFrom(List.of("c")))
                .layouts())
        .isEqualTo("web=d");
  }

  @Test
  void theBaselineKeepsKarmadasFaults() {
    PlanOptions baseline = PlanOptions.defaults().withSolver(SolverChoice.KARMADA);
    Plan overbooked = fourSites(web(50, placement(Strategy.DUPLICATED))).plan(baseline);
    Plan cleared =
        fourSites(web(2, dynamic().affinity(only("nowhere"))).clusters(shares("a:2")))
            .plan(baseline);

    assertThat(Scenario.layouts(overbooked)).isEqualTo("web=a:50 b:50 c:50 d:50");
    assertThat(Scenario.layouts(cleared)).isEqualTo("web=");
    assertThat(overbooked.verified()).isFalse();
  }
}
