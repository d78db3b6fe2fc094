package dev.berth.adapters.apply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.adapters.rules.RuleLoader;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.waves.Move;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RuleRecheckTest {
  @Test
  void aSavedMoveIsRefusedOnceAFreezeHasBegunUnlessItIsForced(@TempDir Path folder)
      throws IOException {
    Files.writeString(
        folder.resolve("change-freeze.data.yaml"), "winter: {from: 2030-12-20, until: 2031-01-04}");
    RuleBook rules = RuleLoader.load(List.of(folder), List.of("change-freeze"));
    RuleBook before = rules.at(Instant.parse("2030-12-19T23:59:59Z"));
    RuleBook during = rules.at(Instant.parse("2030-12-20T00:00:00Z"));
    List<Cluster> clusters =
        List.of(Cluster.builder("ohio").build(), Cluster.builder("paris").build());
    List<Share> both = List.of(new Share("ohio", 0), new Share("paris", 0));
    Workload settings =
        Workload.builder(new WorkloadId("shop", "settings"), new ResourceType("v1", "ConfigMap"))
            .placementChanged(false)
            .clusters(both)
            .build();
    Move move = new Move(settings.id(), both, both.subList(0, 1), false, "drain");

    assertThat(new RuleRecheck(clusters, before, true).against(move, settings)).isEmpty();
    assertThat(new RuleRecheck(clusters, during, false).against(move, settings)).isEmpty();
    assertThat(new RuleRecheck(clusters, during, true).against(move, settings))
        .contains("the change freeze winter lasts until 2031-01-04 (change-freeze)");
  }
}
