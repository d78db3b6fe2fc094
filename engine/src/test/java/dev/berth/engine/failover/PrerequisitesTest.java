package dev.berth.engine.failover;

import static dev.berth.engine.failover.Stage.down;
import static dev.berth.engine.failover.Stage.job;
import static dev.berth.engine.failover.Stage.reporting;
import static dev.berth.engine.failover.Stage.saving;
import static dev.berth.engine.failover.Stage.site;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.PurgeMode;
import dev.berth.engine.model.Taint;
import dev.berth.engine.model.Toleration;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rules.RuleBook;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A plan or a drill says what Karmada will really do. */
class PrerequisitesTest {
  private static final Instant NOW = Instant.parse("2027-05-04T12:00:00Z");

  private static Workload.Builder stream() {
    return job("stream", 1, "a")
        .failover(saving(PurgeMode.DIRECTLY, "{.id}"))
        .reports(reporting("a", "Healthy", "c41"));
  }

  private static Fleet fleet(Cluster.Builder first, Workload.Builder workload) {
    return Fleet.of(
        List.of(first.build(), site("b", 9).build()), List.of(workload.build()), List.of());
  }

  private static FailoverPlan failover(Fleet fleet) {
    return Failover.plan(fleet, RuleBook.builtIn(), Situation.at(NOW), PlanOptions.defaults());
  }

  private static DrillReport drill(Fleet fleet) {
    return Drill.run(
        fleet,
        RuleBook.builtIn().at(NOW),
        Loss.parse(List.of("a"), fleet),
        false,
        PlanOptions.defaults());
  }

  @Test
  void aCopyThatCannotBeDeletedDelaysTheNextAndLosesItsState() {
    for (Displaced moved :
        List.of(
            failover(fleet(down("a", 9).ready(false), stream())).displaced().get(0),
            drill(fleet(site("a", 9), stream())).lossOutcomes().get(0).displaced().get(0))) {
      assertThat(moved.stranded()).isFalse();
      assertThat(moved.state()).isEmpty();
      assertThat(moved.warnings())
          .anyMatch(each -> each.contains("eviction time-out"))
          .anyMatch(each -> each.contains("will not be injected"));
    }
  }

  @Test
  void stateLeavesAClusterThatIsBeingRemovedAndItsGateIsNamed() {
    FailoverPlan plan =
        failover(fleet(down("a", 9).ready(false).terminating(true).registered(true), stream()));

    assertThat(plan.displaced().get(0).state()).containsEntry("job-id", "c41");
    assertThat(plan.operation().plan().warnings())
        .anyMatch(each -> each.contains("StatefulFailoverInjection"));
  }

  @ParameterizedTest
  @CsvSource({"20, 0, false", "900, 0, true", "900, 600, true", "900, 880, false", "900, , false"})
  void anOverdueTaintWithNoEvictionTaskIsReported(long age, Long tolerated, boolean overdue) {
    Taint taint = new Taint("repair", "", "NoExecute", NOW.minusSeconds(age));
    Fleet fleet =
        fleet(
            site("a", 9).registered(true).taints(List.of(taint)),
            job("web", 1, "a")
                .earlierTolerations(
                    List.of(new Toleration("repair", "Exists", "", "", tolerated))));

    for (List<String> warnings :
        List.of(drill(fleet).warnings(), failover(fleet).operation().plan().warnings())) {
      assertThat(warnings.stream().anyMatch(each -> each.contains("no eviction task")))
          .isEqualTo(overdue);
    }
    assertThat(drill(fleet).warnings()).anyMatch(each -> each.contains("fails nothing over"));
  }

  @Test
  void aDrillNamesWorkThatNoTaintEvicts() {
    Workload.Builder stubborn =
        job("web", 1, "a").earlierTolerations(List.of(new Toleration("", "Exists", "", "", null)));

    assertThat(
            drill(fleet(site("a", 9), stubborn))
                .lossOutcomes()
                .get(0)
                .displaced()
                .get(0)
                .warnings())
        .anyMatch(each -> each.contains("Karmada will not evict it"));
  }
}
