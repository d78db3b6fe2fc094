package dev.berth.engine.failover;

import static dev.berth.engine.failover.Stage.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.Planner;
import dev.berth.engine.kit.Fleets;
import dev.berth.engine.kit.RandomFleets;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verify.Proposal;
import dev.berth.engine.verify.Verifier;
import dev.berth.engine.waves.Move;
import dev.berth.engine.waves.Wave;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Replays this package's plans through the verifier, on the whole fleet and at every prefix. */
class OperationPropertiesTest {
  private static final RuleBook BOOK = RuleBook.builtIn();
  private static final PlanOptions OPTIONS =
      PlanOptions.defaults().withSolver(SolverChoice.named("fast"));

  @Property(tries = 40, seed = "6")
  void everyPrefixOfAFailoverIsValid(@ForAll long seed) {
    Random random = new Random(seed);
    Fleet running = running(seed);
    Fleet fleet =
        Fleet.of(
            running.clusters().stream()
                .map(
                    each ->
                        random.nextInt(3) == 0
                            ? each.toBuilder().taints(List.of(Stage.OUTAGE)).build()
                            : each)
                .toList(),
            running.workloads(),
            running.quotas());

    FailoverPlan plan = Failover.plan(fleet, BOOK, Situation.at(NOW), OPTIONS);

    List<Displaced> moved = plan.displaced().stream().filter(each -> !each.stranded()).toList();
    assertThat(plan.operation().plan().decisions())
        .filteredOn(Decision::changed)
        .containsExactlyElementsOf(moved.stream().map(Displaced::decision).toList());
    assertThat(
            plan.operation().waves().stream()
                .flatMap(wave -> wave.moves().stream())
                .map(Move::workload))
        .containsExactlyInAnyOrderElementsOf(
            moved.stream().map(each -> each.workload().id()).toList());
    assertThat(moved)
        .allMatch(
            each ->
                !each.decision().clusters().isEmpty() || each.workload().needs().scaledToZero());
    replay(evicted(fleet, moved, List.of()), plan.operation().waves());
  }

  @Property(tries = 15, seed = "6")
  void eachLossIsValidAndTheRecommendedQuotasHold(@ForAll long seed) {
    Fleet fleet = running(seed);
    List<Loss> losses = Loss.parse(List.of(), fleet);

    DrillReport report = Drill.run(fleet, BOOK, losses, true, OPTIONS);

    for (LossOutcome outcome : report.lossOutcomes()) {
      List<Move> moves =
          outcome.displaced().stream()
              .filter(each -> !each.stranded())
              .map(
                  each ->
                      new Move(
                          each.workload().id(),
                          each.workload().clusters(),
                          each.decision().clusters(),
                          false,
                          ""))
              .toList();
      replay(
          evicted(fleet, outcome.displaced(), outcome.loss().clusters()), List.of(new Wave(moves)));
    }
    QuotaAdvice advice = report.advice();
    if (advice != null) {
      Fleet capped =
          new FleetBeforeEviction(fleet, BOOK)
              .without(
                  each -> advice.excess().contains(each.id()),
                  advice.caps().stream().map(QuotaAdvice.Cap::quota).toList())
              .fleet();
      assertThat(Drill.run(capped, BOOK, losses, false, OPTIONS).lossOutcomes())
          .allMatch(each -> each.crowdedOut().isEmpty());
    }
  }

  @Property(tries = 40, seed = "6")
  void everyPrefixOfAnOnboardingIsValidAndInOrder(@ForAll long seed) {
    Random random = new Random(seed);
    Fleet running = running(seed);
    List<Workload> workloads = new ArrayList<>();
    for (Workload each : running.workloads()) {
      workloads.add(
          workloads.isEmpty() || random.nextBoolean()
              ? each
              : each.toBuilder()
                  .annotations(
                      Map.of(
                          "berth.dev/after",
                          workloads.get(random.nextInt(workloads.size())).id().toString()))
                  .build());
    }
    Cluster added =
        running.clusters().get(0).toBuilder()
            .name("new")
            .used(Resources.NONE)
            .taints(List.of())
            .build();
    Fleet fleet =
        Fleet.of(
            Stream.concat(running.clusters().stream(), Stream.of(added)).toList(),
            workloads,
            running.quotas());

    OnboardingPlan plan = Onboarding.plan(fleet, BOOK, List.of("new"), OPTIONS);

    replay(fleet, plan.operation().waves());
    Set<WorkloadId> toCome =
        plan.waves().stream()
            .flatMap(List::stream)
            .filter(each -> each.workload().affinityGroup().isEmpty())
            .map(each -> each.workload().id())
            .collect(Collectors.toCollection(HashSet::new));
    for (List<OnboardingPlan.Arrival> wave : plan.waves()) {
      assertThat(wave)
          .allMatch(each -> Collections.disjoint(each.after(), toCome) && !each.shares().isEmpty());
      wave.forEach(each -> toCome.remove(each.workload().id()));
    }
  }

  /** A plan does not say which nodes it uses, so the replay is on clusters' totals. */
  private static Fleet running(long seed) {
    Fleet random = RandomFleets.fleet(seed, 5, 16, 5);
    Fleet fleet =
        Fleet.of(
            random.clusters().stream()
                .map(each -> each.toBuilder().nodes(List.of()).grades(List.of()).build())
                .toList(),
            random.workloads(),
            random.quotas());
    return Fleets.after(fleet, Planner.plan(fleet, BOOK.evaluate(fleet), OPTIONS));
  }

  private static Fleet evicted(Fleet fleet, List<Displaced> displaced, List<String> lost) {
    Map<WorkloadId, Workload> evicted = new HashMap<>();
    displaced.forEach(
        each ->
            evicted.put(
                each.workload().id(),
                new EvictedWorkload(each.workload(), each.evictions()).evicted()));
    return fleet
        .replacing(evicted.values())
        .withClusters(
            fleet.clusters().stream().filter(each -> !lost.contains(each.name())).toList());
  }

  private static void replay(Fleet fleet, List<Wave> waves) {
    Rulings rulings = BOOK.evaluate(fleet);
    Map<WorkloadId, List<Share>> done = new HashMap<>();
    for (Wave wave : waves) {
      wave.moves().forEach(move -> done.put(move.workload(), move.to()));
      List<Proposal> proposals =
          fleet.workloads().stream()
              .map(
                  each ->
                      new Proposal(
                          each,
                          done.getOrDefault(each.id(), each.clusters()),
                          done.containsKey(each.id()),
                          List.of()))
              .toList();
      assertThat(Verifier.betweenWaves(fleet, rulings, proposals)).isEmpty();
    }
  }
}
