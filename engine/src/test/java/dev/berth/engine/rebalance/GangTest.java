package dev.berth.engine.rebalance;

import static dev.berth.engine.kit.Fleets.oneCluster;
import static dev.berth.engine.kit.Fleets.workload;
import static dev.berth.engine.rebalance.Runs.cluster;
import static dev.berth.engine.rebalance.Runs.on;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.failover.Displaced;
import dev.berth.engine.failover.Failover;
import dev.berth.engine.failover.Situation;
import dev.berth.engine.kit.Fleets;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Taint;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Advisory;
import dev.berth.engine.plan.Cause;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Explanation;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.QueuePlace;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.verdict.RuleMode;
import dev.berth.engine.verdict.Verdicts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Gangs in plans, rebalances and failovers. */
class GangTest {
  private static Workload.Builder job(String name, int cpu) {
    return workload(name, 1, "cpu=" + cpu, oneCluster());
  }

  /** Its gang is the first letter of its name. */
  private static Workload.Builder member(String name, int cpu) {
    return job(name, cpu).labels(Map.of("berth.dev/gang", name.substring(0, 1)));
  }

  private static Scenario tooLarge() {
    return Scenario.of(cluster("a", 16), member("g0", 8), member("g1", 8), member("g2", 8));
  }

  @Test
  void aGangThatCannotFitIsProvedSoAndSaysWhy() {
    Plan plan = tooLarge().plan();
    Explanation why = tooLarge().explain("g0");

    assertThat(Scenario.layouts(plan)).isEqualTo("g0=, g1=, g2=");
    assertThat(plan.optimal()).isTrue();
    assertThat(why.decision().causeType()).isEqualTo(Cause.GANG_DOES_NOT_FIT);
    assertThat(why.decision().reason())
        .startsWith(
            "its gang test/g starts whole, and beside 2 of its 3 members, test/g2 does not fit: needs 8");
    assertThat(why.remedies()).containsExactly("take it out of its gang, and it goes to a:1");
    assertThat(why.queue()).isEqualTo(new QueuePlace(1, 3, List.of(), null));
  }

  @Test
  void aGangIsPackedJointlyWithOtherWork() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 8), cluster("b", 6), job("early", 6), member("g0", 4), member("g1", 4));

    assertThat(scenario.layouts()).isEqualTo("early=b:1, g0=a:1, g1=a:1");
  }

  @Test
  void theRoomOfOneSplitGangCompletesAnother() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 8),
            job("early", 8),
            member("g0", 1),
            member("g1", 6),
            member("h0", 1),
            member("h1", 1),
            member("h2", 6));

    assertThat(scenario.layouts()).isEqualTo("early=, g0=, g1=, h0=a:1, h1=a:1, h2=a:1");
  }

  @Test
  void aLateMemberJoinsThoseThatRun() {
    Scenario scenario = Scenario.of(cluster("a", 4), on("a:1", member("g0", 2)), member("g1", 2));

    assertThat(scenario.layouts()).isEqualTo("g0=a:1, g1=a:1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"warn", "soft"})
  void aGangThatIsNotEnforcedIsSplitAndReported(String mode) {
    Scenario scenario = Scenario.of(cluster("a", 16), job("g0", 8), job("g1", 8), job("g2", 8));
    Verdicts verdicts = scenario.rule("loose", RuleMode.parse(mode, "2"));
    scenario.fleet().workloads().forEach(each -> verdicts.gang(each, "g", 0, "its gang"));
    Plan plan = scenario.plan();

    assertThat(Scenario.layouts(plan)).isEqualTo("g0=a:1, g1=a:1, g2=");
    assertThat(plan.decisions().get(0).advisories())
        .extracting(Advisory::reason)
        .containsExactly("its gang has room for 2 of its 3 waiting members");
    assertThat(plan.cost() == null ? 0 : plan.cost().after())
        .isEqualTo(mode.equals("soft") ? 4 : 0);
  }

  @Test
  void aVictimTakesItsWholeGangAlong() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 4),
            cluster("b", 2),
            on("a:1", member("g0", 4)),
            on("b:1", member("g1", 2)),
            job("urgent", 4).priority(1));
    scenario.rule("preempt").mayPreempt(scenario.workload("urgent"), "it may");

    assertThat(Runs.waves(scenario, "place-pending")).isEqualTo("g0>! g1>! urgent>a:1");
  }

  @Test
  void aGangPreemptsOnSeveralClustersOrOnNone() {
    for (int rival : List.of(0, 2)) {
      Scenario scenario =
          Scenario.of(
              cluster("a", 4), cluster("b", 4),
              on("a:1", job("low", 4)), on("b:1", job("other", 4).priority(rival)),
              member("g0", 4).priority(1), member("g1", 4).priority(1));
      scenario.rule("preempt").mayPreempt(scenario.workload("g0").type(), "it may");

      assertThat(Runs.waves(scenario, "place-pending"))
          .isEqualTo(rival == 0 ? "g0>a:1 g1>b:1 low>! other>!" : "");
    }
  }

  @Test
  void aDrainMovesTheWholeGangOrNoneOfIt() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 8),
            cluster("b", 4),
            cluster("c", 4),
            on("a:1", member("g0", 4)),
            on("a:1", member("g1", 4)));

    assertThat(Runs.waves(scenario, "drain=a")).isEqualTo("g0>b:1 g1>c:1");
    assertThat(Runs.run(scenario, Budget.UNLIMITED.withMoves(1), "drain=a").waves()).isEmpty();
  }

  @Test
  void aFailoverEvictsAllWhoMustGoOrNone() {
    for (int room : List.of(4, 8)) {
      Fleet fleet =
          Fleets.fleet(
              cluster("a", 8).taints(List.of(new Taint("down", "", "NoExecute"))),
              cluster("b", room),
              on("a:1", member("g0", 4)),
              on("a:1", member("g1", 4)),
              member("g2", 99).annotations(Map.of("berth.dev/gang-size", "5")));

      assertThat(
              Failover.plan(
                      fleet, RuleBook.builtIn(), Situation.at(Fleets.START), PlanOptions.defaults())
                  .displaced())
          .extracting(Displaced::stranded)
          .containsExactly(room == 4, room == 4);
    }
  }

  @Property(tries = 60, seed = "19", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void noRebalanceSplitsAGang(@ForAll long seed) {
    Random random = new Random(seed);
    List<Object> objects =
        new ArrayList<>(List.of(cluster("a", 8), cluster("b", 8), cluster("c", 6)));
    for (int i = 0; i < 9; i++) {
      objects.add(member("ghijk".charAt(random.nextInt(5)) + "" + i, 1 + random.nextInt(4)));
    }
    Scenario first = Scenario.of(objects.toArray());
    Fleet running = Fleets.after(first.fleet(), first.plan());
    List<Workload> all = new ArrayList<>(running.workloads());
    for (int i = 0; i < 4; i++) {
      all.add(
          member("xy".charAt(random.nextInt(2)) + "" + i, 2 + random.nextInt(5))
              .priority(1)
              .build());
    }
    Scenario scenario = new Scenario(running.withWorkloads(all));
    scenario.rule("preempt").mayPreempt(Fleets.DEPLOYMENT, "it may");
    String goal =
        List.of("place-pending", "place-pending", "drain=c", "level", "consolidate")
            .get(random.nextInt(5));

    Operation operation =
        Runs.run(scenario, Budget.UNLIMITED.withMoves(2 + random.nextInt(6)), goal);

    Map<Object, Set<Boolean>> outcomes = new HashMap<>();
    for (Decision each : operation.plan().decisions()) {
      char gang = each.workload().name().charAt(0);
      outcomes.computeIfAbsent(gang, key -> new HashSet<>()).add(each.clusters().isEmpty());
      outcomes
          .computeIfAbsent(List.of(gang, each.workload().clusters()), key -> new HashSet<>())
          .add(each.changed());
    }
    assertThat(outcomes).allSatisfy((members, own) -> assertThat(own).hasSize(1));
    assertThat(
            operation.waves().stream()
                .flatMap(
                    wave ->
                        wave.moves().stream()
                            .map(move -> move.workload().name().charAt(0))
                            .distinct()))
        .as("each gang changes in one wave")
        .doesNotHaveDuplicates();
  }
}
