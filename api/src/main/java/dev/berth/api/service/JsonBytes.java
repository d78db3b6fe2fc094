package dev.berth.api.service;

import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.berth.adapters.report.Json;
import java.nio.charset.StandardCharsets;

/**
 * JSON that is written already: a stored document, or an answer that is large or kept for retries.
 *
 * @param <T> the document that it holds; {@code Object} for one that is not Berth's own
 */
@SuppressWarnings("UnusedTypeParameter")
public record JsonBytes<T>(byte[] utf8) {
  public static <T> JsonBytes<T> of(T document) {
    return new JsonBytes<>(Json.bytes(document));
  }

  @JsonValue
  @JsonRawValue
  String text() {
    return new String(utf8, StandardCharsets.UTF_8);
  }
}
