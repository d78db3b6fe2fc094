package dev.berth.engine.failover;

import static dev.berth.engine.failover.Stage.NOW;
import static dev.berth.engine.failover.Stage.down;
import static dev.berth.engine.failover.Stage.job;
import static dev.berth.engine.failover.Stage.outcomes;
import static dev.berth.engine.failover.Stage.reporting;
import static dev.berth.engine.failover.Stage.saving;
import static dev.berth.engine.failover.Stage.settled;
import static dev.berth.engine.failover.Stage.site;
import static dev.berth.engine.kit.Fleets.fleet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.kit.Fleets;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.ClusterAffinity;
import dev.berth.engine.model.FailoverPolicy;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.PurgeMode;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Taint;
import dev.berth.engine.model.Toleration;
import dev.berth.engine.model.Topology;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rules.RuleBook;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailoverTest {
  private static final String GROUP = "app=shop";

  private static FailoverPlan failover(Situation situation, Object... objects) {
    return Failover.plan(fleet(objects), RuleBook.builtIn(), situation, PlanOptions.defaults());
  }

  private static FailoverPlan failover(Object... objects) {
    return failover(Situation.at(NOW), objects);
  }

  private static Workload.Builder tolerating(String name, long seconds) {
    return job(name, 1, "a")
        .placement(
            Fleets.oneCluster()
                .tolerations(List.of(new Toleration("outage", "Exists", "", "", seconds)))
                .build());
  }

  private static Workload.Builder ailing(String name) {
    FailoverPolicy.Handling handling =
        new FailoverPolicy.Handling(PurgeMode.GRACEFULLY, 60, 0, List.of());
    return job(name, 1, "a")
        .failover(new FailoverPolicy(handling, FailoverPolicy.NONE.cluster(), true))
        .reports(reporting("a", "Unhealthy", ""));
  }

  @Test
  void aTolerationEndsAtItsSecond() {
    FailoverPlan plan =
        failover(
            down("a", 9),
            site("b", 9),
            tolerating("due", 100),
            tolerating("later", 101),
            tolerating("never", Long.MAX_VALUE));

    assertThat(outcomes(plan.displaced())).containsExactly("due [b:1]");
    assertThat(plan.upcoming().get(0).due()).isEqualTo(NOW.plusSeconds(1));
  }

  @Test
  void anApplicationLeavesOnlyOnceItsTimeHasStrictlyPassed() {
    for (int seconds : List.of(60, 61)) {
      FailoverPlan plan =
          failover(
              new Situation(NOW, NOW.minusSeconds(seconds), List.of(), Map.of()),
              site("a", 9),
              site("b", 1),
              ailing("web"));
      assertThat(outcomes(plan.displaced()))
          .isEqualTo(seconds == 60 ? List.of() : List.of("web [b:1]"));
    }
  }

  @Test
  void withoutItsRuleATaintEvictsNothing() {
    Fleet fleet = fleet(down("a", 9), site("b", 9), job("web", 1, "a"));

    assertThat(
            Failover.plan(
                    fleet,
                    RuleBook.builtIn().without("evict-untolerated"),
                    Situation.at(NOW),
                    PlanOptions.defaults())
                .displaced())
        .isEmpty();
  }

  @Test
  void aHigherPriorityGetsTheRoomAndTheOtherStaysWhereItIs() {
    FailoverPlan plan =
        failover(
            down("a", 9),
            site("b", 4),
            job("batch", 3, "a"),
            job("pay", 4, "a").priority(5),
            Fleets.workload("new", 1, "cpu=1", Fleets.oneCluster()).priority(9));

    assertThat(outcomes(plan.displaced())).containsExactly("batch stranded", "pay [b:1]");
    assertThat(plan.operation().plan().decisions())
        .map(each -> each.clusters().toString())
        .containsExactly("[a:1]", "[]", "[b:1]");
    assertThat(plan.operation().plan().clusters())
        .map(use -> use.after().amount("cpu"))
        .containsExactly(3.0, 4.0);
  }

  @Test
  void theEvictedArePlacedJointly() {
    Workload.Builder picky =
        job("picky", 4, "a").placement(Fleets.oneCluster().affinity(Fleets.only("a", "b")).build());

    assertThat(
            outcomes(
                failover(down("a", 9), site("b", 5), site("c", 2), job("easy", 2, "a"), picky)
                    .displaced()))
        .containsExactly("easy [c:1]", "picky [b:1]");
  }

  @Test
  void aSuspendedWorkloadIsReportedAndNotEvicted() {
    assertThat(failover(down("a", 9), site("b", 9), job("web", 1, "a").suspended(true)).displaced())
        .singleElement()
        .matches(each -> each.stranded() && each.decision().rule().equals("scheduling-suspended"));
  }

  @Test
  void aHealthyMemberGoesAlongWithItsGroup() {
    FailoverPlan plan =
        failover(
            new Situation(NOW, Instant.EPOCH, List.of(), Map.of()),
            site("a", 9),
            site("b", 9),
            ailing("web").affinityGroup(GROUP),
            job("cache", 1, "a").affinityGroup(GROUP));

    assertThat(outcomes(plan.displaced())).containsExactly("cache [b:1]", "web [b:1]");
    assertThat(plan.displaced().get(0).evictions())
        .map(Eviction::cause)
        .containsExactly(Eviction.Cause.GROUP);
  }

  @Test
  void aGroupThatKarmadaHasHalfEvictedIsFreedFromItsDeadlock() {
    FailoverPlan plan =
        failover(
            site("a", 9),
            site("b", 9),
            job("web", 1, "a").affinityGroup(GROUP).clusters(List.of()).evictedFrom(List.of("a")),
            job("cache", 1, "a").affinityGroup(GROUP));

    assertThat(outcomes(plan.displaced())).containsExactly("cache [b:1]", "web [b:1]");
  }

  @Test
  void aGroupOnSeveralClustersReplacesOneAndKeepsTheOther() {
    Function<String, Workload.Builder> member =
        name ->
            settled(
                    Fleets.workload(
                        name,
                        1,
                        "cpu=1",
                        Fleets.placement(
                            Strategy.DUPLICATED, Fleets.spread(Topology.CLUSTER, 2, 2))),
                    "a:1 b:1")
                .affinityGroup(GROUP);

    assertThat(
            outcomes(
                failover(
                        down("a", 9),
                        site("b", 2),
                        site("c", 9),
                        site("d", 1),
                        member.apply("cache"),
                        member.apply("web"))
                    .displaced()))
        .containsExactly("cache [b:1, c:1]", "web [b:1, c:1]");
  }

  @Test
  void aGroupThatFitsOnlyInPartStaysWholeAndLeavesItsRoomToAnother() {
    FailoverPlan plan =
        failover(
            down("a", 99),
            site("b", 4),
            job("a1", 2, "a").affinityGroup("g=a"),
            job("a2", 9, "a").affinityGroup("g=a"),
            job("b1", 2, "a").affinityGroup("g=b"),
            job("b2", 2, "a").affinityGroup("g=b"),
            job("c1", 1, "a").affinityGroup("g=c"),
            job("c2", 9, "a").affinityGroup("g=c"));

    assertThat(outcomes(plan.displaced()))
        .containsExactly(
            "a1 stranded", "a2 stranded", "b1 [b:1]", "b2 [b:1]", "c1 stranded", "c2 stranded");
  }

  @Test
  void stateIsCarriedAndAnExactlyOnceJobDips() {
    FailoverPlan plan =
        failover(
            down("a", 9),
            site("b", 9),
            job("flink", 1, "a")
                .failover(saving(PurgeMode.DIRECTLY, "{.id}"))
                .reports(reporting("a", "Healthy", "e6fd")));

    assertThat(plan.displaced().get(0).state()).containsExactly(Map.entry("job-id", "e6fd"));
    assertThat(plan.displaced().get(0).warnings()).isEmpty();
    assertThat(plan.operation().plan().warnings()).isEmpty();
    assertThat(plan.operation().dips()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({
    "GRACEFULLY, e6fd, takes purgeMode: Directly",
    "DIRECTLY, s3://x, no valid label value",
    "DIRECTLY, '', is empty"
  })
  void warnsOfStateThatWillNotArrive(PurgeMode mode, String id, String warning) {
    FailoverPlan plan =
        failover(
            down("a", 9),
            site("b", 9),
            job("flink", 1, "a")
                .failover(saving(mode, "{.id}"))
                .reports(reporting("a", "Healthy", id)));

    assertThat(plan.displaced().get(0).warnings()).singleElement().asString().contains(warning);
  }

  @ParameterizedTest
  @CsvSource({
    "GRACEFULLY, {.id}, never injected",
    "DIRECTLY, .id, no braces",
    "DIRECTLY, {.id, malformed"
  })
  void warnsOfAFaultyPolicyBeforeAnythingFails(PurgeMode mode, String path, String warning) {
    assertThat(
            failover(site("a", 9), job("flink", 1, "a").failover(saving(mode, path)))
                .operation()
                .plan()
                .warnings())
        .singleElement()
        .asString()
        .contains(warning);
  }

  @Test
  void stateThatCannotBeReadBlocksTheEviction() {
    FailoverPlan plan =
        failover(
            down("a", 9),
            site("b", 9),
            job("silent", 1, "a").failover(saving(PurgeMode.DIRECTLY, "{.id}")),
            job("wrong", 1, "a")
                .failover(saving(PurgeMode.DIRECTLY, "{.status.id}"))
                .reports(reporting("a", "Healthy", "e6fd")));

    assertThat(outcomes(plan.displaced())).containsExactly("silent stranded", "wrong stranded");
    assertThat(plan.displaced().get(1).decision().reason()).contains("paths start inside status");
  }

  @Test
  void theNewerTaintPolicyWinsAndAMissingConditionMatchesNothing() {
    List<TaintPolicy.Match> notReady =
        List.of(new TaintPolicy.Match("Ready", false, List.of("True")));
    List<Taint> taints = List.of(new Taint("outage", "", "NoExecute"));
    TaintPolicy adding =
        new TaintPolicy("z", Instant.EPOCH, ClusterAffinity.ANY, notReady, List.of(), taints);
    TaintPolicy sparing = new TaintPolicy("a", NOW, Fleets.only("b"), List.of(), notReady, taints);
    List<TaintPolicy.Condition> failed =
        List.of(new TaintPolicy.Condition("Ready", "False", NOW.minusSeconds(7)));
    Situation situation =
        new Situation(NOW, NOW, List.of(sparing, adding), Map.of("a", failed, "b", failed));

    assertThat(situation.tainted(fleet(site("a", 1), down("b", 1), site("c", 1))).clusters())
        .map(Cluster::taints)
        .containsExactly(
            List.of(new Taint("outage", "", "NoExecute", NOW.minusSeconds(7))),
            List.of(),
            List.of());
  }
}
