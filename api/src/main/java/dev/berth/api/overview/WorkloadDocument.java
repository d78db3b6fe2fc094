package dev.berth.api.overview;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.berth.adapters.loop.FleetState;
import dev.berth.adapters.report.OmitEmpty;
import dev.berth.adapters.report.PlacementDocument;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Workload;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A workload with the latest decision on its binding, for programs to read. */
public record WorkloadDocument(
    String kind,
    String name,
    WorkloadState state,
    @JsonPropertyDescription("Whether its own spec.suspension.scheduling is set.")
        boolean suspended,
    int replicas,
    Resources requests,
    Map<String, String> labels,
    @OmitEmpty String policy,
    @Nullable Instant waitingSince,
    PlacementDocument placement) {
  public static WorkloadDocument of(FleetState.Entry entry) {
    Workload workload = entry.workload();
    return new WorkloadDocument(
        workload.kind(),
        workload.name(),
        WorkloadState.of(entry.latest()),
        workload.suspended(),
        workload.replicas(),
        workload.requests(),
        workload.labels(),
        WorkloadSearch.nameOfPolicy(workload),
        entry.waitingSince(),
        PlacementDocument.of(entry.latest()));
  }
}
