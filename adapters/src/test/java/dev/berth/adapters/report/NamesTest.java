package dev.berth.adapters.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.failover.Eviction;
import dev.berth.engine.failover.WorkloadStatus;
import dev.berth.engine.model.PurgeMode;
import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.Status;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NamesTest {
  private static List<String> names(Enum<?>[] constants) {
    return Stream.of(constants).map(Names::of).toList();
  }

  @Test
  void publishedSpellingsOutliveARenamingInJava() {
    assertThat(names(Status.values()))
        .containsExactlyInAnyOrder("Placed", "Kept", "Partial", "Pending", "Suspended");
    assertThat(names(Ending.values()))
        .containsExactlyInAnyOrder("Complete", "TimeLimit", "Interrupted");
    assertThat(names(PurgeMode.values()))
        .containsExactlyInAnyOrder("Directly", "Gracefully", "Never");
    assertThat(names(Eviction.Cause.values()))
        .containsExactlyInAnyOrder("Cluster", "Application", "Group");
    assertThat(names(WorkloadStatus.State.values()))
        .containsExactlyInAnyOrder(
            "Failed", "Unhealthy", "Skipped", "Waiting", "Planned", "Leaving", "Ready", "Unused");
  }
}
