package dev.berth.adapters.failover;

import static dev.berth.adapters.report.ListViews.mapped;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.berth.adapters.report.AdvisoryDocument;
import dev.berth.adapters.report.BindingName;
import dev.berth.adapters.report.Choices;
import dev.berth.adapters.report.OmitEmpty;
import dev.berth.adapters.report.ShareDocument;
import dev.berth.engine.failover.Displaced;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A workload that has to move. Only a drill says whether a stranded one is {@code crowdedOut}. */
record DisplacedDocument(
    @JsonUnwrapped BindingName binding,
    @Choices({"Moved", "Partial", "Stranded"}) String status,
    int priority,
    List<ShareDocument> before,
    List<ShareDocument> clusters,
    List<EvictionDocument> evictions,
    @OmitEmpty Map<String, String> state,
    @OmitEmpty String reason,
    @OmitEmpty String rule,
    @OmitEmpty String cause,
    @OmitEmpty List<String> warnings,
    @OmitEmpty List<AdvisoryDocument> advisories,
    @Nullable Boolean crowdedOut) {
  static DisplacedDocument of(Displaced displaced, @Nullable Boolean crowdedOut) {
    Decision decision = displaced.decision();
    return new DisplacedDocument(
        BindingName.of(displaced.workload().id()),
        displaced.stranded()
            ? "Stranded"
            : decision.status() == Status.PARTIAL ? "Partial" : "Moved",
        decision.priority(),
        ShareDocument.of(displaced.workload().clusters()),
        ShareDocument.of(decision.clusters()),
        mapped(displaced.evictions(), EvictionDocument::of),
        displaced.state(),
        decision.reason(),
        decision.rule(),
        decision.cause(),
        displaced.warnings(),
        AdvisoryDocument.of(decision),
        crowdedOut);
  }
}
