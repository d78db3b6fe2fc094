package dev.berth.engine.rebalance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.kit.Fleets;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Report;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Obstacle;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class UnstickObjectiveTest {
  private static final Map<String, Object> THREE_WAIT = Map.of("replicas", 5, "readyReplicas", 2);

  /** It has room for two replicas, and pods without a node that ask for this. */
  private static Cluster.Builder full(String unscheduled) {
    Resources waiting = Resources.parse(unscheduled);
    return Fleets.cluster("a", "cpu=4")
        .used(Resources.parse("cpu=4, pods=2").plus(waiting))
        .unscheduled(waiting);
  }

  private static Workload.Builder api(Placement.Builder placement, Map<String, Object> status) {
    return Runs.on("a:5", Fleets.workload("api", 5, "cpu=2", placement))
        .reports(List.of(new Report("a", true, "", "Unhealthy", status)));
  }

  private static Scenario stuck(Object... others) {
    return Scenario.of(
        Stream.concat(Stream.of(full("cpu=6, pods=3")), Stream.of(others)).toArray());
  }

  private static Operation unstick(Scenario scenario) {
    return Runs.run(scenario, Budget.UNLIMITED, "unstick");
  }

  @Test
  void aPlanReportsThemAndOnlyTheyMove() {
    Scenario scenario =
        stuck(Runs.cluster("b", 4), Runs.cluster("c", 3), api(Fleets.dynamic(), THREE_WAIT));
    assertThat(scenario.layouts()).isEqualTo("api=a:5");
    assertThat(scenario.decision("api").drift())
        .containsExactly(
            new Obstacle(
                "a",
                "replicas-cannot-start",
                "3 of its 5 replicas cannot start: no node takes them",
                true));
    assertThat(Runs.waves(scenario, "unstick")).isEqualTo("api>a:2,b:2,c:1");
    assertThat(Runs.waves(scenario, "fix-drift")).isEmpty();
  }

  @Test
  void asManyMoveAsFindRoom() {
    Operation operation = unstick(stuck(Runs.cluster("b", 2), api(Fleets.dynamic(), THREE_WAIT)));
    assertThat(Runs.waves(operation)).isEqualTo("api>a:4,b:1");
    assertThat(operation.outcomes().get(0))
        .extracting(Outcome::after, Outcome::met)
        .containsExactly(2.0, false);
  }

  @Test
  void whatMustBeOnOneClusterMovesWhole() {
    assertThat(
            Runs.waves(unstick(stuck(Runs.cluster("b", 10), api(Fleets.oneCluster(), THREE_WAIT)))))
        .isEqualTo("api>b:5");
  }

  @Test
  void theyLeaveNoRoomForOthers() {
    Scenario scenario =
        stuck(Runs.cluster("b", 10), api(Fleets.dynamic(), THREE_WAIT), Runs.job("next", 6, "a"));
    assertThat(Runs.waves(scenario, "unstick", "place-pending")).isEqualTo("api>a:2,b:3");
  }

  @Test
  void dataStaysAndIsNamed() {
    Operation operation =
        unstick(
            stuck(
                Runs.cluster("b", 10),
                api(Fleets.dynamic(), THREE_WAIT)
                    .type(new ResourceType("apps/v1", "StatefulSet"))));
    assertThat(Runs.staying(operation)).containsExactly("api (data-stays)");
    assertThat(operation.waves()).isEmpty();
  }

  @Test
  void aCrashARolloutAndAFreshPlacementAreNotStuck() {
    Workload.Builder unready = api(Fleets.dynamic(), THREE_WAIT);
    assertThat(
            List.of(
                Scenario.of(full(""), unready),
                Scenario.of(full("cpu=500, pods=1"), unready),
                stuck(api(Fleets.dynamic(), Map.of("replicas", 7, "readyReplicas", 4))),
                stuck(
                    api(
                        Fleets.dynamic(),
                        Map.of("replicas", 5, "readyReplicas", 2, "updatedReplicas", 3))),
                stuck(unready.lastMoved(Instant.parse("2999-01-01T00:00:00Z")))))
        .allSatisfy(scenario -> assertThat(scenario.decision("api").drift()).isEmpty());
  }
}
