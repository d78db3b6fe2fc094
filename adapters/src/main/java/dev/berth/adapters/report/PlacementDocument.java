package dev.berth.adapters.report;

import static dev.berth.adapters.report.ListViews.mapped;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.QueuePlace;
import dev.berth.engine.plan.Status;
import java.util.List;
import org.jspecify.annotations.Nullable;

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
    @OmitEmpty List<AdvisoryDocument> advisories,
    @OmitEmpty List<BindingName> preempts,
    @Nullable QueueEntry queue) {
  record QueueEntry(
      int position, int length, List<BindingName> behind, @Nullable BindingName roomKeptFor) {
    static QueueEntry of(QueuePlace place) {
      WorkloadId owner = place.roomKeptFor();
      return new QueueEntry(
          place.position(),
          place.length(),
          mapped(place.behind(), BindingName::of),
          owner == null ? null : BindingName.of(owner));
    }
  }

  record DriftEntry(@OmitEmpty String cluster, @OmitEmpty String rule, String reason) {}

  public static PlacementDocument of(Decision decision) {
    return of(decision, null);
  }

  /** With its place in the queue, for an answer about this one binding. */
  public static PlacementDocument of(Decision decision, @Nullable QueuePlace place) {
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
        AdvisoryDocument.of(decision),
        mapped(decision.preempts(), BindingName::of),
        place == null ? null : QueueEntry.of(place));
  }
}
