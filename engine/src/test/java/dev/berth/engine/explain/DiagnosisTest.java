package dev.berth.engine.explain;

import static dev.berth.engine.kit.Fleets.cluster;
import static dev.berth.engine.kit.Fleets.workload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.LocalSize;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Workload;
import org.junit.jupiter.api.Test;

class DiagnosisTest {
  @Test
  void aReasonCountsTheSizeThatAnOverrideGives() {
    Workload.Builder web = workload("web", 2, "cpu=1", Placement.builder());
    LocalSize larger = new LocalSize(web.build().needs(), Resources.NONE, 7);

    assertThat(
            Scenario.of(cluster("edge", "cpu=5"), web.overrides(any -> larger))
                .decision("web")
                .reason())
        .isEqualTo("needs 7 cpu under its override on edge, where 5 is free");
  }
}
