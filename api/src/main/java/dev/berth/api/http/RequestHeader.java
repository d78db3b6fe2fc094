package dev.berth.api.http;

import dev.berth.adapters.input.BadInputException;
import dev.berth.adapters.input.Problem;
import dev.berth.adapters.store.IdempotencyKey;
import io.micronaut.http.HttpRequest;
import java.util.List;
import java.util.regex.Pattern;

/** The headers that routes take, beside the token. */
enum RequestHeader {
  IF_NONE_MATCH(
      "If-None-Match",
      "With *, only create: 412 if one of the objects exists.",
      "\\*",
      "must be *"),
  IDEMPOTENCY_KEY(
      "Idempotency-Key",
      "A retry with this key, for "
          + IdempotencyKey.LIFETIME.toHours()
          + " hours, changes nothing and gets the first answer.",
      "[ -~]{1,255}",
      "must have 1 to 255 printable ASCII characters"),
  LAST_EVENT_ID("Last-Event-ID", "Resume after this event.", "(?s).*", "");

  final String key;
  final String description;
  private final Pattern valid;
  private final String fault;

  RequestHeader(String key, String description, String valid, String fault) {
    this.key = key;
    this.description = description;
    this.valid = Pattern.compile(valid);
    this.fault = fault;
  }

  /** Its value; empty if it is not given. */
  String in(HttpRequest<?> request) {
    List<String> values = request.getHeaders().getAll(key);
    if (values.size() > 1 || !values.stream().allMatch(valid.asMatchPredicate())) {
      throw new BadInputException(
          new Problem("headers", "", key, values.size() > 1 ? "give it once" : fault));
    }
    return values.isEmpty() ? "" : values.get(0);
  }
}
