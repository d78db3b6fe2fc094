package dev.berth.engine.failover;

import dev.berth.engine.follow.Followers;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.PurgeMode;
import dev.berth.engine.model.Taint;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Tier;
import dev.berth.engine.rebalance.BadOperationException;
import dev.berth.engine.rebalance.Operation;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.waves.FollowerMoves;
import dev.berth.engine.waves.Move;
import dev.berth.engine.waves.Wave;
import dev.berth.engine.waves.Waves;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out who is evicted, and places them all jointly. Nothing else changes. */
public final class Failover {
  private Failover() {}

  /**
   * Plans the evictions that are due.
   *
   * @throws BadOperationException for the Karmada baseline, whose answers may not be applied
   */
  public static FailoverPlan plan(
      Fleet given, RuleBook book, Situation situation, PlanOptions options) {
    RuleBook rules = book.at(situation.now());
    return run(given, fleet -> new FleetBeforeEviction(fleet, rules), situation, options);
  }

  /** The same, for a caller that adds to what the rules say about each state of the fleet. */
  public static FailoverPlan planUnder(
      Fleet given, Function<Fleet, Rulings> rules, Situation situation, PlanOptions options) {
    return run(given, fleet -> new FleetBeforeEviction(fleet, rules), situation, options);
  }

  private static FailoverPlan run(
      Fleet given,
      Function<Fleet, FleetBeforeEviction> judge,
      Situation situation,
      PlanOptions unstarted) {
    PlanOptions options = unstarted.started();
    requireVerified(options);
    Fleet fleet = situation.tainted(given);
    FleetBeforeEviction fleetBefore = judge.apply(fleet);
    EvictionSchedule schedule = new EvictionSchedule(fleetBefore, situation);
    Evacuation.Solution result =
        Evacuation.run(fleetBefore, schedule.evictees(), Set.of(), options);
    Map<WorkloadId, Displaced> displaced = new TreeMap<>();
    result.displaced().forEach(each -> displaced.put(each.workload().id(), each));
    List<Decision> decisions = new ArrayList<>();
    for (int i = 0; i < fleet.workloads().size(); i++) {
      Workload workload = fleet.workloads().get(i);
      Displaced own = displaced.get(workload.id());
      decisions.add(
          own != null
              ? own.decision()
              : result.plan().decisions().get(i).toBuilder().workload(workload).build());
    }
    List<Wave> waves = waves(fleetBefore, result, displaced);
    Followers services = followPods(fleetBefore, result, decisions);
    for (Followers.Follower each : services.followers()) {
      displaced.compute(
          each.decision().workload().id(), (id, known) -> displaced(each.decision(), known));
    }
    Plan plan =
        result.plan().toBuilder()
            .decisions(services.decisions())
            .clusters(ClusterUses.after(fleet, result))
            .tiers(tiers(result))
            // The last attempt billed only the part of the fleet that it planned.
            .cost(null)
            .ending(result.ending())
            .warnings(
                Stream.concat(
                        StatePreservation.policyWarnings(fleet).stream(),
                        Prerequisites.ofFailover(given, fleet, result.displaced(), situation.now())
                            .stream())
                    .toList())
            .build();
    return new FailoverPlan(
        situation.now(),
        List.copyOf(displaced.values()),
        schedule.upcoming(),
        new Operation(
            plan, FollowerMoves.among(waves, services.followers()), taintNotes(given, fleet)));
  }

  /**
   * A Service or named object is judged as its own evictions leave it, so that it does not go back.
   */
  private static Followers followPods(
      FleetBeforeEviction fleetBefore, Evacuation.Solution result, List<Decision> decisions) {
    List<Workload> evicted =
        result.evictees().stream()
            .filter(
                evictee ->
                    fleetBefore.rulings().binds(evictee.workload(), Verdict.FollowPods.class))
            .map(EvictedWorkload::evicted)
            .toList();
    Fleet fleet = fleetBefore.fleet().replacing(evicted);
    return Followers.inOperation(
        fleet, evicted.isEmpty() ? fleetBefore.rulings() : fleetBefore.evaluate(fleet), decisions);
  }

  private static @Nullable Displaced displaced(Decision service, @Nullable Displaced known) {
    return service.changed() && (known == null || !known.decision().equals(service))
        ? new Displaced(known == null ? List.of() : known.evictions(), service, Map.of(), List.of())
        : known;
  }

  static void requireVerified(PlanOptions options) {
    if (options.solver().baseline()) {
      throw new BadOperationException(
          "the karmada solver is only a baseline for plan: its answers are not verified");
    }
  }

  /** The order of the moves once the evictions are written, each told from where it runs today. */
  private static List<Wave> waves(
      FleetBeforeEviction fleetBefore,
      Evacuation.Solution result,
      Map<WorkloadId, Displaced> displaced) {
    List<EvictedWorkload> evicted =
        result.evictees().stream()
            .map(each -> new EvictedWorkload(each.workload(), each.evictions()))
            .toList();
    List<Decision> decisions =
        evicted.stream()
            .filter(each -> displaced.containsKey(each.id()))
            .map(
                each ->
                    Objects.requireNonNull(displaced.get(each.id())).decision().toBuilder()
                        .workload(each.evicted())
                        .build())
            .toList();
    List<Wave> ordered =
        Waves.of(FailoverScope.of(fleetBefore, evicted, Set.of(), false).problem(), decisions);

    Set<WorkloadId> listed = Wave.byWorkload(ordered).keySet();
    // A duplicate that only drops a copy needs no room, and so waits for nothing.
    List<Move> moves =
        result.displaced().stream()
            .filter(each -> !each.stranded() && !listed.contains(each.workload().id()))
            .map(each -> move(each, false, fleetBefore.rulings()))
            .collect(Collectors.toCollection(ArrayList::new));
    List<Wave> waves = new ArrayList<>();
    for (Wave wave : ordered) {
      for (Move move : wave.moves()) {
        Displaced own = Objects.requireNonNull(displaced.get(move.workload()));
        moves.add(move(own, move.dip(), fleetBefore.rulings()));
      }
      waves.add(new Wave(moves));
      moves.clear();
    }
    return moves.isEmpty() ? waves : List.of(new Wave(moves));
  }

  private static Move move(Displaced displaced, boolean dip, Rulings rulings) {
    boolean stopsFirst =
        displaced.evictions().stream()
            .anyMatch(each -> each.handling().purgeMode() == PurgeMode.DIRECTLY);
    return new Move(
        displaced.workload().id(),
        displaced.workload().clusters(),
        displaced.decision().clusters(),
        dip || stopsFirst,
        displaced.evictions().stream().map(Eviction::reason).findFirst().orElse("was evicted"),
        rulings.binds(displaced.workload(), Verdict.Restart.class),
        Map.of());
  }

  /** The last attempt leaves out the stranded, which count among those that needed a decision. */
  private static List<Tier> tiers(Evacuation.Solution result) {
    SortedMap<Integer, Tier> tiers = new TreeMap<>(Comparator.reverseOrder());
    result.plan().tiers().forEach(tier -> tiers.put(tier.priority(), tier));
    for (Displaced each : result.displaced()) {
      if (each.stranded()) {
        int priority = each.decision().priority();
        Tier tier = tiers.getOrDefault(priority, new Tier(priority, 0, 0, 0, 0));
        tiers.put(
            priority,
            new Tier(
                priority, tier.bindings() + 1, tier.placed(), tier.oneAtATime(), tier.bound() + 1));
      }
    }
    return List.copyOf(tiers.values());
  }

  private static List<String> taintNotes(Fleet given, Fleet tainted) {
    List<String> notes = new ArrayList<>();
    for (int i = 0; i < given.clusters().size(); i++) {
      Cluster before = given.clusters().get(i);
      List<Taint> after = tainted.clusters().get(i).taints();
      after.stream()
          .filter(taint -> !before.taints().contains(taint))
          .map(taint -> "A ClusterTaintPolicy gives %s the taint %s.".formatted(before, taint))
          .forEach(notes::add);
      before.taints().stream()
          .filter(taint -> !after.contains(taint))
          .map(taint -> "A ClusterTaintPolicy takes the taint %s off %s.".formatted(taint, before))
          .forEach(notes::add);
    }
    return notes;
  }
}
