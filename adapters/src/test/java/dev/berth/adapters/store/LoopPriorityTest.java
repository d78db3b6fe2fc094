package dev.berth.adapters.store;

import static dev.berth.adapters.store.Desk.binding;
import static dev.berth.adapters.store.Desk.cluster;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.model.Share;
import dev.berth.engine.plan.Status;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Across batches too, a lower priority does not take the room that a higher duplicate lacks. */
class LoopPriorityTest {
  private static final String AGENT =
      binding("agent", 1, "3").replaceFirst("placement: .*", "placement: {}")
          + "  schedulePriority: {priority: 9}\n";

  @TempDir Path data;

  private static String oslo(int cpu) {
    return cluster(cpu, -1).replace("paris", "oslo");
  }

  private static void assertAgentIsEverywhere(Desk desk) {
    assertThat(desk.settled("agent").clusters())
        .extracting(Share::cluster)
        .containsExactlyInAnyOrder("oslo", "paris");
    assertThat(desk.settled("job").clusters()).isEmpty();
  }

  @Test
  void aNewClusterGoesToTheSettledDuplicateBeforeWaitingWork() {
    try (Desk desk = new Desk(data)) {
      desk.apply(cluster(4, -1) + AGENT);
      assertThat(desk.schedule("job", 4)).isEqualTo(Status.PENDING);
      desk.settled("agent");
      desk.apply(oslo(5));
      assertAgentIsEverywhere(desk);
    }
  }

  @Test
  void aNewClusterGoesToTheSettledDuplicateBeforeARequestThatComesWithIt() {
    try (Desk desk = new Desk(data)) {
      desk.apply(cluster(4, -1) + AGENT);
      desk.settled("agent");
      desk.apply(oslo(5) + binding("job", 4, "1"));
      assertAgentIsEverywhere(desk);
    }
  }

  @Test
  void roomThatAppearsGoesToThePartialDuplicate() {
    try (Desk desk = new Desk(data)) {
      desk.apply(cluster(4, -1) + oslo(1) + AGENT + binding("job", 4, "1"));
      desk.settled("agent");
      desk.apply(oslo(5));
      assertAgentIsEverywhere(desk);
    }
  }
}
