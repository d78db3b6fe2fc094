package dev.berth.api.service;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.berth.adapters.report.PlacementDocument;
import dev.berth.engine.model.Resources;
import dev.berth.engine.plan.Decision;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Compact JSON, on one line. */
public final class Json {
  private static final JsonFactory FACTORY = dev.berth.adapters.report.Json.MAPPER.getFactory();

  /** What a document holds. */
  public interface Content {
    void writeTo(JsonGenerator out) throws IOException;
  }

  public static Content of(Object document) {
    return out -> out.writeObject(document);
  }

  private Json() {}

  public static byte[] bytes(Json.Content content) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator out = FACTORY.createGenerator(bytes)) {
      content.writeTo(out);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return bytes.toByteArray();
  }

  /** An object with these fields. */
  public static Json.Content object(Json.Content fields) {
    return out -> {
      out.writeStartObject();
      fields.writeTo(out);
      out.writeEndObject();
    };
  }

  /** Writes a value that is JSON already. */
  public static void raw(byte[] json, JsonGenerator out) throws IOException {
    out.writeRawValue(new String(json, StandardCharsets.UTF_8));
  }

  public static void strings(String field, List<String> values, JsonGenerator out)
      throws IOException {
    out.writeFieldName(field);
    out.writeArray(values.toArray(String[]::new), 0, values.size());
  }

  public static void placements(String field, List<Decision> decisions, JsonGenerator out)
      throws IOException {
    out.writeArrayFieldStart(field);
    for (Decision decision : decisions) {
      out.writeObject(PlacementDocument.of(decision));
    }
    out.writeEndArray();
  }

  public static void resources(String field, Resources resources, JsonGenerator out)
      throws IOException {
    out.writeObjectFieldStart(field);
    for (String name : resources.names()) {
      out.writeStringField(name, resources.quantity(name).toString());
    }
    out.writeEndObject();
  }
}
