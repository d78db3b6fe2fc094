package dev.berth.engine.failover;

import static dev.berth.engine.failover.Stage.NOW;
import static dev.berth.engine.failover.Stage.down;
import static dev.berth.engine.failover.Stage.job;
import static dev.berth.engine.failover.Stage.outcomes;
import static dev.berth.engine.failover.Stage.settled;
import static dev.berth.engine.failover.Stage.site;
import static dev.berth.engine.kit.Fleets.fleet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.kit.Fleets;
import dev.berth.engine.migration.Migration;
import dev.berth.engine.migration.Migrator;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Cause;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Progress;
import dev.berth.engine.plan.Tier;
import dev.berth.engine.rules.RuleBook;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TimeLimitTest {
  private static final PlanOptions EXPIRED =
      PlanOptions.defaults().withTimeLimit(Duration.ofNanos(1));

  /** Beside enough settled work in another namespace for a second plan to be worth saving. */
  private static Fleet large(Object... objects) {
    List<Object> all = new ArrayList<>(List.of(objects));
    all.add(site("full", 1000));
    IntStream.range(0, 1000)
        .forEach(at -> all.add(job("j" + at, 1, "full").id(new WorkloadId("other", "j" + at))));
    return fleet(all.toArray());
  }

  private static FailoverPlan failover(Fleet fleet, PlanOptions options) {
    return Failover.plan(fleet, RuleBook.builtIn(), Situation.at(NOW), options);
  }

  private static DrillReport drill(Fleet fleet, String... lose) {
    return Drill.run(fleet, RuleBook.builtIn(), Loss.parse(List.of(lose), fleet), true, EXPIRED);
  }

  @Test
  void aLateFailoverKeepsItsFirstPlanAndLeavesTheRestWhereTheyAre() {
    Fleet fleet =
        large(
            down("a", 9),
            site("b", 4),
            job("big", 5, "a"),
            job("web", 3, "a"),
            Fleets.workload("config", 0, "", Fleets.oneCluster())
                .hasPlacement(false)
                .requiredBy(List.of(new WorkloadId("test", "big"))));
    AtomicInteger plans = new AtomicInteger();
    Progress counting =
        new Progress() {
          @Override
          public void improved(int placed, int total) {
            plans.addAndGet(total == 1 ? 1 : 0);
          }
        };
    FailoverPlan late = failover(fleet, EXPIRED.withProgress(counting));
    assertThat(plans).as("plans for web alone").hasValue(0);

    Plan plan = late.operation().plan();
    Plan unhurried =
        failover(fleet, PlanOptions.defaults().withProgress(counting)).operation().plan();
    assertThat(plans).hasPositiveValue();
    assertThat(outcomes(late.displaced())).containsExactly("big stranded", "web [b:1]");
    assertThat(late.displaced().get(0).decision().causeType()).isEqualTo(Cause.OUT_OF_TIME);
    assertThat(plan.ending()).isEqualTo(Ending.TIME_LIMIT);
    assertThat(plan.tiers()).containsExactly(new Tier(0, 2, 1, 1, 2));
    assertThat(plan.clusters()).isEqualTo(unhurried.clusters());
    assertThat(plan.decisions())
        .filteredOn(each -> each.causeType() != Cause.OUT_OF_TIME)
        .hasSize(1002)
        .allMatch(unhurried.decisions()::contains);
  }

  @Test
  void aLateFailoverDoesNotSpendTheQuotaThatTheStrandedKeep() {
    Fleet fleet =
        large(
            down("a", 9),
            site("b", 3),
            new Quota("test", "cap", Resources.parse("cpu=6"), List.of()),
            job("big", 4, "a"),
            settled(Fleets.workload("web", 3, "cpu=1", Fleets.dynamic()), "a:2"));

    assertThat(outcomes(failover(fleet, EXPIRED).displaced()))
        .containsExactly("big stranded", "web stranded");
  }

  @Test
  void aGroupThatIsHalfPlacedWhenTheSearchIsStoppedStaysWhole() {
    Fleet fleet =
        large(
            down("a", 9),
            site("b", 4),
            job("app", 2, "a").affinityGroup("shop=x"),
            job("db", 3, "a").affinityGroup("shop=x"),
            job("web", 1, "a"));
    AtomicBoolean started = new AtomicBoolean();
    Progress stopping =
        new Progress() {
          @Override
          public void improved(int placed, int total) {
            started.set(true);
          }

          @Override
          public boolean stopRequested() {
            return started.get();
          }
        };
    FailoverPlan stopped = failover(fleet, PlanOptions.defaults().withProgress(stopping));

    assertThat(outcomes(stopped.displaced()))
        .containsExactly("app stranded", "db stranded", "web [b:1]");
    assertThat(stopped.displaced())
        .filteredOn(Displaced::stranded)
        .allMatch(each -> each.decision().causeType() == Cause.OUT_OF_TIME);
    assertThat(stopped.operation().plan().ending()).isEqualTo(Ending.INTERRUPTED);
    assertThat(stopped.operation().plan().clusters())
        .map(use -> use.after().amount("cpu"))
        .containsExactly(5.0, 1.0, 1000.0);
  }

  @Test
  void aLateDrillSaysOnlyWhatItKnows() {
    DrillReport fits =
        drill(large(site("a", 9), site("b", 2), site("c", 2), job("x", 2, "a")), "a", "b");
    DrillReport unproved =
        drill(large(site("a", 9), site("b", 2), site("c", 2), job("x", 3, "a")), "a");
    DrillReport overloads =
        drill(large(site("a", 9), site("b", 2), site("c", 2), job("x", 5, "a")), "a");

    assertThat(List.of(fits, unproved, overloads))
        .allMatch(each -> each.ending() == Ending.TIME_LIMIT && !each.survives())
        .map(each -> List.of(each.survived(), each.failed(), each.undecided()))
        .containsExactly(List.of(1, 0, 1), List.of(0, 0, 1), List.of(0, 1, 0));
    assertThat(unproved.lossOutcomes().get(0).beyondRoom()).isEmpty();
  }

  @Test
  void aLateMigrationAddsNoWaveAndSaysSo() {
    Fleet fleet = fleet(site("a", 9), site("b", 9), job("web", 1, "a"));
    Migration late = Migrator.migrate(fleet, RuleBook.builtIn()::evaluate, "a", "b", 50, EXPIRED);

    assertThat(late.operation().plan().ending()).isEqualTo(Ending.TIME_LIMIT);
    assertThat(late.operation().plan().decisions())
        .map(Decision::clusters)
        .containsExactly(List.of(new Share("a", 1)));
    assertThat(late.operation().unmet()).hasSize(1);
    assertThat(late.operation().notes())
        .contains("The migration stops at 0%: planning was cut short.");
  }
}
