package dev.berth.engine.rebalance;

import static dev.berth.engine.rebalance.Runs.moves;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.kit.Fleets;
import dev.berth.engine.kit.RandomFleets;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.migration.Migration;
import dev.berth.engine.migration.Migrator;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.waves.Move;
import dev.berth.engine.waves.Wave;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class RebalancePropertiesTest {
  private static final List<String> GOALS =
      List.of(
          "place-pending",
          "fix-drift",
          "level",
          "consolidate",
          "drain=c1",
          "failback",
          "survive=cluster",
          "survive=zone",
          "survive=region");
  private static final PlanOptions FAST =
      PlanOptions.defaults().withSolver(SolverChoice.named("fast"));

  @Property(tries = 120, seed = "1")
  void everyPrefixOfARebalanceIsValidAndWithinBudget(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Fleet fleet = running(seed);
    Scenario scenario =
        random.nextBoolean() ? new Scenario(fleet) : RandomFleets.withUserVerdicts(seed, fleet);
    boolean preempting = random.nextInt(3) == 0;
    for (Workload workload : fleet.workloads()) {
      if (random.nextInt(6) == 0) {
        scenario.rule("once").stopFirst(workload, "exactly once");
      }
      if (preempting) {
        scenario.rule("preemption").mayPreempt(workload, "switched on");
      }
    }
    List<Goal> goals = goals(random);
    Budget budget =
        new Budget(
            cap(random, 5),
            cap(random, 4),
            cap(random, 3),
            random.nextInt(8) == 0 ? 30 : 0,
            random.nextInt(4) == 0);

    Operation operation =
        Rebalancer.rebalance(fleet, scenario.rulings(), new RebalanceOptions(goals, budget), FAST);

    Replay.check(scenario, operation, goals);
    keeps(budget, operation);
    assertThat(operation.movesBound().orElse(0)).isLessThanOrEqualTo(operation.moves());
    if (!preempting) {
      assertThat(moves(operation)).noneMatch(move -> move.to().isEmpty());
    }
  }

  @Property(tries = 60, seed = "2")
  void aSecondRunMovesNothing(@ForAll long seed) {
    RebalanceOptions wanted =
        new RebalanceOptions(goals(new SplittableRandom(seed)), Budget.UNLIMITED);
    Scenario first = new Scenario(running(seed));
    Operation operation = Rebalancer.rebalance(first.fleet(), first.rulings(), wanted, FAST);
    Scenario second = new Scenario(Fleets.after(first.fleet(), operation.plan()));

    assertThat(Rebalancer.rebalance(second.fleet(), second.rulings(), wanted, FAST).waves())
        .as("%s after %s", wanted.goals(), operation.waves())
        .isEmpty();
  }

  @Property(tries = 15, seed = "3")
  void theSameInputGivesTheSameWaves(@ForAll long seed) {
    RebalanceOptions wanted =
        new RebalanceOptions(goals(new SplittableRandom(seed)), Budget.UNLIMITED);
    Supplier<List<Wave>> run =
        () -> {
          Scenario scenario = new Scenario(running(seed));
          return Rebalancer.rebalance(scenario.fleet(), scenario.rulings(), wanted, FAST).waves();
        };
    assertThat(run.get()).isEqualTo(run.get());
  }

  @Property(tries = 40, seed = "4")
  void everyPrefixOfAPlanIsValid(@ForAll long seed) {
    Scenario scenario = RandomFleets.withUserVerdicts(seed, RandomFleets.fleet(seed, 3, 7, 4));
    Replay.check(
        scenario,
        Rebalancer.inWaves(scenario.fleet(), scenario.rulings(), scenario.plan(FAST)),
        List.of());
  }

  @Property(tries = 60, seed = "5")
  void everyPrefixOfAMigrationIsValidUnderItsWeights(@ForAll long seed) {
    Fleet fleet = running(seed);
    Migration migration =
        Migrator.migrate(
            fleet, RuleBook.builtIn()::evaluate, "c0", "c1", 25, PlanOptions.defaults());

    Replay replay = new Replay(fleet);
    for (int wave = 0; wave < migration.stages().size(); wave++) {
      Map<WorkloadId, Placement> patched = new HashMap<>();
      migration
          .stages()
          .get(wave)
          .weights()
          .forEach(change -> change.workloads().forEach(id -> patched.put(id, change.after())));
      Fleet judged =
          Fleet.of(
              fleet.clusters(),
              fleet.workloads().stream()
                  .map(
                      each ->
                          each.toBuilder()
                              .placement(patched.getOrDefault(each.id(), each.placement()))
                              .build())
                  .toList(),
              fleet.quotas());
      replay.run(
          migration.operation().waves().get(wave), judged, RuleBook.builtIn().evaluate(judged));
    }
    replay.endsAs(migration.operation().plan());
    assertThat(migration.operation().dips()).isZero();
  }

  /** Most of a random fleet is placed. Then more work arrives, and some clusters gain room. */
  private static Fleet running(long seed) {
    Fleet all = RandomFleets.fleet(seed, 5, 16, 4);
    SplittableRandom random = new SplittableRandom(~seed);
    Fleet early = Fleet.of(all.clusters(), all.workloads().subList(0, 12), all.quotas());
    Fleet placed = Fleets.after(early, new Scenario(early).plan(FAST));
    Resources more = Resources.parse("cpu=10, memory=24Gi");
    return Fleet.of(
        placed.clusters().stream()
            .map(
                each ->
                    random.nextInt(3) == 0
                        ? each.toBuilder().allocatable(each.allocatable().plus(more)).build()
                        : each)
            .toList(),
        Stream.concat(placed.workloads().stream(), all.workloads().stream().skip(12)).toList(),
        all.quotas());
  }

  private static List<Goal> goals(SplittableRandom random) {
    return random
        .ints(1 + random.nextInt(3), -3, GOALS.size())
        .mapToObj(at -> Goal.parse(GOALS.get(Math.max(0, at))))
        .toList();
  }

  private static int cap(SplittableRandom random, int below) {
    return random.nextInt(3) == 0 ? random.nextInt(below) : Budget.ANY;
  }

  private static void keeps(Budget budget, Operation operation) {
    Map<String, Integer> byCluster = new TreeMap<>();
    assertThat(moves(operation))
        .hasSizeLessThanOrEqualTo(budget.moves())
        .noneMatch(move -> move.dip() && budget.noDowntime());
    for (Move move : moves(operation)) {
      Map<String, Integer> from = Replay.counts(move.from());
      Map<String, Integer> to = Replay.counts(move.to());
      assertThat(
              from.entrySet().stream()
                  .mapToInt(
                      entry -> Math.max(0, entry.getValue() - to.getOrDefault(entry.getKey(), 0)))
                  .sum())
          .isLessThanOrEqualTo(budget.replicasPerWorkload());
      Stream.concat(from.keySet().stream(), to.keySet().stream())
          .distinct()
          .filter(cluster -> !Objects.equals(from.get(cluster), to.get(cluster)))
          .forEach(cluster -> byCluster.merge(cluster, 1, Integer::sum));
    }
    assertThat(byCluster.values()).allMatch(count -> count <= budget.movesPerCluster());
  }
}
