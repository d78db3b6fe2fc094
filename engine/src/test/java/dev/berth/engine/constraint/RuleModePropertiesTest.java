package dev.berth.engine.constraint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.berth.engine.kit.Fleets;
import dev.berth.engine.kit.RandomFleets;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Topology;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Advisory;
import dev.berth.engine.plan.Cost;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.plan.Status;
import dev.berth.engine.plan.Tier;
import dev.berth.engine.rebalance.Budget;
import dev.berth.engine.rebalance.Cooldown;
import dev.berth.engine.rebalance.Goal;
import dev.berth.engine.rebalance.RebalanceOptions;
import dev.berth.engine.rebalance.Rebalancer;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.verdict.Clusters;
import dev.berth.engine.verdict.Enforcement;
import dev.berth.engine.verdict.RuleMode;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdicts;
import dev.berth.engine.verdict.Workloads;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every constraint of the catalogue, in each mode. The planner throws on an invalid plan. */
class RuleModePropertiesTest {
  private static final PlanOptions FAST =
      PlanOptions.defaults().withSolver(SolverChoice.named("fast"));
  private static final RuleMode WARN = new RuleMode(Enforcement.WARN, 0);
  private static final RuleMode DEAR = new RuleMode(Enforcement.SOFT, 1e9);
  private static final String RULE = "tried";
  private static final int SEEDS = Integer.getInteger("berth.seeds", 3);

  /** What one rule says about each workload and a random cluster. */
  private interface Giver {
    void give(Verdicts verdicts, Workload workload, Cluster cluster);
  }

  /** Which fleets a rule is tried on, and in which modes. */
  private enum Kind {
    /** About one binding, so what already runs may break it, and nothing else may. */
    OWN,
    /** Between bindings. It is tried on new ones, since what runs would share the blame. */
    SHARED,
    NEVER_SOFT
  }

  private record Rule(String name, Kind kind, Giver giver) {
    @Override
    public String toString() {
      return name;
    }
  }

  private static final List<Rule> RULES =
      List.of(
          new Rule("deny", Kind.OWN, (v, w, c) -> v.deny(w, c, "no")),
          new Rule("denyArrival", Kind.OWN, (v, w, c) -> v.denyArrival(w, c, "no")),
          new Rule("freeze", Kind.OWN, (v, w, c) -> v.freeze(w, c, "no")),
          new Rule(
              "confine",
              Kind.OWN,
              (v, w, c) -> v.confine(w, Clusters.in(Topology.PROVIDER, c.provider()), "no")),
          new Rule("spread", Kind.OWN, (v, w, c) -> v.spread(w, Topology.ZONE, 2, 2, "no")),
          new Rule("maxSkew", Kind.OWN, (v, w, c) -> v.maxSkew(w, Topology.REGION, 1, "no")),
          new Rule("bound", Kind.OWN, (v, w, c) -> v.bound(w, c, w.replicas() % 2, 2, "no")),
          new Rule("atMost", Kind.OWN, (v, w, c) -> v.atMost(w, Topology.ZONE, 2, "no")),
          new Rule(
              "atMostPercent",
              Kind.OWN,
              (v, w, c) -> v.atMostPercent(w, Topology.REGION, 70, "no")),
          new Rule("pin", Kind.OWN, (v, w, c) -> v.pin(w, "no")),
          new Rule(
              "retention",
              Kind.OWN,
              (v, w, c) -> {
                v.stay(w, "no");
                v.keep(w, c, "no");
                v.growOnly(w, "no");
                v.fixCount(w, Clusters.named(c.name()), "no");
                v.shedFirst(w, c, 1, 0, "no");
              }),
          new Rule(
              "limit",
              Kind.SHARED,
              (v, w, c) ->
                  v.limit(Workloads.all(), Clusters.in(Topology.REGION, "r0"), "cpu=8", "no")),
          new Rule(
              "limitShare",
              Kind.SHARED,
              (v, w, c) ->
                  v.limitShare(
                      Workloads.all(), Clusters.in(Topology.REGION, "r0"), "cpu", 40, "no")),
          new Rule(
              "limitCost",
              Kind.SHARED,
              (v, w, c) -> v.limitCost(Workloads.all(), Clusters.all(), 20, "no")),
          new Rule("reserve", Kind.SHARED, (v, w, c) -> v.reserve(c, "cpu=3", "no")),
          new Rule("limitToFree", Kind.SHARED, (v, w, c) -> v.limitToFree(c, "no")),
          new Rule("retain", Kind.OWN, (v, w, c) -> v.retain(c, "cpu", "no")),
          new Rule(
              "together",
              Kind.SHARED,
              (v, w, c) -> v.together(w, c.provider(), Topology.REGION, "no")),
          new Rule(
              "apart", Kind.SHARED, (v, w, c) -> v.apart(w, c.provider(), Topology.CLUSTER, "no")),
          new Rule(
              "spreadGroup",
              Kind.SHARED,
              (v, w, c) -> {
                v.join(w, "all", "no");
                v.spreadGroup("all", Topology.CLUSTER, 3, "no");
              }),
          new Rule(
              "requireBeside",
              Kind.SHARED,
              (v, w, c) -> {
                v.join(w, c.provider(), "no");
                v.requireBeside("p0", "p1", Topology.REGION, "no");
              }),
          new Rule("gang", Kind.SHARED, (v, w, c) -> v.gang(w, c.provider(), 3, "no")),
          new Rule("fitNodes", Kind.NEVER_SOFT, (v, w, c) -> v.fitNodes(c, "no")),
          new Rule(
              "weights and counts",
              Kind.NEVER_SOFT,
              (v, w, c) -> {
                v.weigh(w, Clusters.named(c.name()), 5, "no");
                v.weighDomain(w, Topology.REGION, "r0", 2, "no");
                v.alternative(w, 7, "late", Clusters.named(c.name()), "no");
                v.allowPartial(w, 1, "no");
                v.overcommit(w, "no");
              }),
          new Rule(
              "costs and priorities",
              Kind.NEVER_SOFT,
              (v, w, c) -> {
                v.prefer(w, c, 5, "no");
                v.price(c, "cpu", 3, "no");
                v.prioritize(w, w.replicas(), "no");
                v.level("cpu", 2, "no");
                v.hold(w, "no");
              }));

  static Stream<Rule> rules() {
    return RULES.stream();
  }

  static Stream<Rule> softRules() {
    return rules().filter(rule -> rule.kind != Kind.NEVER_SOFT);
  }

  static Stream<Rule> oneOfEachFamily() {
    return rules()
        .filter(rule -> Set.of("deny", "limitShare", "apart", "spreadGroup").contains(rule.name));
  }

  /** With a null mode, the rule is left out. */
  private static Scenario scenario(Rule rule, long seed, @Nullable RuleMode mode) {
    Fleet fleet = RandomFleets.fleet(seed, 5, 6, 4);
    if (rule.kind == Kind.SHARED) {
      fleet =
          fleet.withWorkloads(
              fleet.workloads().stream()
                  .map(each -> each.toBuilder().clusters(List.of()).build())
                  .toList());
    }
    return scenario(rule, seed, mode, fleet);
  }

  private static Scenario scenario(Rule rule, long seed, @Nullable RuleMode mode, Fleet fleet) {
    Scenario scenario =
        rule.name.equals("limitToFree")
            ? new Scenario(fleet, WithoutCapacity.BOOK)
            : seed % 3 == 0 ? RandomFleets.withUserVerdicts(seed, fleet) : new Scenario(fleet);
    if (rule.name.equals("limitCost")) {
      fleet
          .clusters()
          .forEach(
              each ->
                  scenario
                      .rule("prices")
                      .price(each, "cpu", 1 + each.name().charAt(1) % 3, "list"));
    }
    if (mode != null) {
      Verdicts verdicts = mode.enforced() ? scenario.rule(RULE) : scenario.rule(RULE, mode);
      SplittableRandom random = new SplittableRandom(seed);
      for (Workload workload : fleet.workloads()) {
        rule.giver.give(verdicts, workload, fleet.clusters().get(random.nextInt(5)));
      }
    }
    return scenario;
  }

  private static final class WithoutCapacity {
    static final RuleBook BOOK = RuleBook.builtIn().without("cluster-capacity");
  }

  @Test
  void theRulesCoverEveryVerdictThatAConstraintReads() {
    Set<Class<?>> given = new HashSet<>();
    for (Rule rule : RULES) {
      Scenario scenario = scenario(rule, 1, WARN);
      Rulings own = scenario.rulings().of(RULE);
      scenario
          .fleet()
          .workloads()
          .forEach(each -> own.on(each).forEach(one -> given.add(one.getClass())));
    }

    assertThat(Catalogue.ALL)
        .allSatisfy(
            each ->
                assertThat(each.kinds.isEmpty() || each.kinds.stream().anyMatch(given::contains))
                    .as(each.name)
                    .isTrue());
  }

  @ParameterizedTest
  @MethodSource("rules")
  void underWarnThePlanIsThatWithoutTheRule(Rule rule) {
    for (long seed = 0; seed < SEEDS; seed++) {
      Plan warned = scenario(rule, seed, WARN).plan(FAST);
      Plan without = scenario(rule, seed, null).plan(FAST);

      assertThat(warned.decisions().stream().map(RuleModePropertiesTest::outcome))
          .as("seed %s", seed)
          .containsExactlyElementsOf(
              without.decisions().stream().map(RuleModePropertiesTest::outcome).toList());
      assertThat(warned.tiers()).isEqualTo(without.tiers());
      assertThat(warned.cost()).isEqualTo(without.cost());
    }
  }

  private static List<Object> outcome(Decision each) {
    return List.of(each.status(), each.clusters(), each.priority(), each.reason(), each.drift());
  }

  @ParameterizedTest
  @MethodSource("softRules")
  void underAHugePenaltyNothingIsBrokenUnlessThatPlacesMore(Rule rule) {
    for (long seed = 0; seed < SEEDS; seed++) {
      Plan enforced = scenario(rule, seed, RuleMode.ENFORCED).plan(FAST);
      Plan soft = scenario(rule, seed, DEAR).plan(FAST);
      Plan without = scenario(rule, seed, null).plan(FAST);

      String both =
          "seed " + seed + ": " + Scenario.layouts(soft) + " against " + Scenario.layouts(enforced);
      // A breach that completes a partial binding may take the room of a lower priority.
      if (enforced.count(Status.PARTIAL) == 0
          && Arrays.compare(placed(soft), placed(enforced)) <= 0) {
        assertThat(placed(soft)).as(both).isEqualTo(placed(enforced));
        assertThat(soft.decisions())
            .as(both)
            .filteredOn(each -> each.status() == Status.PLACED && !each.advisories().isEmpty())
            .extracting(each -> each.workload() + " " + each.clusters() + each.advisories())
            .isEmpty();
      }
      if (soft.optimal()) {
        assertThat(Arrays.compare(placed(soft), placed(without)))
            .as("seed %s", seed)
            .isNotNegative();
      }
      if (!soft.tiers().isEmpty()) {
        assertThat(soft.tiers().get(0).bound())
            .as("seed %s", seed)
            .isGreaterThanOrEqualTo(placed(without)[0]);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("softRules")
  void theBillChargesWhatTheAdvisoriesList(Rule rule) {
    for (long seed = 0; seed < SEEDS / 2; seed++) {
      Plan plan = scenario(rule, seed, new RuleMode(Enforcement.SOFT, 2.5)).plan(FAST);
      double broken =
          plan.decisions().stream()
              .flatMap(each -> each.advisories().stream())
              .mapToDouble(Advisory::size)
              .sum();
      double charged =
          plan.cost().byRule().stream()
              .filter(line -> line.name().equals(RULE))
              .mapToDouble(Cost.Line::after)
              .sum();

      // What a joined group lacks is listed on each of its members.
      if (rule.name.equals("spreadGroup")) {
        assertThat(charged > 0).as("seed %s", seed).isEqualTo(broken > 0);
      } else {
        assertThat(charged).as("seed %s", seed).isCloseTo(2.5 * broken, within(1e-6));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("oneOfEachFamily")
  void rebalancesStayValidAndTheGoalCostNeverRaisesTheBill(Rule rule) {
    for (long seed = 0; seed < SEEDS / 3; seed++) {
      Scenario first = scenario(rule, seed, null);
      Fleet running = Fleets.after(first.fleet(), first.plan(FAST));
      Scenario scenario = scenario(rule, seed, new RuleMode(Enforcement.SOFT, 2.5), running);
      double planned = scenario.plan(FAST).cost().after();

      Cost cheapest = rebalance(scenario, "cost").cost();
      assertThat(cheapest.after()).as("seed %s", seed).isLessThanOrEqualTo(planned + 1e-6);
      assertThat(rebalance(scenario, "level").verified()).isTrue();
      assertThat(rebalance(scenario, "drain=c1").verified()).isTrue();
    }
  }

  private static Plan rebalance(Scenario scenario, String goal) {
    RebalanceOptions wanted =
        new RebalanceOptions(List.of(Goal.parse(goal)), Budget.UNLIMITED, Cooldown.NONE);
    return Rebalancer.rebalance(scenario.fleet(), scenario.rulings(), wanted, FAST).plan();
  }

  private static int[] placed(Plan plan) {
    return plan.tiers().stream().mapToInt(Tier::placed).toArray();
  }
}
