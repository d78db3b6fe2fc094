package dev.berth.engine.rebalance;

import static dev.berth.engine.kit.Fleets.dynamic;
import static dev.berth.engine.kit.Fleets.oneCluster;
import static dev.berth.engine.kit.Fleets.placement;
import static dev.berth.engine.kit.Fleets.workload;
import static dev.berth.engine.rebalance.Runs.cluster;
import static dev.berth.engine.rebalance.Runs.job;
import static dev.berth.engine.rebalance.Runs.on;
import static dev.berth.engine.rebalance.Runs.run;
import static dev.berth.engine.rebalance.Runs.staying;
import static dev.berth.engine.rebalance.Runs.waves;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.kit.Fleets;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Strategy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What lets a rebalance run again and again: its budget, its cooldown, its end and its outcome. */
class RepeatedRunTest {
  private static final Instant NOW = Instant.parse("2026-05-04T12:00:00Z");

  /** That many bindings of one core on a, with b and c empty. */
  private static Scenario piled(int count) {
    List<Object> objects =
        new ArrayList<>(List.of(cluster("a", count), cluster("b", count), cluster("c", count)));
    IntStream.range(0, count).forEach(at -> objects.add(on("a:1", job("w" + at, 1))));
    return Scenario.of(objects.toArray());
  }

  @Test
  void anImprovementMovesATenthOfWhatRunsAndAtLeastTen() {
    Operation small = run(piled(30), Budget.DEFAULT, "level");
    assertThat(small.moves()).isEqualTo(10);
    assertThat(staying(small)).isNotEmpty().allMatch(each -> each.endsWith("(budget)"));

    Scenario large = piled(150);
    assertThat(run(large, Budget.DEFAULT, "level").moves()).isEqualTo(15);
    large.fleet().workloads().stream()
        .limit(30)
        .forEach(each -> large.rule("ended").finished(each, "it has finished"));
    assertThat(run(large, Budget.DEFAULT, "level").moves()).isEqualTo(12);
  }

  @Test
  void aLimitThatIsGivenReplacesTheDefault() {
    assertThat(run(piled(30), Budget.DEFAULT.withMoves(14), "level").moves()).isEqualTo(14);
    assertThat(run(piled(30), Budget.DEFAULT.withMoves(99), "level").unmet()).isEmpty();
  }

  @Test
  void theDefaultDoesNotLimitAGoalThatMends() {
    for (List<String> goals :
        List.of(List.of("drain=a", "level"), List.of("survive=cluster", "drain=a"))) {
      Operation operation = run(piled(30), Budget.DEFAULT, goals.toArray(String[]::new));
      assertThat(operation.moves()).isEqualTo(30);
    }
  }

  @Test
  void whatMovedRecentlyMovesOnlyToMend() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 12),
            cluster("b", 12),
            on("a:1", job("fresh", 6)).lastMoved(NOW.minusSeconds(600)),
            on("a:1", job("old", 3)).lastMoved(NOW.minusSeconds(3600)),
            on("a:1", job("undated", 3)));
    Cooldown hour = new Cooldown(Duration.ofHours(1), NOW);
    assertThat(waves(run(scenario, Budget.DEFAULT, hour, "level")))
        .isEqualTo("old>b:1 undated>b:1");
    assertThat(run(scenario, Budget.DEFAULT, hour, "drain=a").moves()).isEqualTo(3);
    assertThat(
            waves(run(scenario, Budget.DEFAULT, new Cooldown(Duration.ofMinutes(5), NOW), "level")))
        .isEqualTo("fresh>b:1");
    assertThat(
            staying(run(scenario, Budget.DEFAULT, new Cooldown(Duration.ofHours(2), NOW), "level")))
        .contains("old (cooldown)");
  }

  @Test
  void aDrainThatLacksRoomNamesWhatIsLeftAndTheRule() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 12),
            cluster("b", 5),
            on("a:1", job("large", 6)),
            on("a:1", job("small", 2)));
    Operation operation = run(scenario, Budget.DEFAULT, "drain=a");
    assertThat(waves(operation)).isEqualTo("small>b:1");
    assertThat(operation.unmet())
        .flatMap(Outcome::staying)
        .singleElement()
        .satisfies(
            each -> {
              assertThat(each.workload().name()).isEqualTo("large");
              assertThat(each.rule()).contains("capacity");
              assertThat(each.reason()).contains("cpu");
            });
  }

  @ParameterizedTest
  @ValueSource(strings = {"level", "consolidate"})
  void aScaleUpMovesInTheSameRun(String goal) {
    Scenario scenario =
        Scenario.of(
            cluster("a", 10), cluster("b", 40),
            on("a:1", workload("web", 4, "cpu=2", oneCluster())), on("b:1", job("fixed", 2, "b")));
    assertThat(waves(scenario, goal)).isEqualTo("web>b:4");
  }

  /** Running work, piled towards the first of a few clusters until little more fits. */
  private static Fleet tight(long seed) {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    int count = 3 + random.nextInt(4);
    List<Object> objects = new ArrayList<>();
    int[] cpu = new int[count];
    int[] memory = new int[count];
    for (int at = 0; at < count; at++) {
      cpu[at] = 12 + random.nextInt(30);
      memory[at] = 12 + random.nextInt(60);
      objects.add(
          Fleets.cluster("c" + at, "cpu=" + cpu[at] + ", memory=" + memory[at] + "Gi")
              .useKnown(false)
              .zones(List.of("z" + at % 3)));
    }
    for (int index = 0, most = 8 + random.nextInt(25); index < most; index++) {
      int at = Math.min(random.nextInt(count), random.nextInt(count));
      int replicas = 1 + random.nextInt(4);
      int cores = 1 + random.nextInt(3);
      int gibibytes = 1 + random.nextInt(6);
      if (cpu[at] >= replicas * cores && memory[at] >= replicas * gibibytes) {
        cpu[at] -= replicas * cores;
        memory[at] -= replicas * gibibytes;
        Placement.Builder placement = random.nextInt(3) == 0 ? dynamic() : oneCluster();
        if (random.nextInt(3) == 0) {
          placement.affinity(
              Fleets.only("c" + at, "c" + random.nextInt(count), "c" + random.nextInt(count)));
        }
        objects.add(
            on(
                "c" + at + ":" + replicas,
                workload(
                    "w" + index,
                    replicas,
                    "cpu=" + cores + ", memory=" + gibibytes + "Gi",
                    placement)));
      }
    }
    return Fleets.fleet(objects.toArray());
  }

  @ParameterizedTest
  @CsvSource({"72, drain=c1", "25, survive=zone consolidate"})
  void whatTheSearchFindsOnlyFromItsResultMovesInTheFirstRun(long seed, String goals) {
    Scenario first = new Scenario(tight(seed));
    Operation operation = run(first, Budget.UNLIMITED, goals.split(" ", -1));
    assertThat(operation.waves()).isNotEmpty();
    assertThat(
            waves(
                new Scenario(Fleets.after(first.fleet(), operation.plan())), goals.split(" ", -1)))
        .isEmpty();
  }

  @Test
  void roomOnAnOverfullClusterSheltersNobody() {
    Scenario first =
        Scenario.of(
            cluster("a", 4),
            cluster("b", 4),
            cluster("c", 8),
            on("a:1", job("large", 4, "a")),
            on("a:1", job("extra", 4, "a", "c")),
            on("b:1", job("web", 4, "a", "b")));
    Operation operation = run(first, Budget.DEFAULT, "survive=cluster");
    assertThat(operation.waves()).isEmpty();
    assertThat(staying(operation)).contains("web ()");
  }

  @Test
  void levellingGoesOnAfterAFanOutHasTakenTheRoomThatItFreed() {
    Scenario first =
        Scenario.of(
            cluster("a", 12),
            cluster("b", 12),
            on("a:12", workload("web", 12, "cpu=1", dynamic())),
            workload("agent", 1, "cpu=4", placement(Strategy.DUPLICATED)));
    Operation operation = run(first, Budget.DEFAULT, "level");
    assertThat(Scenario.layouts(operation.plan())).isEqualTo("agent=a:1 b:1, web=a:6 b:6");
    assertThat(waves(new Scenario(Fleets.after(first.fleet(), operation.plan())), "level"))
        .isEmpty();
  }
}
