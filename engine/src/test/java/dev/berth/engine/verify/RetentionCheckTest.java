package dev.berth.engine.verify;

import static dev.berth.engine.kit.Fleets.cluster;
import static dev.berth.engine.kit.Fleets.dynamic;
import static dev.berth.engine.kit.Fleets.only;
import static dev.berth.engine.kit.Fleets.shares;
import static dev.berth.engine.kit.Fleets.workload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.kit.RunningFleets;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Workload;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The verifier refuses each harm to running work, and accepts the nearest harmless layout. */
class RetentionCheckTest {
  private static Workload.Builder running(int replicas, String clusters) {
    return workload("web", replicas, "cpu=1", dynamic())
        .clusters(shares(clusters))
        .placementChanged(false);
  }

  static Stream<Arguments> harms() {
    Placement terms =
        dynamic()
            .terms(
                List.of(
                    new Placement.Term(0, "first", only("a"), List.of()),
                    new Placement.Term(1, "second", only("b"), List.of())))
            .build();
    return Stream.of(
        Arguments.of("fewer replicas on a", running(6, "a:3 b:1"), "a:2 b:4", "a:3 b:3"),
        Arguments.of("another affinity term", running(6, "a:3").placement(terms), "b:6", "a:6"),
        Arguments.of(
            "replicas that serve",
            running(3, "a:3 b:3").reports(List.of(RunningFleets.ready("b", 0))),
            "a:2 b:1",
            "a:3"),
        Arguments.of(
            "has to stay on",
            running(2, "a:3 b:3").type(RunningFleets.STATEFUL_SET),
            "a:2",
            "a:1 b:1"),
        Arguments.of("has to stay on", running(0, "a:3").type(RunningFleets.STATEFUL_SET), "", "a"),
        Arguments.of("wants no replica", running(0, "a:3"), "a", ""),
        Arguments.of(
            "must be kept",
            running(2, "a:3 b:3").dispatchSuspendedOn(List.of("b")),
            "a:2",
            "a:1 b:1"),
        Arguments.of(
            "count is fixed",
            running(4, "a:3 b:1").type(RunningFleets.JOB).placementChanged(true),
            "b:4",
            "b:1 c:3"),
        Arguments.of(
            "is held",
            running(2, "a:2")
                .type(RunningFleets.JOB)
                .placementChanged(true)
                .reports(List.of(RunningFleets.completed("a"))),
            "b:2",
            "a:2"),
        Arguments.of("may not use", running(3, "a:2"), "a:2 dead:1", "a:2 b:1"));
  }

  @ParameterizedTest(name = "{0}: {2}")
  @MethodSource("harms")
  void refuses(String complaint, Workload.Builder workload, String wrong, String right) {
    Scenario scenario =
        Scenario.of(
            cluster("a", "cpu=9"),
            cluster("b", "cpu=9"),
            cluster("c", "cpu=9"),
            cluster("dead", "cpu=9").ready(false),
            workload);

    assertThat(violations(scenario, wrong)).anyMatch(text -> text.contains(complaint));
    assertThat(violations(scenario, right)).isEmpty();
  }

  private static List<String> violations(Scenario scenario, String clusters) {
    return Verifier.violations(
        scenario.fleet(),
        scenario.rulings(),
        List.of(new Proposal(scenario.workload("web"), shares(clusters), true, List.of())));
  }
}
