package dev.berth.engine.search;

import static dev.berth.engine.kit.Fleets.cluster;
import static dev.berth.engine.kit.Fleets.dynamic;
import static dev.berth.engine.kit.Fleets.only;
import static dev.berth.engine.kit.Fleets.placement;
import static dev.berth.engine.kit.Fleets.shares;
import static dev.berth.engine.kit.Fleets.workload;

import ai.timefold.solver.core.api.score.stream.Constraint;
import ai.timefold.solver.core.api.score.stream.ConstraintFactory;
import ai.timefold.solver.test.api.score.stream.ConstraintVerifier;
import ai.timefold.solver.test.api.score.stream.SingleConstraintAssertion;
import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.kit.Fleets;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Node;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Topology;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;

/** Each constraint alone, on layouts that break it and on a near miss. */
class BatchConstraintsTest {
  private static final ConstraintVerifier<BatchConstraints, Batch> VERIFIER =
      ConstraintVerifier.build(new BatchConstraints(), Batch.class, Choice.class);

  private Scenario scenario;
  private BiFunction<BatchConstraints, ConstraintFactory, Constraint> constraint;
  private Round.Goal goal = Round.Goal.REFINE;

  private void given(
      BiFunction<BatchConstraints, ConstraintFactory, Constraint> tested, Object... objects) {
    constraint = tested;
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
  private SingleConstraintAssertion with(String... layouts) {
    Problem problem = new Problem(scenario.fleet(), scenario.rulings(), Catalogue.CONSTRAINTS);
    Ledger ledger = new Ledger(problem);
    Ledger unbooked = new Ledger(problem);
    Deadline deadline = new Deadline(PlanOptions.defaults());
    OneAtATime start = new OneAtATime(ledger, deadline);
    start.run(() -> {});
    Reference reference = new Reference(problem, ledger.snapshot(), start::departure);
    Round round =
        new Round(
            new Round.Setting(
                ledger,
                new LoneOptions(problem),
                reference,
                new SingleBindingDescent(ledger, reference, deadline),
                new SplittableRandom(0),
                () -> false),
            goal,
            problem.movable(),
            new double[problem.supply().rows()],
            ledger.placed());
    return VERIFIER
        .verifyThat(constraint)
        .given(
            problem.movable().stream()
                .map(
                    item -> {
                      Layout layout =
                          problem.layoutOf(item.workload(), shares(layouts[item.rank()]));
                      int term =
                          layout.size() == 0
                              ? Layout.UNPLACED
                              : item.profile().terms().size() > 1
                                  ? LoneOptions.termFor(item, layout.clusters()[0])
                                  : 0;
                      return new Choice(
                          round,
                          item,
                          item.rank(),
                          Objects.requireNonNullElse(
                              unbooked.seat(item, layout.under(term)), layout));
                    })
                .toArray());
  }

  private void costs(long penalty, String... layouts) {
    with(layouts).penalizesBy(BigDecimal.valueOf(penalty));
  }

  @Test
  void oneOfAHigherPriorityOutweighsAllLowerOnes() {
    given(
        BatchConstraints::prioritize,
        web(dynamic()).priority(5),
        job(),
        workload("other", 1, "cpu=1", dynamic()));
    costs(3, "", "a:1", "a:1");
    costs(2, "a:4", "", "");
  }

  @Test
  void aMissingReplicaOutweighsAllLowerPriorities() {
    goal = Round.Goal.WANDER;
    given(
        BatchConstraints::complete,
        web(dynamic()).priority(5),
        job(),
        workload("other", 1, "cpu=1", dynamic()));
    scenario.rule("some").allowPartial(scenario.workload("web"), 1, "some will do");
    costs(3, "a:3", "a:1", "a:1");
    costs(0, "a:4", "", "");
  }

  @Test
  void theGuideWeighsTheBulkThatIsPending() {
    goal = Round.Goal.SQUEEZE;
    given(BatchConstraints::guide, job(), web(dynamic()));
    with("", "a:4").penalizesByLessThan(BigDecimal.valueOf(300_000));
    with("a:1", "").penalizesByMoreThan(BigDecimal.valueOf(800_000));
    costs(0, "a:1", "a:4");
  }

  @Test
  void theOldestOutweighsAllYoungerOnes() {
    given(
        BatchConstraints::age,
        web(dynamic()).created(Fleets.START),
        job(),
        workload("other", 1, "cpu=1", dynamic()));
    costs(4, "", "a:1", "a:1");
    costs(3, "a:4", "", "");
  }

  @Test
  void partialCountsTheReplicasLeftOut() {
    given(BatchConstraints::partial, web(dynamic()));
    scenario.rule("some").allowPartial(scenario.workload("web"), 1, "some will do");
    costs(3, "a:1");
    costs(0, "a:4");
  }

  @Test
  void headroomCostsOnlyBeyondRealRoom() {
    given(BatchConstraints::headroom, web(dynamic()));
    scenario.rule("grows").headroom(scenario.cluster("c"), "cpu=4", "autoscaled");
    costs(500_000_000, "c:4");
    costs(0, "a:2 c:2");
  }

  @Test
  void podsOnNodesThatDoNotExistYetCount() {
    Node node = new Node("only", Map.of(), List.of(), Resources.parse("cpu=1, pods=10"));
    given(
        BatchConstraints::futureNodes, web(dynamic()), cluster("d", "cpu=8").nodes(List.of(node)));
    scenario.rule("grows").headroom(scenario.cluster("d"), "cpu=4", "autoscaled");
    costs(3, "d:4");
    costs(0, "a:3 d:1");
  }

  @Test
  void aLaterAlternativeCosts() {
    given(
        BatchConstraints::alternative,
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
    given(BatchConstraints::moves, web(dynamic()).clusters(shares("a:3")));
    costs(2, "a:1 b:3");
    costs(0, "a:3 c:1");
  }

  @Test
  void preferCountsEachReplicaOffTheFavourite() {
    given(BatchConstraints::prefer, web(dynamic()));
    scenario.rule("cheap").prefer(scenario.workload("web"), scenario.cluster("b"), 2, "cheap");
    costs(6000, "a:3 b:1");
    costs(0, "b:4");
  }

  @Test
  void aSoftGroupCostsItsWeightForEachSharedDomain() {
    given(BatchConstraints::preferGroup, job(), web(dynamic()));
    scenario.rule("loose").preferApart(Fleets.DEPLOYMENT, "all", Topology.ZONE, 3, "rather apart");
    costs(3000, "b:1", "a:4");
    costs(0, "c:1", "a:4");
  }

  @Test
  void levelCostsMoreOnAFullerCluster() {
    given(BatchConstraints::level, web(dynamic()));
    scenario.rule("even").level("cpu", 1, "level");
    costs(2000, "b:4");
    costs(1000, "a:4");
  }

  @Test
  void packRewardsAFullerCluster() {
    given(BatchConstraints::pack, web(dynamic()));
    scenario.rule("tight").pack("cpu", 1, "pack");
    with("b:4").rewardsWith(BigDecimal.valueOf(2000));
    with("a:4").rewardsWith(BigDecimal.valueOf(1000));
  }

  @Test
  void nearnessCountsTheDistanceFromKarmadasAnswer() {
    given(BatchConstraints::nearKarmada, web(dynamic()));
    costs(6, "a:4");
    costs(0, "a:2 b:1 c:1");
  }
}
