package dev.berth.engine.search;

import static dev.berth.engine.kit.Fleets.cluster;
import static dev.berth.engine.kit.Fleets.oneCluster;
import static dev.berth.engine.kit.Fleets.only;
import static dev.berth.engine.kit.Fleets.workload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Placement;
import dev.berth.engine.plan.Cause;
import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Status;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LargeBatchTest {
  private static final int JOBS = 1200;

  /** Each has its own priority, and may use one of three clusters of 30, 40 and 50 cpu. */
  private static Scenario queue() {
    List<Object> objects = new ArrayList<>();
    IntStream.range(0, 3).forEach(at -> objects.add(cluster("c" + at, "cpu=" + (30 + 10 * at))));
    IntStream.range(0, JOBS)
        .forEach(
            job ->
                objects.add(
                    workload("j" + job, 1, "cpu=2", oneCluster().affinity(only("c" + job % 3)))
                        .priority(job)));
    return Scenario.of(objects.toArray());
  }

  private static Plan planWith(Duration left) {
    return queue().plan(PlanOptions.defaults().withTimeLimit(left));
  }

  @Test
  void aFullFleetIsProvedFullWithOneRelaxationForEachScarceRow() {
    Scenario queue = queue();
    Problem problem = new Problem(queue.fleet(), queue.rulings(), Catalogue.CONSTRAINTS);
    Ledger ledger = new Ledger(problem);
    Deadline deadline = new Deadline(PlanOptions.defaults());
    new OneAtATime(ledger, deadline).run(null);
    LoneOptions alone = new LoneOptions(problem);
    UpperBounds bounds = new UpperBounds(ledger, alone, deadline);

    assertThat(bounds.bounds(alone.completeness().score(ledger))).isEqualTo(ledger.placed());
    assertThat(Arrays.stream(ledger.placed()).sum()).isEqualTo(60);
    assertThat(bounds.relaxations()).isLessThanOrEqualTo(3);
  }

  @Test
  void aFleetThatFanOutsOfManyPrioritiesFillIsProvedFull() {
    List<Object> objects =
        new ArrayList<>(
            List.of(cluster("a", "cpu=5"), cluster("b", "cpu=9"), cluster("c", "cpu=14")));
    IntStream.range(0, 60)
        .forEach(
            agent ->
                objects.add(
                    workload("agent" + agent, 1, "cpu=1", Placement.builder()).priority(agent)));

    Plan plan = Scenario.of(objects.toArray()).plan();

    assertThat(plan.count(Status.PENDING)).isEqualTo(46);
    assertThat(plan.optimal()).isTrue();
  }

  @Test
  void aFullFleetDoesNotHideASmallerJobThatFits() {
    Scenario scenario =
        Scenario.of(
            cluster("a", "cpu=5"),
            workload("first", 1, "cpu=4", oneCluster()).priority(3),
            workload("second", 1, "cpu=4", oneCluster()).priority(2),
            workload("small", 1, "cpu=1", oneCluster()).priority(1));
    Problem problem = new Problem(scenario.fleet(), scenario.rulings(), Catalogue.CONSTRAINTS);
    UpperBounds bounds =
        new UpperBounds(
            new Ledger(problem), new LoneOptions(problem), new Deadline(PlanOptions.defaults()));

    assertThat(bounds.bounds(new TierScore(new int[] {1, 0, 0}, new long[3])))
        .containsExactly(1, 0, 1);
  }

  @Test
  void justPastTheLimitEachBindingStillHasItsTurn() {
    Plan plan = planWith(Duration.ofNanos(-1));

    assertThat(plan.ending()).isEqualTo(Ending.TIME_LIMIT);
    assertThat(plan.optimal()).isFalse();
    assertThat(Scenario.layouts(plan)).isEqualTo(Scenario.layouts(planWith(Duration.ZERO)));
    assertThat(plan.count(Status.PLACED)).isEqualTo(60);
  }

  @Test
  void longPastTheLimitBindingsAreLeftAsTheyAreAndSayWhy() {
    Plan plan = planWith(Duration.ofHours(-1));

    assertThat(plan.ending()).isEqualTo(Ending.TIME_LIMIT);
    assertThat(plan.gap()).isEqualTo(JOBS);
    assertThat(plan.decisions())
        .allMatch(each -> each.status() == Status.PENDING && each.causeType() == Cause.OUT_OF_TIME);
  }
}
