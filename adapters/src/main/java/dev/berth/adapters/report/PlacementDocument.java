package dev.berth.adapters.report;

import static dev.berth.adapters.report.ListViews.mapped;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import java.util.List;

/** The decision on one binding. */
public record PlacementDocument(
    @JsonUnwrapped BindingName binding,
    Status status,
    List<ShareDocument> clusters,
    @OmitEmpty List<ShareDocument> before,
    @OmitEmpty int priority,
    @OmitEmpty String term,
    @OmitEmpty String reason,
    @OmitEmpty String rule,
    @OmitEmpty String cause,
    @OmitEmpty String difference,
    @OmitEmpty List<String> skipped,
    @OmitEmpty List<String> follows,
    @OmitEmpty List<String> consequences,
    @OmitEmpty boolean dispatchSuspended,
    @OmitEmpty List<String> dispatchSuspendedOn,
    @OmitEmpty List<DriftEntry> drift,
    @OmitEmpty List<AdvisoryDocument> advisories) {
  record DriftEntry(@OmitEmpty String cluster, @OmitEmpty String rule, String reason) {}

  public static PlacementDocument of(Decision decision) {
    Workload workload = decision.workload();
    return new PlacementDocument(
        BindingName.of(workload.id()),
        decision.status(),
        ShareDocument.of(decision.clusters()),
        decision.changed() ? ShareDocument.of(workload.clusters()) : List.of(),
        decision.priority(),
        decision.term(),
        decision.reason(),
        decision.rule(),
        decision.cause(),
        decision.difference(),
        decision.skipped(),
        decision.follows(),
        decision.consequences(),
        workload.dispatchSuspended(),
        workload.dispatchSuspendedOn(),
        mapped(decision.drift(), each -> new DriftEntry(each.cluster(), each.rule(), each.text())),
        AdvisoryDocument.of(decision));
  }
}
