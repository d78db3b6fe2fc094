package dev.berth.api.http;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.berth.adapters.input.BadInputException;
import dev.berth.engine.model.WorkloadId;
import io.micronaut.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lists in pages. A page goes on after the last item of the one before, so a change in between
 * skips nothing else.
 */
final class Pages {
  /** Some items. Only a page that is not the last has {@code continue}. */
  record ItemPage<T>(List<T> items, @JsonProperty("continue") @Nullable String next) {}

  /** The same, with the count of the items on all pages. */
  record CountedPage<T>(int total, @JsonUnwrapped ItemPage<T> page) {}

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

  /** The binding or policy that the page before ended with; null for a first page. */
  static @Nullable WorkloadId lastId(HttpRequest<?> request) {
    List<String> after = after(request, 2);
    return after.isEmpty() ? null : new WorkloadId(after.get(0), after.get(1));
  }

  /** A page of items that are in the order of their namespaces and names. */
  static <T, D> ItemPage<D> byId(
      HttpRequest<?> request,
      Stream<T> items,
      Function<T, WorkloadId> id,
      Function<T, D> document) {
    WorkloadId last = lastId(request);
    return of(
        request,
        items.dropWhile(each -> last != null && id.apply(each).compareTo(last) <= 0),
        id.andThen(key -> List.of(key.namespace(), key.name())),
        document);
  }

  /**
   * A page of a history. {@code read} gives the items before a sequence number, and at most so
   * many.
   */
  static <T, D> ItemPage<D> newestFirst(
      HttpRequest<?> request,
      BiFunction<Long, Integer, List<T>> read,
      Function<T, Long> sequence,
      Function<T, D> document) {
    List<String> after = after(request, 1);
    if (!after.isEmpty() && !after.get(0).matches("\\d{1,18}")) {
      throw foreignToken();
    }
    long before = after.isEmpty() ? Long.MAX_VALUE : Long.parseLong(after.get(0));
    return of(
        request,
        read.apply(before, Parameter.limit(request) + 1).stream(),
        sequence.andThen(number -> List.of(number.toString())),
        document);
  }

  private static BadInputException foreignToken() {
    return Parameter.CONTINUE.refused("is not from a page of this list");
  }

  static <T, D> ItemPage<D> of(
      HttpRequest<?> request,
      Stream<T> items,
      Function<T, List<String>> key,
      Function<T, D> document) {
    int limit = Parameter.limit(request);
    List<T> page = items.limit(limit + 1L).toList();
    return new ItemPage<>(
        page.stream().limit(limit).map(document).toList(),
        page.size() > limit ? token(key.apply(page.get(limit - 1))) : null);
  }

  private static String token(List<String> key) {
    return key.stream()
        .map(part -> part.getBytes(StandardCharsets.UTF_8))
        .map(Base64.getUrlEncoder().withoutPadding()::encodeToString)
        .collect(Collectors.joining("."));
  }
}
