package dev.berth.adapters.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.rebalance.Operation;
import dev.berth.engine.rebalance.Outcome;
import dev.berth.engine.waves.Move;
import dev.berth.engine.waves.Wave;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;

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
    out.writeNumberField("restarts", operation.restarts());
    out.writeArrayFieldStart("goals");
    for (Outcome outcome : operation.outcomes()) {
      out.writeStartObject();
      out.writeStringField("goal", outcome.goal());
      out.writeStringField("measure", outcome.measure());
      figure("before", outcome.before(), out);
      figure("after", outcome.after(), out);
      figure("unbudgeted", outcome.unbudgeted(), out);
      out.writeBooleanField("met", outcome.met());
      out.writeArrayFieldStart("staying");
      for (Outcome.Staying each : outcome.staying()) {
        out.writeStartObject();
        binding(each.workload(), out);
        out.writeStringField("rule", each.rule());
        out.writeStringField("reason", each.reason());
        out.writeEndObject();
      }
      out.writeEndArray();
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
        binding(move.workload(), out);
        PlanDocument.shares("from", move.from(), out);
        PlanDocument.shares("to", move.to(), out);
        out.writeBooleanField("dip", move.dip());
        out.writeBooleanField("restarts", move.restarts());
        out.writeStringField("reason", move.reason());
        if (!move.state().isEmpty()) {
          out.writeObjectFieldStart("state");
          for (Map.Entry<String, String> label : move.state().entrySet()) {
            out.writeStringField(label.getKey(), label.getValue());
          }
          out.writeEndObject();
        }
        out.writeEndObject();
      }
      out.writeEndArray();
      out.writeEndObject();
    }
    out.writeEndArray();
  }

  private static void binding(WorkloadId id, JsonGenerator out) throws IOException {
    out.writeStringField("kind", id.bindingKind());
    out.writeStringField("namespace", id.namespace());
    out.writeStringField("name", id.name());
  }

  private static void figure(String field, double value, JsonGenerator out) throws IOException {
    if (value == Math.rint(value)) {
      out.writeNumberField(field, (long) value);
    } else {
      out.writeNumberField(field, value);
    }
  }
}
