package dev.berth.engine.failover;

import static dev.berth.engine.failover.Stage.settled;
import static dev.berth.engine.failover.Stage.site;
import static dev.berth.engine.kit.Fleets.fleet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.Planner;
import dev.berth.engine.kit.Fleets;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Report;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.verdict.Rulings;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WorkloadStatusTest {
  @Test
  void givesEachClusterItsStateAndReason() {
    Workload cache =
        settled(
                Fleets.workload(
                    "cache",
                    1,
                    "cpu=2",
                    Fleets.placement(Strategy.DUPLICATED)
                        .affinity(Fleets.only("a", "b", "c", "d", "e", "f", "g"))),
                "a:1 b:1 c:1 d:1 e:1")
            .reports(
                List.of(
                    new Report("a", true, "", "Healthy", null),
                    new Report("b", false, "admission denied", "Unknown", null),
                    new Report(
                        "c",
                        true,
                        "",
                        "Unhealthy",
                        Map.of(
                            "conditions",
                            List.of(Map.of("status", "False", "message", "disk full")))),
                    new Report("e", true, "", "Healthy", null)))
            .build();
    Workload.Builder secret =
        Workload.builder(new WorkloadId("test", "token"), new ResourceType("v1", "Secret"))
            .hasPlacement(false)
            .requiredBy(List.of(cache.id()))
            .reports(List.of(new Report("e", false, "forbidden", "Unknown", null)));
    Fleet fleet =
        fleet(
            site("a", 2),
            site("b", 2),
            site("c", 2),
            site("d", 2),
            site("e", 2),
            site("f", 1),
            site("g", 2),
            site("h", 2),
            cache,
            secret);
    Rulings rulings = RuleBook.builtIn().evaluate(fleet);

    WorkloadStatus status =
        WorkloadStatus.of(
            fleet, rulings, Planner.plan(fleet, rulings, PlanOptions.defaults()), cache);

    assertThat(status.copies())
        .map(copy -> copy.state().name())
        .containsExactly(
            "READY", "FAILED", "UNHEALTHY", "WAITING", "FAILED", "SKIPPED", "PLANNED", "UNUSED");
    assertThat(status.copies())
        .map(WorkloadStatus.Copy::reason)
        .contains("admission denied", "disk full", "its Secret token: forbidden");
    assertThat(status.copies().get(5).reason()).contains("cpu");
    assertThat(status.complete()).isFalse();
  }
}
