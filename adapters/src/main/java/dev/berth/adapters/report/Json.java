package dev.berth.adapters.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.berth.engine.failover.Eviction;
import dev.berth.engine.failover.WorkloadStatus;
import dev.berth.engine.model.PurgeMode;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Resources;
import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.Status;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.function.Function;

/**
 * The one mapper of Berth's own documents, which are records. It leaves out a field that is null.
 */
public final class Json {
  public static final ObjectMapper MAPPER =
      new ObjectMapper()
          .setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL)
          .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
          .registerModule(
              new SimpleModule()
                  .addSerializer(Resources.class, as(Resources::asMap))
                  .addSerializer(Quantity.class, as(Quantity::toString))
                  .addSerializer(Instant.class, as(Instant::toString))
                  .addSerializer(Status.class, as(Names::of))
                  .addSerializer(Ending.class, as(Names::of))
                  .addSerializer(PurgeMode.class, as(Names::of))
                  .addSerializer(Eviction.Cause.class, as(Names::of))
                  .addSerializer(WorkloadStatus.State.class, as(Names::of)));

  private Json() {}

  /** A document on one line, in UTF-8. */
  public static byte[] bytes(Object document) {
    try {
      return MAPPER.writeValueAsBytes(document);
    } catch (JsonProcessingException unwritable) {
      throw new UncheckedIOException(unwritable);
    }
  }

  public static String text(Object document) {
    return new String(bytes(document), StandardCharsets.UTF_8);
  }

  /** Reads what {@link #bytes} wrote. */
  public static <T> T read(byte[] json, Class<T> type) {
    try {
      return MAPPER.readValue(json, type);
    } catch (IOException damaged) {
      throw new UncheckedIOException(damaged);
    }
  }

  /** A whole number is written with no point. */
  public static Number figure(double value) {
    if (value == (double) (long) value) {
      return (long) value;
    }
    return value;
  }

  private static <T> JsonSerializer<T> as(Function<T, Object> published) {
    return new JsonSerializer<>() {
      @Override
      public void serialize(T value, JsonGenerator out, SerializerProvider provider)
          throws IOException {
        provider.defaultSerializeValue(published.apply(value), out);
      }
    };
  }
}
