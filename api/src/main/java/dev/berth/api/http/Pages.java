package dev.berth.api.http;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.berth.adapters.input.BadInputException;
import io.micronaut.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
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

  /** For a list that is newest first: the sequence number that the page before ended with. */
  static long beforeSequence(HttpRequest<?> request) {
    List<String> after = after(request, 1);
    if (!after.isEmpty() && !after.get(0).matches("\\d{1,18}")) {
      throw foreignToken();
    }
    return after.isEmpty() ? Long.MAX_VALUE : Long.parseLong(after.get(0));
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
