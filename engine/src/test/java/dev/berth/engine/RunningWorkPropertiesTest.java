package dev.berth.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.failover.Drill;
import dev.berth.engine.failover.Failover;
import dev.berth.engine.failover.FailoverPlan;
import dev.berth.engine.failover.Loss;
import dev.berth.engine.failover.Situation;
import dev.berth.engine.kit.Fleets;
import dev.berth.engine.kit.RandomFleets;
import dev.berth.engine.kit.RunningFleets;
import dev.berth.engine.migration.Migrator;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.rebalance.Budget;
import dev.berth.engine.rebalance.Goal;
import dev.berth.engine.rebalance.RebalanceOptions;
import dev.berth.engine.rebalance.Rebalancer;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** No operation harms running work. Each claim is checked on the facts, and not on verdicts. */
class RunningWorkPropertiesTest {
  private static final RuleBook BOOK = RuleBook.builtIn();
  private static final PlanOptions FAST =
      PlanOptions.defaults().withSolver(SolverChoice.named("fast"));
  private static final List<String> GOALS =
      List.of(
          "place-pending",
          "fix-drift",
          "level",
          "consolidate",
          "drain=c1",
          "failback",
          "survive=cluster",
          "survive=region");

  @Property(tries = 20, seed = "12")
  void noGoalHarmsRunningWorkAndASecondRunMovesNothing(@ForAll long seed) {
    Fleet fleet = settled(RunningFleets.fleet(seed));
    for (String goal : GOALS) {
      RebalanceOptions wanted = new RebalanceOptions(List.of(Goal.parse(goal)), Budget.UNLIMITED);
      Plan plan = Rebalancer.rebalance(fleet, BOOK.evaluate(fleet), wanted, FAST).plan();

      harmless(fleet, plan);
      plan.decisions().forEach(RunningWorkPropertiesTest::voluntary);
      Fleet after = Fleets.after(fleet, plan);
      assertThat(Rebalancer.rebalance(after, BOOK.evaluate(after), wanted, FAST).waves())
          .as(goal)
          .isEmpty();
    }
  }

  @Property(tries = 40, seed = "12")
  void noMigrationDoes(@ForAll long seed) {
    Fleet fleet = settled(RunningFleets.fleet(seed));
    Plan plan =
        Migrator.migrate(fleet, BOOK::evaluate, "c0", "c2", 50, PlanOptions.defaults())
            .operation()
            .plan();

    harmless(fleet, plan);
    plan.decisions().forEach(RunningWorkPropertiesTest::voluntary);
  }

  @Property(tries = 40, seed = "12")
  void aFailoverMovesOnlyWhatItMustAndSaysWhatStaysBehind(@ForAll long seed) {
    Fleet healthy = RunningFleets.fleet(seed);
    Fleet fleet =
        Fleet.of(
            healthy.clusters().stream()
                .map(
                    each ->
                        each.name().equals("c0")
                            ? each.toBuilder().taints(List.of(RunningFleets.OUTAGE)).build()
                            : each)
                .toList(),
            healthy.workloads(),
            healthy.quotas());

    FailoverPlan failover = Failover.plan(fleet, BOOK, Situation.at(Fleets.START), FAST);

    harmless(fleet, failover.operation().plan());
    assertThat(failover.displaced())
        .filteredOn(
            each -> !each.stranded() && each.workload().holdsData() && !each.evictions().isEmpty())
        .allSatisfy(
            each ->
                assertThat(each.warnings())
                    .anyMatch(text -> text.startsWith("its data stays behind")));
    Fleet after = Fleets.after(fleet, failover.operation().plan());
    assertThat(Failover.plan(after, BOOK, Situation.at(Fleets.START), FAST).displaced())
        .filteredOn(each -> !each.stranded())
        .noneMatch(
            again ->
                failover.displaced().stream()
                    .anyMatch(
                        first ->
                            !first.stranded()
                                && first.workload().id().equals(again.workload().id())));
  }

  @Property(tries = 15, seed = "12")
  void noDrillCountsOnADeadClusterOrARerun(@ForAll long seed) {
    Fleet fleet = RunningFleets.fleet(seed);

    for (var loss :
        Drill.run(fleet, BOOK, Loss.parse(List.of(), fleet), false, FAST).lossOutcomes()) {
      assertThat(loss.displaced()).noneMatch(each -> each.workload().finished());
      loss.displaced().forEach(each -> addsNothingDead(fleet, each.decision()));
    }
  }

  @Property(tries = 150, seed = "12")
  void scalingKeepsWhatItMust(@ForAll long seed) {
    Fleet fleet = RunningFleets.scaled(RunningFleets.fleet(seed), seed);

    Plan plan = RandomFleets.withUserVerdicts(seed, fleet).plan(FAST);

    harmless(fleet, plan);
    Plan plain = Planner.plan(fleet, BOOK.evaluate(fleet), FAST);
    for (Decision each : plain.decisions()) {
      Workload workload = each.workload();
      if (workload.scalesUp()
          && workload.placement().followsRoom()
          && workload.placement().terms().isEmpty()) {
        workload.clusters().stream()
            .filter(share -> workload.placement().affinity().matches(named(fleet, share)))
            .filter(
                share ->
                    workload.placement().spreadConstraints().stream()
                        .allMatch(spread -> named(fleet, share).has(spread.topology())))
            .forEach(
                share ->
                    assertThat(count(each.clusters(), share.cluster()))
                        .as("%s", each)
                        .isGreaterThanOrEqualTo(Math.min(share.replicas(), workload.replicas())));
      }
    }
  }

  /** With no change that an owner has asked for, every move is a voluntary one. */
  private static Fleet settled(Fleet fleet) {
    Rulings rulings = BOOK.evaluate(fleet);
    return Fleet.of(
        fleet.clusters(),
        fleet.workloads().stream()
            .filter(
                each ->
                    !each.running()
                        || rulings.binding(each).stream()
                            .noneMatch(
                                verdict ->
                                    verdict instanceof Verdict.Replan replan
                                        && replan.mode() != Verdict.Mode.EXTEND))
            .toList(),
        fleet.quotas());
  }

  private static void voluntary(Decision decision) {
    Workload workload = decision.workload();
    for (Share share : workload.clusters()) {
      int after = count(decision.clusters(), share.cluster());
      if (workload.holdsData()) {
        assertThat(after).as("%s holds data", workload).isGreaterThanOrEqualTo(share.replicas());
      }
      if (workload.retainsReplicas() || workload.type().equals(RunningFleets.JOB)) {
        assertThat(after).as("%s cannot be resized", workload).isIn(-1, share.replicas());
      }
    }
  }

  private static void harmless(Fleet fleet, Plan plan) {
    for (Decision decision : plan.decisions()) {
      Workload workload = decision.workload();
      addsNothingDead(fleet, decision);
      assertThat(workload.finished() && decision.changed())
          .as("%s has finished", workload)
          .isFalse();
      workload.clusters().stream()
          .filter(
              share ->
                  workload.finishedOn().contains(share.cluster())
                      || workload.dispatchSuspendedOn().contains(share.cluster()))
          .forEach(
              share ->
                  assertThat(count(decision.clusters(), share.cluster()))
                      .as("%s on %s", workload, share)
                      .isNotNegative());
    }
    plan.clusters()
        .forEach(
            use ->
                use.after()
                    .names()
                    .forEach(
                        name ->
                            assertThat(use.after().amount(name)).as("%s", use).isNotNegative()));
  }

  private static void addsNothingDead(Fleet fleet, Decision decision) {
    Workload workload = decision.workload();
    for (Share share : decision.clusters()) {
      int before = count(workload.clusters(), share.cluster());
      if (!named(fleet, share).ready()) {
        assertThat(before)
            .as("%s on %s", workload, share)
            .isGreaterThanOrEqualTo(workload.divided() ? share.replicas() : 0);
      }
    }
  }

  private static Cluster named(Fleet fleet, Share share) {
    return fleet.clusters().stream()
        .filter(each -> each.name().equals(share.cluster()))
        .findFirst()
        .orElseThrow();
  }

  /** -1 if it is not on the cluster. */
  private static int count(List<Share> shares, String cluster) {
    return shares.stream()
        .filter(share -> share.cluster().equals(cluster))
        .mapToInt(Share::replicas)
        .findFirst()
        .orElse(-1);
  }
}
