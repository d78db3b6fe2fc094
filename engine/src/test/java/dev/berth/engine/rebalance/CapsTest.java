package dev.berth.engine.rebalance;

import static dev.berth.engine.kit.Fleets.dynamic;
import static dev.berth.engine.kit.Fleets.only;
import static dev.berth.engine.kit.Fleets.workload;
import static dev.berth.engine.rebalance.Runs.cluster;
import static dev.berth.engine.rebalance.Runs.job;
import static dev.berth.engine.rebalance.Runs.on;
import static dev.berth.engine.rebalance.Runs.run;
import static dev.berth.engine.rebalance.Runs.staying;
import static dev.berth.engine.rebalance.Runs.waves;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.kit.Fleets;
import dev.berth.engine.kit.RandomFleets;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.ClusterSet;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Topology;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.plan.Status;
import dev.berth.engine.verdict.Clusters;
import dev.berth.engine.verdict.Workloads;
import dev.berth.engine.verify.Proposal;
import dev.berth.engine.verify.Verifier;
import java.util.List;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Caps of every kind, on new work and on work that exceeds them already. */
class CapsTest {
  private static final PlanOptions FAST =
      PlanOptions.defaults().withSolver(SolverChoice.named("fast"));

  private static Placement.Builder duplicated() {
    return dynamic().strategy(Strategy.DUPLICATED);
  }

  private static Scenario cappedOnA(int cpu, Object... objects) {
    Scenario scenario = Scenario.of(objects);
    scenario.rule("cap").limit(Workloads.all(), Clusters.named("a"), "cpu=" + cpu, "the cap");
    return scenario;
  }

  private static List<String> drift(Plan plan) {
    return plan.decisions().stream()
        .flatMap(
            each ->
                each.drift().stream().map(one -> each.workload().id().name() + ": " + one.text()))
        .toList();
  }

  private static Operation mended(Scenario scenario) {
    Operation operation = run(scenario, Budget.UNLIMITED, "fix-drift");
    assertThat(drift(operation.plan())).isEmpty();
    assertThat(operation.unmet()).isEmpty();
    return operation;
  }

  @Example
  void anExceededCapIsDriftOfAllUnderItAndAnExactFitIsNot() {
    Object[] fleet = {
      cluster("a", 50),
      cluster("b", 50),
      on("a:1", job("x", 8)),
      on("a:1", job("y", 8)),
      on("b:1", job("z", 8))
    };
    assertThat(drift(cappedOnA(10, fleet).plan()))
        .containsExactly("x: the cap: over by 6 cpu", "y: the cap: over by 6 cpu");
    assertThat(drift(cappedOnA(16, fleet).plan())).isEmpty();
  }

  @Example
  void theLowestPrioritiesLeaveAndNothingTakesTheirPlace() {
    Scenario scenario =
        cappedOnA(
            8,
            cluster("a", 50),
            cluster("b", 50),
            on("a:1", job("x", 8)),
            on("a:1", job("y", 8).priority(5)),
            on("a:1", job("z", 8)),
            job("new", 8, "a"));
    assertThat(Scenario.layouts(mended(scenario).plan())).isEqualTo("new=, x=b:1, y=a:1, z=b:1");
  }

  @Example
  void onlyTheReplicasOverTheCapMove() {
    Scenario scenario =
        cappedOnA(
            7,
            cluster("a", 50),
            cluster("b", 50),
            on("a:10", workload("x", 10, "cpu=1", dynamic())));
    assertThat(waves(mended(scenario))).isEqualTo("x>a:7,b:3");
  }

  @Example
  void aDuplicateLosesItsCopyOnlyIfNothingElseCanMove() {
    Workload.Builder copies = on("a:4 b:4", workload("copies", 4, "cpu=1", duplicated()));
    Object[] fleet = {cluster("a", 50), cluster("b", 50), copies, on("a:1", job("x", 4))};
    assertThat(waves(mended(cappedOnA(4, fleet)))).isEqualTo("x>b:1");
    assertThat(Scenario.layouts(mended(cappedOnA(3, fleet)).plan())).isEqualTo("copies=b:4, x=b:1");
  }

  @Example
  void nothingIsStoppedForACapOnTheWholeFleet() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 50),
            cluster("b", 50),
            on("a:4 b:4", workload("x", 4, "cpu=1", duplicated())));
    scenario.rule("cap").limit(Workloads.all(), Clusters.all(), "cpu=4", "the cap");
    Operation operation = run(scenario, Budget.UNLIMITED, "fix-drift");
    assertThat(operation.waves()).isEmpty();
    assertThat(staying(operation)).containsExactly("x (cap)");
  }

  @Example
  void useThatIsNoBindingsIsNotDrift() {
    Scenario scenario = Scenario.of(cluster("a", 50), cluster("b", 50), on("a:1", job("x", 4)));
    scenario
        .rule("cap")
        .limitReported(
            Workloads.all(),
            Clusters.named("a"),
            Resources.parse("cpu=5"),
            Resources.parse("cpu=9"),
            "the cap");
    assertThat(drift(scenario.plan())).isEmpty();
  }

  @Example
  void aReservationThatIsInUseIsCleared() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 10), cluster("b", 50), on("a:1", job("x", 6)), on("a:1", job("y", 3)));
    scenario.rule("spare").reserve(scenario.cluster("a"), "cpu=3", "spare room");
    assertThat(drift(scenario.plan())).contains("y: spare room: short of 2 cpu");
    assertThat(waves(mended(scenario))).isEqualTo("y>b:1");
  }

  @Example
  void aRuleThatDividesASettledDuplicateIsDrift() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 50),
            cluster("b", 50),
            on("a:4 b:4", workload("x", 4, "cpu=1", duplicated())));
    scenario.rule("split").divide(scenario.workload("x"), Strategy.DYNAMIC, "split it");
    assertThat(drift(scenario.plan())).containsExactly("x: split it: needs 4 replicas in all");
    assertThat(waves(mended(scenario))).isEqualTo("x>a:2,b:2");
  }

  private static Scenario sixtyPercent(int roomInUs2, Workload.Builder web) {
    Scenario scenario =
        Scenario.of(
            cluster("eu1", 50).region("eu"),
            cluster("eu2", 50).region("eu"),
            cluster("eu3", 50).region("eu"),
            cluster("eu4", 50).region("eu"),
            cluster("us1", 50).region("us"),
            cluster("us2", roomInUs2).region("us"),
            web);
    scenario.rule("sixty").atMostPercent(scenario.workload("web"), Topology.REGION, 60, "60%");
    return scenario;
  }

  @Example
  void aPercentageHoldsForCopies() {
    Scenario roomy = sixtyPercent(50, workload("web", 10, "cpu=1", duplicated()));
    assertThat(roomy.layouts()).isEqualTo("web=eu1:10 eu2:10 eu3:10 us1:10 us2:10");
    assertThat(roomy.decision("web").status()).isEqualTo(Status.PLACED);
    assertThat(roomy.explain("web").clusters().get(3).obstacles())
        .extracting(Obstacle::rule)
        .containsExactly("sixty");

    Decision tight = sixtyPercent(5, workload("web", 10, "cpu=1", duplicated())).decision("web");
    assertThat(tight.clusters()).isEqualTo(Fleets.shares("eu1:10 us1:10"));
    assertThat(tight.skipped()).containsExactly("us2");
  }

  @Example
  void copiesOverAPercentageAreDriftThatDropsTheFewest() {
    String everywhere = "eu1:1 eu2:1 eu3:1 eu4:1 us1:1 us2:1";
    Scenario scenario = sixtyPercent(50, on(everywhere, workload("web", 1, "cpu=1", duplicated())));
    assertThat(drift(scenario.plan()))
        .containsExactly("web: 60%: at most 3 in one region, found 4 in eu, 2 in us");
    assertThat(waves(mended(scenario))).isEqualTo("web>eu1:1,eu2:1,eu3:1,us1:1,us2:1");
  }

  @Example
  void aCapCutsADynamicSplitNoMoreThanItMust() {
    Scenario scenario =
        Scenario.of(
            cluster("od", 100),
            cluster("sp1", 100),
            cluster("sp2", 100),
            workload("x", 10, "cpu=1", dynamic()));
    scenario.rule("spot").limit(Workloads.all(), Clusters.named("sp1", "sp2"), "pods=3", "spot");
    assertThat(scenario.layouts()).isEqualTo("x=od:7 sp1:2 sp2:1");
  }

  private static Scenario shareOnSpot(Object... objects) {
    Scenario scenario = Scenario.of(objects);
    scenario.rule("share").limitShare(Workloads.all(), Clusters.named("spot"), "cpu", 30, "30%");
    return scenario;
  }

  @Example
  void aShareIsOfWhatIsPlacedAndNotOfWhatIsAskedFor() {
    Scenario scenario =
        shareOnSpot(
            cluster("od", 10),
            cluster("spot", 100),
            workload("x", 10, "cpu=1", dynamic()),
            job("huge", 500));
    assertThat(scenario.layouts()).isEqualTo("huge=, x=od:7 spot:3");
    assertThat(
            Verifier.ofShares(
                scenario.fleet(),
                scenario.rulings(),
                List.of(
                    new Proposal(scenario.workload("huge"), List.of(), false, List.of()),
                    new Proposal(
                        scenario.workload("x"), Fleets.shares("od:6 spot:4"), true, List.of()))))
        .containsExactly("30% is above its share of cpu");
  }

  @Example
  void anExceededShareIsMendedWhateverIsPending() {
    Scenario scenario =
        shareOnSpot(
            cluster("od", 10),
            cluster("spot", 100),
            on("spot:10", workload("x", 10, "cpu=1", dynamic())),
            job("huge", 500));
    assertThat(drift(scenario.plan())).containsExactly("x: 30%: over by 7 cpu");
    assertThat(waves(mended(scenario))).isEqualTo("x>od:7,spot:3");
  }

  @Property(tries = 40, seed = "18", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void noPlanGrowsPastAShare(@ForAll long seed) {
    Scenario scenario = new Scenario(RandomFleets.fleet(seed, 4, 6, 5));
    scenario
        .rule("share")
        .limitShare(Workloads.all(), Clusters.named("c0", "c1"), "pods", 40, "40%");
    Plan plan = scenario.plan(FAST);
    long all = 0;
    long there = 0;
    long before = 0;
    for (Decision each : plan.decisions()) {
      all += pods(each.workload(), each.clusters(), "c.*");
      there += pods(each.workload(), each.clusters(), "c[01]");
      before += pods(each.workload(), each.workload().clusters(), "c[01]");
    }
    assertThat(there).isLessThanOrEqualTo(Math.max(before, all * 40 / 100));
  }

  @Property(tries = 60, seed = "18", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void mendingIsValidStopsNothingAndAdmitsWhatIsLeft(@ForAll long seed) {
    Scenario fresh = new Scenario(RandomFleets.fleet(seed, 4, 6, 4));
    Scenario settled = new Scenario(Fleets.after(fresh.fleet(), fresh.plan(FAST)));
    ClusterSet capped = Clusters.named("c0", "c1");
    settled.rule("prices").price(settled.cluster("c0"), "cpu", 0.3, "priced");
    switch (Math.floorMod(seed, 3)) {
      case 0 -> settled.rule("cap").limit(Workloads.all(), capped, "pods=3", "the cap");
      case 1 -> settled.rule("cap").limitShare(Workloads.all(), capped, "pods", 30, "the cap");
      default -> settled.rule("cap").limitCost(Workloads.all(), capped, 0.5, "the cap");
    }
    Operation operation = run(settled, Budget.UNLIMITED, "fix-drift");
    boolean adrift =
        operation.plan().decisions().stream()
            .flatMap(each -> each.drift().stream())
            .anyMatch(each -> each.rule().equals("cap"));
    assertThat(adrift && operation.unmet().isEmpty()).as("met, with the cap exceeded").isFalse();
    assertThat(Runs.moves(operation)).allMatch(move -> !move.to().isEmpty());
  }

  private static long pods(Workload workload, List<Share> shares, String clusters) {
    return shares.stream()
        .filter(share -> share.cluster().matches(clusters))
        .mapToLong(
            share ->
                workload.needs().unitsOf(share.replicas())
                    * (long) workload.requests().amount("pods"))
        .sum();
  }

  private static Scenario budgeted(double most, Object... objects) {
    Scenario scenario = Scenario.of(objects);
    scenario.rule("prices").price(scenario.cluster("cheap"), "cpu", 0.1, "cheap");
    scenario.rule("prices").price(scenario.cluster("dear"), "cpu", 0.3, "dear");
    scenario.rule("budget").limitCost(Workloads.all(), Clusters.all(), most, "the budget");
    return scenario;
  }

  @Example
  void aBudgetAdmitsWhatItPaysForExactly() {
    Object[] fleet = {
      cluster("cheap", 4), cluster("dear", 50), workload("x", 7, "cpu=1", dynamic())
    };
    assertThat(budgeted(1.3, fleet).layouts()).isEqualTo("x=cheap:4 dear:3");
    assertThat(budgeted(1.29, fleet).decision("x").reason())
        .isEqualTo("costs 1.3; the budget leaves 1.29");
  }

  @Example
  void aDuplicateGetsTheCopiesThatTheBudgetPaysFor() {
    Decision decision =
        budgeted(
                0.35,
                cluster("cheap", 9),
                cluster("dear", 9),
                workload("x", 1, "cpu=1", duplicated()))
            .decision("x");
    assertThat(decision.reason())
        .isEqualTo("skips dear; on dear it costs 0.3; the budget leaves 0.25");
  }

  @Example
  void anExceededBudgetIsMendedByTheFewestMovesToCheaperRoom() {
    Scenario scenario =
        budgeted(
            3,
            cluster("cheap", 50),
            cluster("dear", 50),
            on("dear:1", job("x", 5)),
            on("dear:1", job("y", 2)),
            on("dear:5", workload("z", 5, "cpu=1", dynamic().affinity(only("dear")))));
    assertThat(drift(scenario.plan())).contains("x: the budget: over by 0.6");
    assertThat(waves(mended(scenario))).isEqualTo("x>cheap:1");
  }
}
