package dev.berth.engine.rebalance;

import static dev.berth.engine.kit.Fleets.dynamic;
import static dev.berth.engine.kit.Fleets.oneCluster;
import static dev.berth.engine.kit.Fleets.workload;
import static dev.berth.engine.rebalance.Runs.cluster;
import static dev.berth.engine.rebalance.Runs.job;
import static dev.berth.engine.rebalance.Runs.moves;
import static dev.berth.engine.rebalance.Runs.on;
import static dev.berth.engine.rebalance.Runs.run;
import static dev.berth.engine.rebalance.Runs.staying;
import static dev.berth.engine.rebalance.Runs.waves;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.kit.Scenario;
import dev.berth.engine.migration.Migrator;
import dev.berth.engine.model.FailoverPolicy;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.PurgeMode;
import dev.berth.engine.model.Report;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.waves.Move;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each goal, preemption and a migration do under the verdicts on running work. */
class MoveLimitsTest {
  private static final Budget OPEN = Budget.UNLIMITED;

  private static Operation migrate(Scenario scenario, Consumer<Scenario> verdicts) {
    Function<Fleet, Rulings> rules =
        fleet -> {
          Scenario leg = new Scenario(fleet);
          verdicts.accept(leg);
          return leg.rulings();
        };
    return Migrator.migrate(scenario.fleet(), rules, "a", "b", 50, PlanOptions.defaults())
        .operation();
  }

  /** One move of big makes room for new, and so do two of the small ones. */
  private static Scenario crowded() {
    return Scenario.of(
        cluster("a", 12),
        cluster("b", 12),
        on("a:1", job("big", 6)),
        on("a:1", job("s1", 3)),
        on("a:1", job("s2", 3)),
        job("new", 6, "a"));
  }

  private static Scenario lopsided() {
    return Scenario.of(
        cluster("a", 12),
        cluster("b", 12),
        on("a:1", job("big", 6)),
        on("a:1", job("s1", 3)),
        on("a:1", job("s2", 3)));
  }

  private static Scenario full() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 8),
            on("a:1", job("low", 4)),
            on("a:1", job("mid", 4).priority(1)),
            job("top", 4).priority(9));
    scenario.rule("preemption").mayPreempt(scenario.workload("top"), "urgent");
    return scenario;
  }

  @Test
  void othersMoveInPlaceOfWhatStays() {
    for (Scenario scenario : List.of(crowded(), lopsided())) {
      scenario.rule("volume").stay(scenario.workload("big"), "it has data");
      assertThat(waves(scenario, "place-pending", "level"))
          .startsWith("s1>b:1 s2>b:1")
          .doesNotContain("big");
    }
  }

  @Test
  void aDrainLeavesWhatStaysWithItsGroupAndNamesThem() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 12),
            cluster("b", 12),
            on("a:1", job("db", 1).affinityGroup("app=shop")),
            on("a:1", job("cache", 1).affinityGroup("app=shop")),
            on("a:1", job("web", 1)));
    scenario.rule("volume").stay(scenario.workload("db"), "it has data");
    Operation operation = run(scenario, OPEN, "drain=a");
    assertThat(waves(operation)).isEqualTo("web>b:1");
    assertThat(operation.unmet()).hasSize(1);
    assertThat(operation.outcomes().get(0).staying())
        .extracting(Outcome.Staying::reason)
        .containsExactly("it goes only with test/db: it has data", "it has data");
  }

  @Test
  void consolidationEmptiesTheClusterWithoutData() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 12),
            cluster("b", 12),
            on("a:1", job("db", 2)),
            on("b:1", job("x", 2)),
            on("b:1", job("y", 2)));
    scenario.rule("volume").stay(scenario.workload("db"), "it has data");
    assertThat(waves(scenario, "consolidate")).isEqualTo("x>a:1 y>a:1");
    scenario.rule("disk").stay(scenario.workload("y"), "it has data");
    Operation operation = run(scenario, OPEN, "consolidate");
    assertThat(operation.waves()).isEmpty();
    assertThat(staying(operation)).containsExactly("db (volume)", "y (disk)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"level", "survive=cluster", "drain=a"})
  void noReplicaOfWhatStaysIsSplitOff(String goal) {
    Scenario scenario =
        Scenario.of(
            cluster("a", 8), cluster("b", 8), on("a:6", workload("db", 6, "cpu=1", dynamic())));
    assertThat(waves(scenario, goal)).isNotEmpty();
    scenario.rule("volume").stay(scenario.workload("db"), "it has data");
    Operation operation = run(scenario, OPEN, goal);
    assertThat(operation.waves()).isEmpty();
    assertThat(operation.unmet())
        .flatMap(Outcome::staying)
        .extracting(Outcome.Staying::rule)
        .containsExactly("volume");
  }

  @Test
  void whatStaysScalesUpWhereItIsOnceOthersHaveMadeRoom() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 6),
            cluster("b", 20),
            on("a:2", workload("db", 5, "cpu=1", oneCluster())),
            on("a:1", job("web", 4)));
    scenario.rule("volume").stay(scenario.workload("db"), "it has data");
    assertThat(waves(scenario, "place-pending")).isEqualTo("web>b:1 | db>a:5");
  }

  @Test
  void aKeptCopyStaysWhileTheOtherShareMoves() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 8),
            cluster("b", 8),
            cluster("c", 8),
            on("a:2 b:2", workload("web", 4, "cpu=1", dynamic())));
    scenario.rule("paused").keep(scenario.workload("web"), scenario.cluster("a"), "no dispatch");
    assertThat(staying(run(scenario, OPEN, "drain=a"))).containsExactly("web (paused)");
    assertThat(waves(scenario, "drain=b")).startsWith("web>a:").doesNotContain("b:");
  }

  @Test
  void finishedWorkIsNoWorkOnACluster() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 8),
            cluster("b", 8),
            on("a:1", job("done", 1)),
            on("a:1", job("x", 1)),
            on("b:1", job("y", 1)),
            on("b:1", job("z", 1)));
    scenario.rule("ended").finished(scenario.workload("done"), "it has finished");
    for (String goal : List.of("drain=a", "consolidate")) {
      Operation operation = run(scenario, OPEN, goal);
      assertThat(waves(operation)).isEqualTo("x>b:1");
      assertThat(operation.unmet()).isEmpty();
    }
    Operation migration =
        migrate(
            scenario, leg -> leg.rule("ended").finished(leg.workload("done"), "it has finished"));
    assertThat(waves(migration)).isEqualTo("x>b:1");
    assertThat(migration.unmet()).isEmpty();
  }

  @Test
  void twoHarmlessMovesArePreferredToARestartUnlessTheBudgetHasOnlyOne() {
    Scenario scenario = crowded();
    scenario.rule("batch").restartsWhenMoved(scenario.workload("big"), "it starts over");
    Operation harmless = run(scenario, OPEN, "place-pending");
    assertThat(waves(harmless)).isEqualTo("s1>b:1 s2>b:1 | new>a:1");
    assertThat(harmless.restarts()).isZero();

    Operation forced = run(scenario, OPEN.withMoves(1), "place-pending");
    assertThat(waves(forced)).isEqualTo("big>b:1 | new>a:1");
    assertThat(moves(forced)).allMatch(Move::restarts);
    assertThat(forced.notes()).contains("Restarts, and loses its progress: test/big.");
  }

  @ParameterizedTest
  @CsvSource({"2, 1", "6, 2"})
  void whereOneRestartIsUnavoidableAnotherCountsAsThreeMoves(int services, int restarts) {
    List<Object> objects =
        new ArrayList<>(
            List.of(
                cluster("a", 12),
                cluster("b", 6),
                cluster("spare", 24),
                on("a:1", job("train", 6)),
                on("b:1", job("tune", 6)),
                job("for-a", 6, "a"),
                job("for-b", 6, "b")));
    IntStream.range(0, services)
        .forEach(at -> objects.add(on("a:1", job("web" + at, 6 / services))));
    Scenario scenario = Scenario.of(objects.toArray());
    Stream.of("train", "tune")
        .forEach(
            name ->
                scenario
                    .rule("batch")
                    .restartsWhenMoved(scenario.workload(name), "it starts over"));
    Operation operation = run(scenario, OPEN, "place-pending");
    assertThat(operation.unmet()).isEmpty();
    assertThat(operation.restarts()).isEqualTo(restarts);
  }

  @Test
  void anImprovementRestartsNothingWhereOtherMovesDoAsWell() {
    Scenario scenario = lopsided();
    scenario.rule("batch").restartsWhenMoved(scenario.workload("big"), "it starts over");
    assertThat(waves(scenario, "level")).isEqualTo("s1>b:1 s2>b:1");

    Scenario apart =
        Scenario.of(
            cluster("a", 12),
            cluster("b", 12),
            on("a:1", job("big", 2)),
            on("b:1", job("x", 2)),
            on("b:1", job("y", 2)));
    apart.rule("batch").restartsWhenMoved(apart.workload("big"), "it starts over");
    assertThat(waves(apart, "consolidate")).isEqualTo("x>a:1 y>a:1");
  }

  @Test
  void aDrainAndAMigrationMarkWhatTheyRestart() {
    Consumer<Scenario> batch =
        each -> each.rule("batch").restartsWhenMoved(each.workload("big"), "it starts over");
    Scenario scenario = lopsided();
    batch.accept(scenario);
    for (Operation operation : List.of(run(scenario, OPEN, "drain=a"), migrate(scenario, batch))) {
      assertThat(moves(operation))
          .hasSize(3)
          .filteredOn(Move::restarts)
          .extracting(move -> move.workload().name())
          .containsExactly("big");
    }
  }

  @Test
  void preemptionPassesOverWhatMustNotStop() {
    assertThat(waves(full(), "place-pending")).isEqualTo("low>! top>a:1");
    List<Consumer<Scenario>> protections =
        List.of(
            each -> each.rule("budget").neverDip(each.workload("low"), "no disruption"),
            each -> each.rule("volume").stay(each.workload("low"), "it has data"),
            each ->
                each.rule("paused").keep(each.workload("low"), each.cluster("a"), "no dispatch"));
    for (Consumer<Scenario> protection : protections) {
      Scenario scenario = full();
      protection.accept(scenario);
      assertThat(waves(scenario, "place-pending")).isEqualTo("mid>! top>a:1");
    }
  }

  @Test
  void aRingStopsOnlyWhatMayDip() {
    for (String spared : List.of("x", "y")) {
      Scenario scenario =
          Scenario.of(
              cluster("a", 4), cluster("b", 4), on("a:1", job("x", 4)), on("b:1", job("y", 4)));
      scenario.rule("policy").deny(scenario.workload("x"), scenario.cluster("a"), "not here");
      scenario.rule("budget").neverDip(scenario.workload(spared), "no disruption");
      assertThat(moves(run(scenario, OPEN, "fix-drift")))
          .hasSize(2)
          .allMatch(move -> move.dip() != move.workload().name().equals(spared));

      scenario
          .fleet()
          .workloads()
          .forEach(each -> scenario.rule("budget").neverDip(each, "no disruption"));
      assertThat(waves(scenario, "fix-drift")).isEmpty();
    }
  }

  @Test
  void whatMustStopFirstAndMustNotDipStays() {
    Consumer<Scenario> verdicts =
        each -> {
          each.rule("once").stopFirst(each.workload("big"), "exactly once");
          each.rule("disruption").neverDip(each.workload("big"), "no disruption");
          each.rule("volume").stay(each.workload("s1"), "it has data");
        };
    Scenario scenario = lopsided();
    verdicts.accept(scenario);
    for (Operation operation :
        List.of(run(scenario, OPEN, "drain=a"), migrate(scenario, verdicts))) {
      assertThat(waves(operation)).isEqualTo("s2>b:1");
      assertThat(staying(operation)).containsExactly("big (disruption)", "s1 (volume)");
    }
  }

  private static Workload.Builder stream(String name, PurgeMode mode, Object offset) {
    List<FailoverPolicy.StateRule> rules =
        List.of(new FailoverPolicy.StateRule("example.com/offset", "{.offset}"));
    return on("a:1", job(name, 1))
        .failover(new FailoverPolicy(null, new FailoverPolicy.Handling(mode, 0, 0, rules), false))
        .reports(List.of(new Report("a", true, "", "Healthy", Map.of("offset", offset))));
  }

  @Test
  void noMoveCarriesStateFromAClusterThatIsNotReady() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 8).ready(false),
            cluster("b", 8),
            stream("good", PurgeMode.DIRECTLY, "p7"));

    assertThat(run(scenario, OPEN, "drain=a").outcomes().get(0).staying())
        .singleElement()
        .satisfies(
            each -> {
              assertThat(each.rule()).isEmpty();
              assertThat(each.reason()).contains("state");
            });
  }

  @Test
  void preservedStateGoesAlongOrItsWorkloadStays() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 8),
            cluster("b", 8),
            stream("good", PurgeMode.DIRECTLY, "p7"),
            stream("graceful", PurgeMode.GRACEFULLY, "p7"),
            stream("no-label", PurgeMode.DIRECTLY, "s3://bucket/7"),
            stream("silent", PurgeMode.DIRECTLY, "p7").reports(List.of()));
    for (Operation operation :
        List.of(run(scenario, OPEN, "drain=a"), migrate(scenario, leg -> {}))) {
      assertThat(waves(operation)).isEqualTo("good>b:1!");
      assertThat(moves(operation).get(0).state()).isEqualTo(Map.of("example.com/offset", "p7"));
      assertThat(staying(operation)).containsExactly("graceful ()", "no-label ()", "silent ()");
    }
  }
}
