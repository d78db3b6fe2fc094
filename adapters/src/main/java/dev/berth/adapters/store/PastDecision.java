package dev.berth.adapters.store;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.berth.adapters.report.PlanDocument;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.Instant;

/**
 * An entry of the history.
 *
 * @param rules the hash of the rules that decided
 * @param placement JSON, as an entry of a plan's list
 */
public record PastDecision(
    long sequence, Instant time, WorkloadId binding, String rules, String placement) {
  private static final JsonFactory JSON = new JsonFactory();

  /** A decision as the history keeps it. */
  public static String json(Decision decision) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(text)) {
      PlanDocument.writePlacement(decision, out);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return text.toString();
  }
}
