package dev.berth.api.http;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.berth.adapters.input.BadInputException;
import dev.berth.api.service.Json;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Lists in pages. A page goes on after the last item of the one before, so a change in between
 * skips nothing else.
 */
final class Pages {
  /** Writes one item. */
  interface Writer<T> {
    void write(T item, JsonGenerator out) throws IOException;
  }

  private Pages() {}

  /** The parts of the key that the page before ended with; none for a first page. */
  static List<String> after(HttpRequest<?> request, int parts) {
    String token = Parameter.CONTINUE.in(request);
    if (token.isEmpty()) {
      return List.of();
    }
    try {
      List<String> key =
          Arrays.stream(token.split("\\.", -1))
              .map(part -> new String(Base64.getUrlDecoder().decode(part), StandardCharsets.UTF_8))
              .toList();
      if (key.size() == parts) {
        return key;
      }
    } catch (IllegalArgumentException notBase64) {
      // It is refused below.
    }
    throw foreignToken();
  }

  static BadInputException foreignToken() {
    return Parameter.CONTINUE.refused("is not from a page of this list");
  }

  static <T> HttpResponse<byte[]> of(
      HttpRequest<?> request, Stream<T> items, Function<T, List<String>> key, Writer<T> writer) {
    return of(request, items, key, writer, out -> {});
  }

  /** {@code more} writes further fields of the page. */
  static <T> HttpResponse<byte[]> of(
      HttpRequest<?> request,
      Stream<T> items,
      Function<T, List<String>> key,
      Writer<T> writer,
      Json.Content more) {
    int limit = Parameter.limit(request);
    List<T> page = items.limit(limit + 1L).toList();
    return Requests.json(
        Json.object(
            out -> {
              more.writeTo(out);
              out.writeArrayFieldStart("items");
              for (T item : page.subList(0, Math.min(limit, page.size()))) {
                writer.write(item, out);
              }
              out.writeEndArray();
              if (page.size() > limit) {
                out.writeStringField(
                    "continue",
                    key.apply(page.get(limit - 1)).stream()
                        .map(
                            part ->
                                Base64.getUrlEncoder()
                                    .withoutPadding()
                                    .encodeToString(part.getBytes(StandardCharsets.UTF_8)))
                        .collect(Collectors.joining(".")));
              }
            }));
  }
}
