package dev.berth.engine.rebalance;

import static dev.berth.engine.kit.Fleets.oneCluster;
import static dev.berth.engine.kit.Fleets.only;
import static dev.berth.engine.kit.Fleets.shares;
import static dev.berth.engine.kit.Fleets.workload;

import dev.berth.engine.kit.Fleets;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.waves.Move;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A short way to write small fleets, rebalance them and read the waves. */
public final class Runs {
  private Runs() {}

  public static Cluster.Builder cluster(String name, int cpu) {
    return Fleets.cluster(name, "cpu=" + cpu).useKnown(false);
  }

  static Workload.Builder job(String name, int cpu, String... allowed) {
    return workload(name, 1, "cpu=" + cpu, oneCluster().affinity(only(allowed)));
  }

  public static Workload.Builder on(String shares, Workload.Builder workload) {
    return workload.clusters(shares(shares)).placementChanged(false);
  }

  static Operation run(Scenario scenario, Budget budget, String... goals) {
    return run(scenario, budget, Cooldown.NONE, goals);
  }

  static Operation run(Scenario scenario, Budget budget, Cooldown cooldown, String... goals) {
    List<Goal> parsed = Stream.of(goals).map(Goal::parse).toList();
    Operation operation =
        Rebalancer.rebalance(
            scenario.fleet(),
            scenario.rulings(),
            new RebalanceOptions(parsed, budget, cooldown),
            PlanOptions.defaults());
    Replay.check(scenario, operation, parsed);
    return operation;
  }

  /** As in {@code "db (volume)"}: what stays for the first goal, with the rule behind it. */
  public static List<String> staying(Operation operation) {
    return operation.outcomes().get(0).staying().stream()
        .map(each -> each.workload().name() + " (" + each.rule() + ")")
        .toList();
  }

  static List<Move> moves(Operation operation) {
    return operation.waves().stream()
        .flatMap(wave -> wave.moves().stream())
        .filter(Move::disturbs)
        .toList();
  }

  static String waves(Scenario scenario, String... goals) {
    return waves(run(scenario, Budget.UNLIMITED, goals));
  }

  /** As in {@code "x>b:1 y>! | z>a:1"}, with a mark on each dip. */
  static String waves(Operation operation) {
    return operation.waves().stream()
        .map(
            wave ->
                wave.moves().stream()
                    .map(
                        move ->
                            move.workload().name()
                                + ">"
                                + move.to().stream()
                                    .map(Share::toString)
                                    .collect(Collectors.joining(","))
                                + (move.dip() ? "!" : ""))
                    .collect(Collectors.joining(" ")))
        .collect(Collectors.joining(" | "));
  }
}
