package dev.berth.engine.failover;

import static dev.berth.engine.failover.Stage.job;
import static dev.berth.engine.failover.Stage.outcomes;
import static dev.berth.engine.failover.Stage.settled;
import static dev.berth.engine.failover.Stage.site;
import static dev.berth.engine.kit.Fleets.fleet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.engine.kit.Fleets;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Node;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Cause;
import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Progress;
import dev.berth.engine.rebalance.BadOperationException;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.rules.RuleCache;
import dev.berth.engine.rules.RuleFile;
import dev.berth.engine.rules.RuleSet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DrillTest {
  private static DrillReport drill(Fleet fleet, String... lose) {
    return Drill.run(
        fleet, RuleBook.builtIn(), Loss.parse(List.of(lose), fleet), true, PlanOptions.defaults());
  }

  @Test
  void losesEachClusterInTurnAndSaysWhatIsShort() {
    DrillReport report =
        drill(fleet(site("a", 10), site("b", 7), job("big", 6, "a"), job("small", 2, "b")));

    assertThat(report.lossOutcomes())
        .map(each -> outcomes(each.displaced()))
        .containsExactly(List.of("big stranded"), List.of("small [a:1]"));
    assertThat(report.lossOutcomes().get(0).shortfall()).isEqualTo(Resources.parse("cpu=1"));
    assertThat(report.survived()).isEqualTo(1);
    assertThat(report.survives()).isFalse();
  }

  @Test
  void theShortfallCoversWorkLargerThanAnyCluster() {
    Fleet fleet =
        fleet(
            site("a", 30), site("b", 8), site("c", 3), job("huge", 20, "a"), job("small", 3, "a"));
    assertThat(drill(fleet, "a").lossOutcomes().get(0).additions())
        .isEqualTo(Map.of("b", Resources.parse("cpu=12")));
  }

  @Test
  void theShortfallUsesWhatEachClusterHasLeft() {
    Fleet fleet =
        fleet(
            site("a", 10),
            site("b", 4),
            site("c", 4),
            settled(Fleets.workload("web", 2, "cpu=5", Fleets.dynamic()), "a:2"));
    assertThat(drill(fleet, "a").lossOutcomes().get(0).additions())
        .isEqualTo(Map.of("b", Resources.parse("cpu=1"), "c", Resources.parse("cpu=1")));
  }

  @Test
  void aPodThatFitsNoNodeNeedsANewOne() {
    List<Node> nodes =
        Stream.of("n1", "n2")
            .map(name -> new Node(name, Map.of(), List.of(), Resources.parse("cpu=4, pods=9")))
            .toList();
    Fleet fleet = fleet(site("a", 6), site("b", 8).nodes(nodes), job("big", 6, "a"));
    assertThat(drill(fleet, "a").lossOutcomes().get(0).shortfall())
        .isEqualTo(Resources.parse("cpu=6, pods=1"));
  }

  @Test
  void aRegionTakesAllItsClustersDown() {
    Fleet fleet =
        fleet(
            site("a", 9).region("eu"),
            site("b", 9).region("eu"),
            site("c", 3).region("us"),
            job("web", 2, "a"));

    assertThat(outcomes(drill(fleet, "region=eu").lossOutcomes().get(0).displaced()))
        .containsExactly("web [c:1]");
    assertThat(Loss.parse(List.of("region"), fleet))
        .containsExactly(
            new Loss("region=eu", List.of("a", "b")), new Loss("region=us", List.of("c")));
  }

  @ParameterizedTest
  @CsvSource({
    "z, no cluster \"z\"; it has a",
    "zone, has no zone",
    "region=mars, no region \"mars\"",
    "rack=1, name a cluster"
  })
  void refusesWhatTheFleetLacks(String word, String message) {
    assertThatThrownBy(() -> drill(fleet(site("a", 1).region("eu")), word))
        .isInstanceOf(BadOperationException.class)
        .hasMessageContaining(message);
  }

  @Test
  void pendingWorkTakesNoRoomFromWhatFailsOver() {
    DrillReport report =
        drill(
            fleet(
                site("a", 4),
                site("b", 4),
                job("web", 4, "a"),
                Fleets.workload("new", 1, "cpu=4", Fleets.oneCluster()).priority(9)),
            "a");

    assertThat(outcomes(report.lossOutcomes().get(0).displaced())).containsExactly("web [b:1]");
    assertThat(report.warnings()).singleElement().asString().contains("run nowhere yet (1)");
  }

  @Test
  void anAntiAffinityPeerThatStaysStillClosesItsCluster() {
    Fleet fleet =
        fleet(
            site("a", 9),
            site("b", 9),
            job("one", 1, "a").antiAffinityGroup("twin=x"),
            job("two", 1, "b").antiAffinityGroup("twin=x"));
    DrillReport report = drill(fleet, "a");

    assertThat(report.lossOutcomes().get(0).beyondRoom())
        .containsExactly(new WorkloadId("test", "one"));
    assertThat(report.advice()).isNull();
  }

  @Test
  void aPeerThatStaysStillCountsForAJoinedGroup() {
    RuleBook book =
        RuleBook.compile(
            RuleSet.packaged()
                .plus(
                    List.of(
                        new RuleFile(
                            "beside.drl",
                            """
                            rule "members"
                            when
                                $workload : Workload()
                            then
                                verdicts.join($workload, $workload.name(), "it is named so");
                                verdicts.requireBeside("app", "cache", CLUSTER, "it reads the cache");
                            end
                            """))),
            RuleCache.inMemory());
    Workload.Builder cache =
        settled(
            Fleets.workload("cache", 1, "cpu=1", Fleets.oneCluster().affinity(Fleets.only("b"))),
            "b:1");
    Fleet fleet = fleet(site("a", 9), site("b", 4), site("c", 9), job("app", 1, "a"), cache);
    DrillReport report =
        Drill.run(fleet, book, Loss.parse(List.of("a"), fleet), false, PlanOptions.defaults());
    assertThat(outcomes(report.lossOutcomes().get(0).displaced())).containsExactly("app [b:1]");
  }

  @Test
  void aLargeLossThatIsPlannedOneAtATimeMovesEachGroupWholeOrNotAtAll() {
    List<Object> objects = new ArrayList<>(List.of(site("a", 90), site("b", 20), site("c", 11)));
    objects.add(site("d", 1));
    // Members of a group are far apart in the queue, so that singly each group would get a part.
    IntStream.range(0, 90)
        .forEach(at -> objects.add(job("j" + (100 + at), 1, "a").affinityGroup("team=" + at % 30)));
    LossOutcome outcome = drill(fleet(objects.toArray())).lossOutcomes().get(0);
    assertThat(outcome.joint()).isFalse();
    assertThat(outcome.stranded())
        .hasSize(90 - 18 - 9)
        .allMatch(each -> each.decision().causeType() == Cause.GROUP_CANNOT_MOVE);
  }

  @Test
  void aFanOutOnlyLosesACopyEvenWhileSuspended() {
    Workload.Builder agent =
        settled(
            Fleets.workload("agent", 1, "cpu=1", Fleets.placement(Strategy.DUPLICATED)), "a:1 b:1");

    assertThat(drill(fleet(site("a", 1), site("b", 1), agent)).survives()).isTrue();
    assertThat(drill(fleet(site("a", 1), site("b", 1), agent.suspended(true))).survives()).isTrue();
  }

  @Test
  void theQuotaGivesUpTheLowestPriorityAndSparesAnUnrelatedNamespace() {
    Placement.Builder near = Fleets.oneCluster().affinity(Fleets.only("a", "b"));
    Workload.Builder remote =
        job("remote", 1, "c")
            .id(new WorkloadId("other", "remote"))
            .placement(Fleets.oneCluster().affinity(Fleets.only("c", "d")).build());
    Fleet fleet =
        fleet(
            site("a", 8),
            site("b", 8),
            site("c", 1),
            site("d", 1),
            remote,
            job("batch", 4, "a").placement(near.build()).priority(-1),
            job("pay", 4, "a").placement(near.build()),
            job("web", 4, "b").placement(near.build()));
    QuotaAdvice advice = Objects.requireNonNull(drill(fleet).advice());

    assertThat(advice.excess()).containsExactly(new WorkloadId("test", "batch"));
    assertThat(advice.caps())
        .map(cap -> cap.quota().namespace() + " " + cap.quota().overall())
        .containsExactly("test cpu=8, pods=2");
  }

  @Test
  void reportsProgressAndStopsWhenAsked() {
    Fleet fleet = fleet(site("a", 4), site("b", 4), job("web", 4, "a"));
    List<Integer> done = new ArrayList<>();
    Progress watching =
        new Progress() {
          @Override
          public void improved(int placed, int total) {
            done.add(placed);
          }
        };
    Progress stopping =
        new Progress() {
          @Override
          public boolean stopRequested() {
            return true;
          }
        };
    List<Loss> losses = Loss.parse(List.of(), fleet);

    assertThat(
            Drill.run(
                    fleet,
                    RuleBook.builtIn(),
                    losses,
                    true,
                    PlanOptions.defaults().withProgress(watching))
                .survives())
        .isTrue();
    assertThat(done).containsExactly(0, 1, 2);
    DrillReport stopped =
        Drill.run(
            fleet, RuleBook.builtIn(), losses, true, PlanOptions.defaults().withProgress(stopping));
    assertThat(stopped.ending()).isEqualTo(Ending.INTERRUPTED);
    assertThat(stopped.survives()).isFalse();
  }

  @Test
  void aLargeDrillThatIsOutOfTimeStopsAndDoesNotPass() {
    List<Object> objects = new ArrayList<>(List.of(site("a", 400), site("b", 200), site("c", 100)));
    IntStream.range(0, 400).forEach(at -> objects.add(job("j" + at, 1, "a")));
    Fleet fleet = fleet(objects.toArray());

    DrillReport report =
        Drill.run(
            fleet,
            RuleBook.builtIn(),
            Loss.parse(List.of("cluster"), fleet),
            true,
            PlanOptions.defaults().withTimeLimit(Duration.ofHours(-1)));

    assertThat(report.lossOutcomes())
        .singleElement()
        .satisfies(first -> assertThat(first.stranded()).hasSize(100));
    assertThat(report.ending()).isEqualTo(Ending.TIME_LIMIT);
    assertThat(report.survives()).isFalse();
    assertThat(report.warnings())
        .anyMatch(each -> each.startsWith("time ran out"))
        .noneMatch(each -> each.startsWith("no quota"));
  }
}
