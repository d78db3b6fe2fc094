package dev.berth.adapters.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.berth.engine.rebalance.Move;
import dev.berth.engine.rebalance.Operation;
import dev.berth.engine.rebalance.Outcome;
import dev.berth.engine.rebalance.Wave;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** An operation for programs to read: a plan's fields, and the goals, notes and waves. */
public final class OperationDocument {
  private OperationDocument() {}

  public static void write(Operation operation, Syntax syntax, OutputStream out)
      throws IOException {
    syntax.write(
        generator -> {
          generator.writeStartObject();
          writeFields(operation, generator);
          generator.writeEndObject();
        },
        out);
  }

  /** Writes the fields into an object that the caller has opened and may add to. */
  public static void writeFields(Operation operation, JsonGenerator out) throws IOException {
    PlanDocument.writeFields(operation.plan(), out);
    out.writeNumberField("moves", operation.moves());
    out.writeNumberField("dips", operation.dips());
    out.writeArrayFieldStart("goals");
    for (Outcome outcome : operation.outcomes()) {
      out.writeStartObject();
      out.writeStringField("goal", outcome.goal());
      out.writeStringField("measure", outcome.measure());
      figure("before", outcome.before(), out);
      figure("after", outcome.after(), out);
      figure("unbudgeted", outcome.unbudgeted(), out);
      out.writeEndObject();
    }
    out.writeEndArray();
    out.writeArrayFieldStart("notes");
    for (String note : operation.notes()) {
      out.writeString(note);
    }
    out.writeEndArray();
    writeWaves(operation.waves(), out);
  }

  /** Writes the field {@code waves}. */
  public static void writeWaves(List<Wave> waves, JsonGenerator out) throws IOException {
    out.writeArrayFieldStart("waves");
    for (Wave wave : waves) {
      out.writeStartObject();
      out.writeArrayFieldStart("moves");
      for (Move move : wave.moves()) {
        out.writeStartObject();
        out.writeStringField("kind", move.workload().bindingKind());
        out.writeStringField("namespace", move.workload().namespace());
        out.writeStringField("name", move.workload().name());
        PlanDocument.shares("from", move.from(), out);
        PlanDocument.shares("to", move.to(), out);
        out.writeBooleanField("dip", move.dip());
        out.writeStringField("reason", move.reason());
        out.writeEndObject();
      }
      out.writeEndArray();
      out.writeEndObject();
    }
    out.writeEndArray();
  }

  private static void figure(String field, double value, JsonGenerator out) throws IOException {
    if (value == Math.rint(value)) {
      out.writeNumberField(field, (long) value);
    } else {
      out.writeNumberField(field, value);
    }
  }
}
