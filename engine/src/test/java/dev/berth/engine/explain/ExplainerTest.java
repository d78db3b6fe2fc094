package dev.berth.engine.explain;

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
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Taint;
import dev.berth.engine.model.Topology;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Explanation;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.plan.Status;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ExplainerTest {
  private static Scenario fleet(Object... objects) {
    return Scenario.of(
        Stream.concat(
                Arrays.stream(objects),
                Stream.of(
                    cluster("a", "cpu=6").region("east"),
                    cluster("b", "cpu=2")
                        .region("west")
                        .taints(List.of(new Taint("busy", "", "NoSchedule")))))
            .toArray());
  }

  @Test
  void aPendingBindingGetsItsRuleAndNumbers() {
    Decision decision = fleet(workload("job", 1, "cpu=8", oneCluster())).decision("job");

    assertThat(decision)
        .extracting(Decision::rule, Decision::cause, Decision::reason)
        .containsExactly(
            "cluster-capacity",
            "larger than any eligible cluster",
            "needs 8 cpu; the largest eligible cluster has 6 in all (a)");
  }

  @Test
  void workThatOnlyWaitsForRoomGivesItsWholeSize() {
    Scenario scenario =
        Scenario.of(
            cluster("a", "cpu=40").used(Resources.parse("cpu=39.25")),
            workload("job", 5, "cpu=1500m", dynamic()));
    assertThat(scenario.decision("job"))
        .extracting(Decision::cause, Decision::reason)
        .containsExactly(
            "not enough cpu",
            "needs 7.5 cpu, 1.5 for each replica; the most free on an eligible cluster is 750m (a)");
    assertThat(scenario.explain("job").remedies()).containsExactly("free 6.75 cpu on a");
  }

  @Test
  void aClusterThatCanGrowIsNotTooSmall() {
    Scenario scenario =
        Scenario.of(
            cluster("a", "cpu=4")
                .used(Resources.parse("cpu=4"))
                .annotations(Map.of("berth.dev/headroom", "cpu=4")),
            workload("job", 1, "cpu=7", oneCluster()));
    assertThat(scenario.decision("job").cause()).isEqualTo("not enough cpu");
  }

  @Test
  void everyObstacleOfAClusterIsListed() {
    Explanation explanation =
        fleet(workload("job", 1, "cpu=3", oneCluster().affinity(only("a")))).explain("job");

    assertThat(explanation.clusters().get(1).obstacles())
        .extracting(Obstacle::rule)
        .containsExactlyInAnyOrder("cluster-affinity", "untolerated-taint", "cluster-capacity");
  }

  @Test
  void theSmallestChangesThatPlaceItAreNamed() {
    Explanation explanation = fleet(workload("web", 8, "cpu=1", dynamic())).explain("web");

    assertThat(explanation.remedies())
        .containsExactly(
            "add 2 cpu to a",
            "run 6 replicas instead of 8",
            "have its policy tolerate the clusters' taints, and it goes to a:6, b:2");
    assertThat(explanation.conflicts()).isEmpty();
  }

  @Test
  void aQuotaSaysWhatItLeavesAndWhatWouldDo() {
    Scenario scenario =
        fleet(
            workload("job", 1, "cpu=5", oneCluster()),
            new Quota("test", "team", Resources.parse("requests.cpu=4"), List.of()));

    assertThat(scenario.decision("job").reason())
        .isEqualTo("needs 5 cpu; the quota test/team leaves 4");
    assertThat(scenario.explain("job").remedies())
        .first()
        .isEqualTo("allow 1 cpu more under the quota test/team");
  }

  @Test
  void rulesThatContradictEachOtherAreNamed() {
    Explanation explanation =
        fleet(
                workload(
                    "web", 2, "cpu=1", placement(Strategy.DYNAMIC, spread(Topology.REGION, 2, 2))))
            .explain("web");

    assertThat(explanation.conflicts())
        .containsExactly(List.of("spread-constraint", "untolerated-taint"));
  }

  @Test
  void aSettledBindingThatBreaksARuleStaysAndIsReported() {
    Scenario scenario =
        fleet(
            workload("web", 2, "cpu=1", dynamic()).clusters(shares("a:2")).placementChanged(false));
    scenario
        .rule("residency")
        .deny(
            scenario.workload("web"), scenario.cluster("a"), "100% of it stays in the %s", "west");

    assertThat(scenario.decision("web"))
        .extracting(Decision::status, Decision::drift)
        .containsExactly(
            Status.KEPT,
            List.of(new Obstacle("a", "residency", "100% of it stays in the west", false)));
  }

  @Test
  void aDependencyFollowsItsParent() {
    Workload.Builder settings =
        Workload.builder(new WorkloadId("test", "settings"), new ResourceType("v1", "ConfigMap"))
            .hasPlacement(false)
            .requiredBy(List.of(new WorkloadId("test", "web")));

    assertThat(fleet(settings, workload("web", 2, "cpu=1", dynamic())).layouts())
        .isEqualTo("settings=a, web=a:2");
  }

  @Test
  void aSmallerCountIsFoundBetweenCountsThatDoNotFit() {
    Scenario scenario =
        Scenario.of(
            cluster("a", "cpu=3"), cluster("b", "cpu=3"), workload("web", 7, "cpu=1", dynamic()));
    scenario
        .rule("halves")
        .atMostPercent(scenario.workload("web"), Topology.CLUSTER, 50, "half on each");

    assertThat(scenario.explain("web").remedies()).contains("run 6 replicas instead of 7");
  }
}
