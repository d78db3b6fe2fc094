package dev.berth.adapters.input;

import dev.berth.engine.model.Quantity;
import dev.berth.engine.needs.Field;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a manifest down to what says how large its pods are. Nothing else, such as a password, is
 * kept.
 */
final class SizeFields {
  private static final Set<String> CONTAINERS = Set.of("containers", "initContainers");
  private static final Set<String> AMOUNTS = Set.of("resources", "requests", "limits", "overhead");
  private static final Set<String> SKIPPED =
      Set.of(
          "metadata",
          "status",
          "data",
          "env",
          "envFrom",
          "volumes",
          "volumeClaimTemplates",
          "openAPIV3Schema",
          "affinity");
  private static final Pattern COUNT = Pattern.compile("(?i).*replicas|parallelism|instances");

  private SizeFields() {}

  static Map<String, Object> of(KubeObject template) {
    Object spec = cut(List.of("spec"), template.tree().get("spec"), false);
    return spec == null ? Map.of() : Map.of("spec", spec);
  }

  /** What counts of a value that a patch puts at the path; null if nothing does. */
  static @Nullable Object ofPatch(List<String> path, @Nullable Object value) {
    return skips(path) ? null : cut(path, value, true);
  }

  /** Whether nothing at or below the path can matter. */
  static boolean skips(List<String> path) {
    return path.stream().anyMatch(SKIPPED::contains);
  }

  static boolean isCount(String key) {
    return COUNT.matcher(key).matches();
  }

  private static @Nullable Object cut(List<String> path, @Nullable Object value, boolean counts) {
    String key = path.get(path.size() - 1);
    String parent = path.size() > 1 ? path.get(path.size() - 2) : "";
    if (value instanceof Map<?, ?> map) {
      Map<String, Object> kept = new TreeMap<>();
      map.forEach(
          (name, child) -> {
            if (!SKIPPED.contains(name.toString())) {
              Trees.set(kept, name.toString(), cut(List.of(key, name.toString()), child, counts));
            }
          });
      return kept.isEmpty() && !CONTAINERS.contains(parent) ? null : kept;
    }
    if (value instanceof List<?> list) {
      // Every item keeps its place, since a patch names it by its index.
      List<Object> kept =
          list.stream()
              .map(
                  item ->
                      Objects.requireNonNullElse(cut(List.of(key, "-"), item, counts), Map.of()))
              .toList();
      return CONTAINERS.contains(key) || kept.stream().anyMatch(item -> !item.equals(Map.of()))
          ? kept
          : null;
    }
    if (counts && key.equals("suspend") && value instanceof Boolean) {
      return value;
    }
    Field field = Trees.ignoringFaults(value);
    if (value != null && AMOUNTS.contains(parent) && !parent.equals("resources")) {
      // One spelling, so that equal amounts are equal facts.
      return Quantity.ofUnits(key, field.quantity().units(key)).canonical();
    }
    boolean matters =
        (key.equals("restartPolicy") && "Always".equals(value)) || (counts && isCount(key));
    return matters && value != null ? field.text() : null;
  }

  /** The pod specs among the fields, by their path in lower case. */
  static Map<String, Field> pods(Object sizes) {
    Map<String, Field> pods = new TreeMap<>();
    collect(Trees.ignoringFaults(sizes), pods);
    return pods;
  }

  private static void collect(Field field, Map<String, Field> pods) {
    if (field.value() instanceof List) {
      field.items().forEach(item -> collect(item, pods));
    } else if (field.value() instanceof Map && field.key("containers").present()) {
      pods.put(field.path().toLowerCase(Locale.ROOT), field);
    } else if (field.value() instanceof Map) {
      field.entries().forEach(entry -> collect(entry, pods));
    }
  }
}
