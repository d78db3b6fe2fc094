package dev.berth.engine.verify;

import static dev.berth.engine.kit.Fleets.cluster;
import static dev.berth.engine.kit.Fleets.dynamic;
import static dev.berth.engine.kit.Fleets.shares;
import static dev.berth.engine.kit.Fleets.workload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Report;
import dev.berth.engine.model.Requirements;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Status;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Neither the planner nor the verifier gives away the room of a shrink that ends no pod. */
class KeptRoomTest {
  private static final Map<String, String> RETAIN =
      Map.of("resourcetemplate.karmada.io/retain-replicas", "true");

  private static Workload.Builder old(int replicas, String requests) {
    return workload("old", replicas, requests, dynamic())
        .clusters(shares("a:5"))
        .placementChanged(false);
  }

  private static Workload.Builder smallerPods() {
    return old(5, "cpu=200m")
        .runningNeeds(new Needs(5, Requirements.of(Resources.parse("cpu=2")), List.of()));
  }

  private static Scenario beside(Workload.Builder old, int priority) {
    return Scenario.of(
        cluster("a", "cpu=10").used(Resources.parse("cpu=10, pods=5")),
        old,
        workload("waiting", 3, "cpu=2", dynamic()).priority(priority));
  }

  private static List<String> ifBothAreGranted(Scenario scenario) {
    Workload old = scenario.workload("old");
    return Verifier.violations(
        scenario.fleet(),
        scenario.rulings(),
        List.of(
            new Proposal(old, shares("a:" + old.replicas()), true, List.of()),
            new Proposal(scenario.workload("waiting"), shares("a:3"), true, List.of())));
  }

  static Stream<Workload.Builder> withoutEffect() {
    return Stream.of(
        old(1, "cpu=2").dispatchSuspended(true),
        old(1, "cpu=2").dispatchSuspendedOn(List.of("a")),
        old(1, "cpu=2").labels(RETAIN),
        old(1, "cpu=2")
            .reports(
                List.of(
                    new Report("a", true, "", "Healthy", Map.of("lifecycleState", "SUSPENDED")))),
        smallerPods().dispatchSuspended(true));
  }

  static Stream<Workload.Builder> withEffect() {
    return Stream.of(
        old(1, "cpu=2"),
        old(1, "cpu=2").dispatchSuspendedOn(List.of("b")),
        smallerPods().labels(RETAIN));
  }

  @ParameterizedTest
  @MethodSource("withoutEffect")
  void aShrinkThatEndsNoPodFreesNothing(Workload.Builder old) {
    for (int priority : List.of(-1, 0, 1)) {
      Scenario scenario = beside(old, priority);

      assertThat(scenario.decision("waiting").status()).isEqualTo(Status.PENDING);
      assertThat(scenario.decision("old").clusters())
          .isEqualTo(shares("a:" + scenario.workload("old").replicas()));
      assertThat(ifBothAreGranted(scenario)).contains("a's capacity is over by 6 cpu");
    }
  }

  @ParameterizedTest
  @MethodSource("withEffect")
  void aShrinkThatEndsPodsFreesTheirRoom(Workload.Builder old) {
    Scenario scenario = beside(old, 0);

    assertThat(scenario.decision("waiting").status()).isEqualTo(Status.PLACED);
    assertThat(ifBothAreGranted(scenario)).isEmpty();
  }

  @Test
  void aCopyScaledToZeroTakesRoomUntilItIsRemoved() {
    Scenario scenario = beside(old(0, "cpu=2").dispatchSuspended(true), 0);

    assertThat(scenario.decision("waiting").status() == Status.PLACED)
        .isEqualTo(scenario.decision("old").clusters().isEmpty());
    assertThat(ifBothAreGranted(scenario)).contains("a's capacity is over by 6 cpu");
  }
}
