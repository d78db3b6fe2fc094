package dev.berth.api.http;

import dev.berth.api.service.JsonBytes;
import io.micronaut.core.type.Argument;
import io.micronaut.core.type.MutableHeaders;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Produces;
import io.micronaut.http.body.MessageBodyWriter;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** Sends an answer that is written already. */
@Singleton
@Produces(MediaType.APPLICATION_JSON)
final class JsonBytesWriter implements MessageBodyWriter<JsonBytes<?>> {
  @Override
  public void writeTo(
      Argument<JsonBytes<?>> type,
      MediaType media,
      JsonBytes<?> json,
      MutableHeaders headers,
      OutputStream out) {
    headers.set("Content-Type", MediaType.APPLICATION_JSON);
    try {
      out.write(json.utf8());
    } catch (IOException failed) {
      throw new UncheckedIOException(failed);
    }
  }
}
