package dev.berth.adapters.store;

import dev.berth.adapters.report.Json;
import dev.berth.adapters.report.PlacementDocument;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import java.time.Instant;

/**
 * An entry of the history.
 *
 * @param rules the hash of the rules that decided
 * @param placement JSON, as an entry of a plan's list
 * @param caller who had last changed the binding; empty if that is not known
 */
public record PastDecision(
    long sequence,
    Instant time,
    WorkloadId binding,
    String rules,
    String placement,
    String caller) {

  /** A decision as the history keeps it. */
  public static String json(Decision decision) {
    return Json.text(PlacementDocument.of(decision));
  }
}
