package dev.berth.adapters.input;

import dev.berth.engine.needs.Field;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Drops a Secret's data as soon as it is parsed, so that nothing later can show it. */
final class Secrets {
  private static final Pattern HARMLESS_ANNOTATION =
      Pattern.compile("([a-z0-9.-]+\\.)?(karmada\\.io|berth\\.dev)/.*");
  private static final List<String> HARMLESS_METADATA =
      List.of(
          "name",
          "generateName",
          "namespace",
          "uid",
          "resourceVersion",
          "labels",
          "creationTimestamp",
          "deletionTimestamp");

  private Secrets() {}

  /** Tools such as kubectl copy the data into annotations, so those go too. */
  static Map<String, Object> withoutData(Field secret) {
    Map<String, Object> metadata = Trees.copy(secret.key("metadata").value());
    Map<String, Object> annotations = Trees.copy(metadata.get("annotations"));
    annotations.keySet().removeIf(key -> !HARMLESS_ANNOTATION.matcher(key).matches());
    metadata.keySet().retainAll(HARMLESS_METADATA);
    Trees.setUnlessEmpty(metadata, "annotations", annotations);
    Map<String, Object> kept = Trees.copy(secret.value());
    kept.keySet().retainAll(List.of("apiVersion", "kind"));
    kept.put("metadata", metadata);
    return kept;
  }
}
