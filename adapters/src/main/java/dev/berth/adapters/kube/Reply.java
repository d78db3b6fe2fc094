package dev.berth.adapters.kube;

import dev.berth.adapters.input.KubeObject;
import dev.berth.engine.needs.Field;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * An API server's answer.
 *
 * @param code 0 where there was none, and then a write may or may not have been made
 * @param retryAfter how long the server asks to be left alone
 */
public record Reply(int code, Map<String, Object> body, Duration retryAfter) {
  static Reply none(String why) {
    return new Reply(0, Map.of("message", why), Duration.ZERO);
  }

  public boolean ok() {
    return code >= 200 && code < 300;
  }

  public boolean conflict() {
    return code == 409;
  }

  public boolean notFound() {
    return code == 404;
  }

  /** Whether the server as a whole is in trouble, so that no other request would do better. */
  public boolean outage() {
    return code == 0 || code == 401 || code == 429 || code > 500;
  }

  public Field at(String path) {
    return Field.root(body, fault -> {}).at(path);
  }

  public String message() {
    return at("message").text("HTTP " + code);
  }

  /** Itself, if it is a success. */
  public Reply orThrow(String attempt) {
    if (!ok()) {
      throw new ControlPlaneException(code, "cannot " + attempt + ": " + message());
    }
    return this;
  }

  /** The objects of a list. */
  @SuppressWarnings("unchecked")
  public List<KubeObject> items(ApiResource kind) {
    return at("items").items().stream()
        .map(item -> kind.object((Map<String, Object>) Objects.requireNonNull(item.value())))
        .toList();
  }

  /** The object that a success holds. */
  public KubeObject object() {
    return new ApiResource(at("apiVersion").text(), at("kind").text(), "").object(body);
  }
}
