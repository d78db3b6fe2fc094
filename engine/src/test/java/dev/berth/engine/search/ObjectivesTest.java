package dev.berth.engine.search;

import static dev.berth.engine.kit.Fleets.cluster;
import static dev.berth.engine.kit.Fleets.dynamic;
import static dev.berth.engine.kit.Fleets.only;
import static dev.berth.engine.kit.Fleets.placement;
import static dev.berth.engine.kit.Fleets.shares;
import static dev.berth.engine.kit.Fleets.workload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.kit.Fleets;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Node;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Topology;
import dev.berth.engine.model.Workload;
import dev.berth.engine.objective.Level;
import dev.berth.engine.objective.Objective;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Each level of a plan's score alone, on layouts that cost something and on one that does not. */
class ObjectivesTest {
  private Scenario scenario;
  private Level level;
  private Round.Goal goal = Round.Goal.REFINE;

  private void given(Level tested, Object... objects) {
    level = tested;
    List<Object> all = new ArrayList<>(List.of(objects));
    all.add(cluster("a", "cpu=8").zones(List.of("z1")));
    all.add(cluster("b", "cpu=4").zones(List.of("z1")));
    all.add(cluster("c", "cpu=2").zones(List.of("z2")));
    scenario = Scenario.of(all.toArray());
  }

  private static Workload.Builder web(Placement.Builder placement) {
    return workload("web", 4, "cpu=1", placement);
  }

  private static Workload.Builder job() {
    return workload("job", 1, "cpu=1", dynamic());
  }

  /**
   * One layout for each workload, by priority and age: shares such as "a:1 b:3", or "" for pending.
   */
  private long cost(String... layouts) {
    Problem problem = new Problem(scenario.fleet(), scenario.rulings(), Catalogue.CONSTRAINTS);
    Ledger started = new Ledger(problem);
    Deadline deadline = new Deadline(PlanOptions.defaults());
    OneAtATime start = new OneAtATime(started, deadline);
    start.run(() -> {});
    OneAtATimePlan reference =
        new OneAtATimePlan(problem, started.snapshot(), start::departure, false);
    Ledger ledger = new Ledger(problem);
    Round.Setting setting =
        new Round.Setting(
            ledger,
            new LoneOptions(problem),
            reference,
            new SingleBindingDescent(ledger, reference, deadline),
            new SplittableRandom(0),
            () -> false);
    WorkingPlan plan = new WorkingPlan(ledger);
    List<Objective> objectives =
        new Round(
                setting,
                goal,
                problem.movable(),
                new double[problem.supply().rows()],
                started.placed())
            .objectives(plan);
    for (Item item : problem.movable()) {
      Layout layout = problem.layoutOf(item.workload(), shares(layouts[item.rank()]));
      plan.lift(item);
      plan.land(
          item,
          layout.size() == 0
              ? layout
              : ledger.seat(item, layout.under(item.wholeOn(layout.clusters()[0]).term())));
    }
    long sum = 0;
    for (Objective objective : objectives) {
      if (objective.level() == level && objective instanceof Objective.OfPlan whole) {
        sum += whole.total().getAsLong();
      } else if (objective.level() == level && objective instanceof Objective.OfBindings each) {
        sum +=
            problem.movable().stream()
                .mapToLong(item -> each.weighted(item, plan.layout(item)).longValueExact())
                .sum();
      }
    }
    return sum;
  }

  private void costs(long expected, String... layouts) {
    assertThat(cost(layouts)).isEqualTo(expected);
  }

  @Test
  void theScoreHasALevelForEachObjective() {
    assertThat(Level.values()).hasSize(BatchConstraints.SOFT_LEVELS);
  }

  @Test
  void oneOfAHigherPriorityOutweighsAllLowerOnes() {
    given(
        Level.PLACED, web(dynamic()).priority(5), job(), workload("other", 1, "cpu=1", dynamic()));
    costs(3, "", "a:1", "a:1");
    costs(2, "a:4", "", "");
  }

  @Test
  void aMissingReplicaOutweighsAllLowerPriorities() {
    goal = Round.Goal.WANDER;
    given(
        Level.PLACED, web(dynamic()).priority(5), job(), workload("other", 1, "cpu=1", dynamic()));
    scenario.rule("some").allowPartial(scenario.workload("web"), 1, "some will do");
    costs(3, "a:3", "a:1", "a:1");
    costs(2, "a:4", "", "");
  }

  @Test
  void theGuideWeighsTheBulkThatIsPending() {
    goal = Round.Goal.SQUEEZE;
    given(Level.GOAL, job(), web(dynamic()));
    assertThat(cost("", "a:4")).isLessThan(300_000);
    assertThat(cost("a:1", "")).isGreaterThan(800_000);
    costs(0, "a:1", "a:4");
  }

  @Test
  void theOldestOutweighsAllYoungerOnes() {
    given(
        Level.AGE,
        web(dynamic()).created(Fleets.START),
        job(),
        workload("other", 1, "cpu=1", dynamic()));
    costs(4, "", "a:1", "a:1");
    costs(3, "a:4", "", "");
  }

  @Test
  void partialCountsTheReplicasLeftOut() {
    given(Level.COMPLETENESS, web(dynamic()));
    scenario.rule("some").allowPartial(scenario.workload("web"), 1, "some will do");
    costs(3, "a:1");
    costs(0, "a:4");
  }

  @Test
  void headroomCostsOnlyBeyondRealRoom() {
    given(Level.GROWTH, web(dynamic()));
    scenario.rule("grows").headroom(scenario.cluster("c"), "cpu=4", "autoscaled");
    costs(500_000_000, "c:4");
    costs(0, "a:2 c:2");
  }

  @Test
  void podsOnNodesThatDoNotExistYetCount() {
    Node node = new Node("only", Map.of(), List.of(), Resources.parse("cpu=1, pods=10"));
    given(Level.GROWTH, web(dynamic()), cluster("d", "cpu=8").nodes(List.of(node)));
    scenario.rule("grows").headroom(scenario.cluster("d"), "cpu=4", "autoscaled");
    costs(3, "d:4");
    costs(0, "a:3 d:1");
  }

  @Test
  void aLaterAlternativeCosts() {
    given(
        Level.ALTERNATIVE,
        web(
            dynamic()
                .terms(
                    List.of(
                        new Placement.Term(0, "home", only("a"), List.of()),
                        new Placement.Term(1, "away", only("b"), List.of())))));
    costs(1_000_000_000, "b:4");
    costs(0, "a:4");
  }

  @Test
  void movesCountRunningReplicasThatLeave() {
    given(Level.DISPLACED, web(dynamic()).clusters(shares("a:3")));
    costs(2, "a:1 b:3");
    costs(0, "a:3 c:1");
  }

  @Test
  void preferCountsEachReplicaOffTheFavourite() {
    given(Level.PREFERENCE, web(dynamic()));
    scenario.rule("cheap").prefer(scenario.workload("web"), scenario.cluster("b"), 2, "cheap");
    costs(6000, "a:3 b:1");
    costs(0, "b:4");
  }

  @Test
  void aSoftGroupCostsItsWeightForEachSharedDomain() {
    given(Level.PREFERENCE, job(), web(dynamic()));
    scenario.rule("loose").preferApart(Fleets.DEPLOYMENT, "all", Topology.ZONE, 3, "rather apart");
    costs(3000, "b:1", "a:4");
    costs(0, "c:1", "a:4");
  }

  @Test
  void levelCostsMoreOnAFullerCluster() {
    given(Level.PREFERENCE, web(dynamic()));
    scenario.rule("even").level("cpu", 1, "level");
    costs(2000, "b:4");
    costs(1000, "a:4");
  }

  @Test
  void packRewardsAFullerCluster() {
    given(Level.PREFERENCE, web(dynamic()));
    scenario.rule("tight").pack("cpu", 1, "pack");
    costs(-2000, "b:4");
    costs(-1000, "a:4");
  }

  @Test
  void nearnessCountsTheDistanceFromKarmadasAnswer() {
    given(Level.NEARNESS, web(dynamic()));
    costs(6, "a:4");
    costs(0, "a:2 b:1 c:1");
  }
}
