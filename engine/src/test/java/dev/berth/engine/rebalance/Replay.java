package dev.berth.engine.rebalance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Scope;
import dev.berth.engine.verdict.ScopeReason;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.verify.Proposal;
import dev.berth.engine.verify.Verifier;
import dev.berth.engine.waves.Move;
import dev.berth.engine.waves.Wave;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Runs an operation's waves one by one, from its moves alone, and has the verifier judge each. */
final class Replay {
  private final Fleet fleet;
  private final Map<WorkloadId, List<Share>> running = new HashMap<>();

  Replay(Fleet fleet) {
    this.fleet = fleet;
    fleet.workloads().forEach(each -> running.put(each.id(), each.clusters()));
  }

  static void check(Scenario scenario, Operation operation, List<Goal> goals) {
    Fleet fleet = scenario.fleet();
    Scope.Builder drains = Scope.builder();
    for (Goal goal : goals) {
      if (goal.kind() == Goal.Kind.DRAIN) {
        fleet
            .workloads()
            .forEach(
                each ->
                    drains.close(
                        each,
                        scenario.cluster(goal.argument()),
                        Verdict.Closure.DENY,
                        ScopeReason.CLUSTER_DRAINED.reason()));
      }
    }
    Rulings rulings = scenario.rulings().within(drains.build());
    Replay replay = new Replay(fleet);
    operation.waves().forEach(wave -> replay.run(wave, fleet, rulings));
    replay.endsAs(operation.plan());
  }

  /** {@code judged} is the fleet with the policies that are in force in this wave. */
  void run(Wave wave, Fleet judged, Rulings given) {
    Scope.Builder movable = Scope.builder();
    judged.workloads().forEach(each -> movable.replan(each, ScopeReason.MOVABLE.reason()));
    // A goal may move a binding that scales.
    judged
        .workloads()
        .forEach(
            each ->
                movable.waive(
                    each,
                    verdict ->
                        verdict instanceof Verdict.GrowOnly
                            || verdict instanceof Verdict.ShedFirst));
    Rulings rulings = given.within(movable.build());
    Map<WorkloadId, List<Share>> meanwhile = new HashMap<>(running);
    for (Move move : wave.moves()) {
      assertThat(move.from())
          .as("where %s is", move)
          .containsExactlyInAnyOrderElementsOf(running.get(move.workload()));
      Workload workload =
          judged.workloads().stream()
              .filter(each -> each.id().equals(move.workload()))
              .findFirst()
              .orElseThrow();
      if (!move.dip() && workload.divided()) {
        assertThat(total(move.to()))
            .as("%s has no mark", move)
            .isGreaterThanOrEqualTo(Math.min(total(move.from()), workload.replicas()));
      }
      assertThat(move.dip() || !move.to().isEmpty()).as("%s has no mark", move).isTrue();
      meanwhile.put(move.workload(), midway(move));
      running.put(move.workload(), move.to());
    }
    assertThat(Verifier.duringWave(judged, rulings, proposals(judged, meanwhile)))
        .as("during %s", wave)
        .isEmpty();
    assertThat(Verifier.betweenWaves(judged, rulings, proposals(judged, running)))
        .as("after %s", wave)
        .isEmpty();
    twinsNeverMeet(rulings, judged, meanwhile);
  }

  void endsAs(Plan plan) {
    assertThat(plan.decisions())
        .allSatisfy(
            each ->
                assertThat(each.clusters())
                    .containsExactlyInAnyOrderElementsOf(running.get(each.workload().id())));
  }

  private void twinsNeverMeet(
      Rulings rulings, Fleet judged, Map<WorkloadId, List<Share>> meanwhile) {
    List<Workload> twins =
        judged.workloads().stream()
            .filter(each -> !each.antiAffinityGroup().isEmpty() && !rulings.binding(each).isEmpty())
            .toList();
    for (Workload one : twins) {
      for (Workload other : twins) {
        for (Cluster cluster : fleet.clusters()) {
          boolean arrived =
              !one.runsOn(cluster) && counts(meanwhile.get(one.id())).containsKey(cluster.name());
          if (arrived
              && !one.equals(other)
              && one.antiAffinityGroup().equals(other.antiAffinityGroup())) {
            assertThat(counts(meanwhile.get(other.id())))
                .as("%s meets %s", one, other)
                .doesNotContainKey(cluster.name());
          }
        }
      }
    }
  }

  private static List<Share> midway(Move move) {
    Map<String, Integer> counts = counts(move.from());
    Map<String, Integer> to = counts(move.to());
    if (move.dip()) {
      counts.keySet().retainAll(to.keySet());
      counts.replaceAll((cluster, count) -> Math.min(count, to.get(cluster)));
    } else {
      to.forEach((cluster, count) -> counts.merge(cluster, count, Math::max));
    }
    return counts.entrySet().stream()
        .map(entry -> new Share(entry.getKey(), entry.getValue()))
        .toList();
  }

  static Map<String, Integer> counts(List<Share> shares) {
    return shares.stream()
        .collect(Collectors.toMap(Share::cluster, Share::replicas, Integer::sum, TreeMap::new));
  }

  private static long total(List<Share> shares) {
    return shares.stream().mapToLong(Share::replicas).sum();
  }

  private static List<Proposal> proposals(Fleet fleet, Map<WorkloadId, List<Share>> state) {
    return fleet.workloads().stream()
        .map(each -> new Proposal(each, state.get(each.id()), false, List.of()))
        .toList();
  }
}
