package dev.berth.engine.failover;

import static dev.berth.engine.kit.Fleets.cluster;
import static dev.berth.engine.kit.Fleets.dynamic;
import static dev.berth.engine.kit.Fleets.fleet;
import static dev.berth.engine.kit.Fleets.only;
import static dev.berth.engine.kit.Fleets.placement;
import static dev.berth.engine.kit.Fleets.shares;
import static dev.berth.engine.kit.Fleets.workload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.kit.Fleets;
import dev.berth.engine.kit.RunningFleets;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.FailoverPolicy;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.PurgeMode;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.TemplateFacts;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rules.RuleBook;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RunningWorkFailoverTest {
  private static final RuleBook BOOK = RuleBook.builtIn();

  private static Cluster.Builder down() {
    return cluster("down", "cpu=30").taints(List.of(RunningFleets.OUTAGE));
  }

  private static Workload.Builder running(String name, int replicas, String clusters) {
    return workload(name, replicas, "cpu=1", dynamic())
        .clusters(shares(clusters))
        .placementChanged(false);
  }

  private static FailoverPlan failover(Object... objects) {
    return Failover.plan(fleet(objects), BOOK, Situation.at(Fleets.START), PlanOptions.defaults());
  }

  private static List<Displaced> stranded(String loss, Object... objects) {
    Fleet fleet = fleet(objects);
    return Drill.run(fleet, BOOK, Loss.parse(List.of(loss), fleet), false, PlanOptions.defaults())
        .lossOutcomes()
        .get(0)
        .stranded();
  }

  @Test
  void aFinishedJobLeavesTheRoomToAService() {
    Plan plan =
        failover(
                down().used(Resources.parse("cpu=5")),
                cluster("spare", "cpu=5"),
                running("done", 5, "down:5")
                    .priority(9)
                    .type(RunningFleets.JOB)
                    .reports(List.of(RunningFleets.completed("down"))),
                running("web", 5, "down:5"))
            .operation()
            .plan();

    assertThat(Scenario.layouts(plan)).isEqualTo("done=down:5, web=spare:5");
    assertThat(plan.clusters().get(0).after().amount("cpu")).isZero();
  }

  @Test
  void aForcedMoveSaysWhatItCosts() {
    FailoverPlan plan =
        failover(
            down(),
            cluster("spare", "cpu=30"),
            running("db", 1, "down:1").type(RunningFleets.STATEFUL_SET),
            running("etl", 1, "down:1").type(RunningFleets.JOB),
            running("scaled", 5, "down:3 spare:2")
                .labels(Map.of("resourcetemplate.karmada.io/retain-replicas", "true")));

    assertThat(plan.displaced())
        .flatExtracting(Displaced::warnings)
        .containsExactly(
            "its data stays behind on down: it is a StatefulSet, and its manifest is not in the input",
            "what ran on down starts again from the beginning",
            "3 of its replicas will not start on spare, which owns the count of its copy");
  }

  @Test
  void dispatchIsNeitherCountedOnNorUndone() {
    FailoverPlan plan =
        failover(
            down(),
            cluster("paused", "cpu=90"),
            cluster("spare", "cpu=3"),
            running("canary", 3, "down:3").dispatchSuspendedOn(List.of("paused")),
            running("frozen", 3, "down:3").dispatchSuspendedOn(List.of("down")));

    assertThat(Scenario.layouts(plan.operation().plan()))
        .isEqualTo("canary=spare:3, frozen=down:3");
    assertThat(plan.displaced().get(1).decision().rule()).isEqualTo("undispatched-copy-stays");
  }

  @Test
  void aDrillDoesNotPassOnAClusterThatCannotStartWork() {
    Workload web = running("web", 2, "main:2").build();

    assertThat(stranded("main", cluster("main", "cpu=9"), cluster("other", "cpu=9"), web))
        .isEmpty();
    assertThat(
            stranded("main", cluster("main", "cpu=9"), cluster("other", "cpu=9").ready(false), web))
        .hasSize(1);
    assertThat(
            stranded(
                "main", cluster("main", "cpu=9"), Cluster.builder("other").reported(false), web))
        .hasSize(1);
  }

  @Test
  void workOnAClusterThatLeftTheFleetIsPlacedAgainAndCountsInADrill() {
    Workload web = running("web", 7, "left:4 main:3").build();

    assertThat(Scenario.layouts(failover(cluster("main", "cpu=9"), web).operation().plan()))
        .isEqualTo("web=main:7");
    assertThat(stranded("idle", cluster("idle", "cpu=9"), cluster("main", "cpu=2"), web))
        .hasSize(1);
  }

  @Test
  void aServiceGoesToTheLaterTermWithItsPods() {
    Placement terms =
        placement(Strategy.DUPLICATED)
            .terms(
                List.of(
                    new Placement.Term(0, "near", only("down"), List.of()),
                    new Placement.Term(1, "far", only("spare"), List.of())))
            .build();
    Map<String, String> labels = Map.of("app", "web");
    FailoverPolicy.Handling atOnce =
        new FailoverPolicy.Handling(PurgeMode.GRACEFULLY, 0, 0, List.of());

    FailoverPlan plan =
        failover(
            cluster("down", "cpu=9"),
            cluster("spare", "cpu=9"),
            running("web", 2, "down:2")
                .placement(terms)
                .failover(new FailoverPolicy(atOnce, atOnce, true))
                .reports(List.of(RunningFleets.ready("down", 0)))
                .template(new TemplateFacts(true, List.of(labels), Map.of(), List.of(), "", "")),
            running("www", 0, "down")
                .placement(terms)
                .type(new ResourceType("v1", "Service"))
                .needs(Needs.NOTHING)
                .template(new TemplateFacts(true, List.of(), labels, List.of(), "", "")));

    assertThat(Scenario.layouts(plan.operation().plan())).isEqualTo("web=spare:2, www=spare");
    assertThat(plan.operation().waves())
        .singleElement()
        .satisfies(wave -> assertThat(wave.moves()).hasSize(2));
  }

  @Test
  void theRunningShareOfAHalfFinishedJobIsReplaced() {
    FailoverPlan plan =
        failover(
            down(),
            cluster("done", "cpu=9"),
            cluster("spare", "cpu=9"),
            running("etl", 5, "down:3 done:2")
                .type(RunningFleets.JOB)
                .reports(List.of(RunningFleets.completed("done"))));

    assertThat(Scenario.layouts(plan.operation().plan())).isEqualTo("etl=done:2 spare:3");
  }

  @Test
  void aDatabaseScaledToZeroKeepsTheClusterOfItsVolume() {
    FailoverPlan plan =
        failover(
            down(),
            cluster("spare", "cpu=9"),
            running("db", 0, "down").type(RunningFleets.STATEFUL_SET));

    assertThat(Scenario.layouts(plan.operation().plan())).isEqualTo("db=down");
  }
}
