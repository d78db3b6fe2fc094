package dev.berth.adapters.failover;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.berth.engine.failover.Displaced;
import dev.berth.engine.failover.Eviction;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The pieces that this package's documents share. */
final class Json {
  /** Writes one item of a list. */
  interface Item<T> {
    void write(T item) throws IOException;
  }

  private Json() {}

  static <T> void objects(String field, List<T> items, JsonGenerator out, Item<T> fields)
      throws IOException {
    out.writeArrayFieldStart(field);
    for (T item : items) {
      out.writeStartObject();
      fields.write(item);
      out.writeEndObject();
    }
    out.writeEndArray();
  }

  static void strings(String field, Collection<?> values, JsonGenerator out) throws IOException {
    out.writeArrayFieldStart(field);
    for (Object value : values) {
      out.writeString(value.toString());
    }
    out.writeEndArray();
  }

  static void texts(String field, Map<String, ?> values, JsonGenerator out) throws IOException {
    out.writeObjectFieldStart(field);
    for (Map.Entry<String, ?> entry : values.entrySet()) {
      out.writeStringField(entry.getKey(), entry.getValue().toString());
    }
    out.writeEndObject();
  }

  static void unlessEmpty(String field, String value, JsonGenerator out) throws IOException {
    if (!value.isEmpty()) {
      out.writeStringField(field, value);
    }
  }

  static void identity(WorkloadId id, JsonGenerator out) throws IOException {
    out.writeStringField("kind", id.bindingKind());
    out.writeStringField("namespace", id.namespace());
    out.writeStringField("name", id.name());
  }

  static void shares(String field, List<Share> shares, JsonGenerator out) throws IOException {
    objects(
        field,
        shares,
        out,
        share -> {
          out.writeStringField("name", share.cluster());
          out.writeNumberField("replicas", share.replicas());
        });
  }

  /** The fields of a workload that has to move. */
  static void displaced(Displaced displaced, JsonGenerator out) throws IOException {
    Decision decision = displaced.decision();
    identity(displaced.workload().id(), out);
    out.writeStringField("status", Words.outcome(displaced));
    out.writeNumberField("priority", decision.priority());
    shares("before", displaced.workload().clusters(), out);
    shares("clusters", decision.clusters(), out);
    objects("evictions", displaced.evictions(), out, eviction -> eviction(eviction, out));
    if (!displaced.state().isEmpty()) {
      texts("state", displaced.state(), out);
    }
    unlessEmpty("reason", decision.reason(), out);
    unlessEmpty("rule", decision.rule(), out);
    unlessEmpty("cause", decision.cause(), out);
    if (!displaced.warnings().isEmpty()) {
      strings("warnings", displaced.warnings(), out);
    }
  }

  static void eviction(Eviction eviction, JsonGenerator out) throws IOException {
    out.writeStringField("cluster", eviction.cluster());
    out.writeStringField("cause", Words.of(eviction.cause()));
    out.writeStringField("purgeMode", Words.of(eviction.handling().purgeMode()));
    out.writeStringField("reason", eviction.reason());
    unlessEmpty("rule", eviction.rule(), out);
    unlessEmpty("due", Objects.toString(eviction.due(), ""), out);
  }
}
