package dev.berth.engine.cost;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.kit.BruteForce;
import dev.berth.engine.kit.Fleets;
import dev.berth.engine.kit.RandomFleets;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Cost;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.plan.Status;
import dev.berth.engine.problem.Group;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.rebalance.Budget;
import dev.berth.engine.rebalance.Goal;
import dev.berth.engine.rebalance.RebalanceOptions;
import dev.berth.engine.rebalance.Rebalancer;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.verdict.Verdicts;
import dev.berth.engine.verify.Proposal;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.Assume;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.LongRange;

@PropertyDefaults(tries = 50, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
class BillPropertiesTest {
  private static final PlanOptions FAST =
      PlanOptions.defaults().withSolver(SolverChoice.named("fast"));
  private static final double NOISE = 1e-6;

  @Property(seed = "1")
  void aPlansBillIsTrueAndNoPlanBeatsItsBound(@ForAll @LongRange(max = 1L << 40) long seed) {
    Scenario scenario = priced(seed, RandomFleets.fleet(seed, 3, 4, 3));
    Assume.that(plain(scenario));
    planHolds(scenario);
  }

  @Property(seed = "2", tries = 30)
  void aRebalancesBillIsTrueAndNoPlanInItsBudgetBeatsItsBound(
      @ForAll @LongRange(max = 1L << 40) long seed) {
    Scenario scenario = priced(seed, running(seed));
    Assume.that(plain(scenario));
    rebalanceHolds(scenario, 1 + (int) (seed % 3));
  }

  static void planHolds(Scenario scenario) {
    check(scenario, scenario.plan(FAST), open(scenario), Budget.ANY);
  }

  static void rebalanceHolds(Scenario scenario, int moves) {
    RebalanceOptions wanted =
        new RebalanceOptions(List.of(Goal.parse("cost")), Budget.DEFAULT.withMoves(moves));
    Plan plan = Rebalancer.rebalance(scenario.fleet(), scenario.rulings(), wanted, FAST).plan();
    int[] open = open(scenario);
    // Brute force changes only what is planned again.
    scenario.fleet().workloads().stream()
        .filter(Workload::running)
        .forEach(each -> scenario.rule("movable").replan(each, ""));
    check(scenario, plan, open, moves);
  }

  private static void check(Scenario scenario, Plan plan, int[] open, int moves) {
    Cost cost = Objects.requireNonNull(plan.cost());
    PlainBill bill = new PlainBill(scenario.fleet(), scenario.rulings());
    long placed =
        Arrays.stream(open)
            .filter(at -> plan.decisions().get(at).status() != Status.PENDING)
            .count();

    assertThat(cost.before())
        .isCloseTo(
            bill.of(scenario.fleet().workloads().stream().map(Workload::clusters).toList()),
            within(NOISE));
    assertThat(cost.after())
        .isCloseTo(
            bill.of(plan.decisions().stream().map(Decision::clusters).toList()), within(NOISE));
    assertThat(cost.byCluster().stream().mapToDouble(Cost.Line::after).sum())
        .isCloseTo(cost.after(), within(NOISE));
    assertThat(
            new BruteForce(scenario)
                .cheapestBelow(
                    cost.bound(),
                    other ->
                        Arrays.stream(open).filter(at -> other.get(at).placed()).count() >= placed
                            && moves(other) <= moves
                            && keepsSettledReplicas(other, open),
                    other -> bill.of(other.stream().map(Proposal::clusters).toList())))
        .as("the cheapest plan, beside %s at %s", Scenario.layouts(plan), cost.after())
        .isCloseTo(cost.bound(), within(NOISE));
  }

  /** Planning again may leave a workload partial, which a move may not. */
  private static boolean keepsSettledReplicas(List<Proposal> plan, int[] open) {
    return IntStream.range(0, plan.size())
        .filter(at -> Arrays.stream(open).noneMatch(each -> each == at))
        .mapToObj(plan::get)
        .allMatch(each -> replicas(each.clusters()) >= replicas(each.workload().clusters()));
  }

  private static int replicas(List<Share> layout) {
    return layout.stream().mapToInt(Share::replicas).sum();
  }

  private static long moves(List<Proposal> plan) {
    return plan.stream()
        .filter(
            each ->
                each.workload().running() && !each.clusters().equals(each.workload().clusters()))
        .count();
  }

  private static int[] open(Scenario scenario) {
    return new Problem(scenario.fleet(), scenario.rulings(), Catalogue.CONSTRAINTS)
        .movable().stream()
            .filter(item -> item.role() == Item.Role.OPEN)
            .mapToInt(Item::index)
            .toArray();
  }

  static Fleet running(long seed) {
    Fleet fleet = RandomFleets.fleet(seed, 3, 4, 3);
    return Fleets.after(fleet, new Scenario(fleet).plan(FAST));
  }

  /** Whether {@link PlainBill} knows all its costs. */
  static boolean plain(Scenario scenario) {
    return scenario.rulings().fleetWide(Verdict.Balance.class).isEmpty()
        && new Problem(scenario.fleet(), scenario.rulings(), Catalogue.CONSTRAINTS)
            .groups().stream().allMatch(Group::hard);
  }

  static Scenario priced(long seed, Fleet fleet) {
    Scenario scenario = RandomFleets.withUserVerdicts(seed, fleet);
    SplittableRandom random = new SplittableRandom(seed);
    Verdicts rule = scenario.rule("prices");
    for (Cluster cluster : fleet.clusters()) {
      rule.price(cluster, "cpu", random.nextDouble(4), "");
      rule.price(cluster, "memory", random.nextDouble(1), "");
      switch (random.nextInt(4)) {
        case 0 -> rule.priceAbove(cluster, "cpu", random.nextInt(8), random.nextDouble(5), "");
        case 1 ->
            rule.priceStranded(
                cluster, "cpu", "memory", random.nextDouble(1, 3), random.nextDouble(2), "");
        case 2 ->
            fleet.clusters().stream()
                .filter(to -> !to.matches(cluster))
                .forEach(to -> rule.priceRoute(cluster, to, random.nextDouble(3), ""));
        default ->
            rule.priceMove(
                fleet.workloads().get(random.nextInt(fleet.workloads().size())),
                random.nextDouble(6),
                "");
      }
    }
    return scenario;
  }
}
