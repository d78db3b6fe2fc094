package dev.berth.adapters.input;

import dev.berth.engine.needs.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A plaintext overrider that bears on a workload's size.
 *
 * @param value cut down to its {@link SizeFields}
 */
record SizePatch(List<String> path, String operator, @Nullable Object value) {
  private static final Pattern SIZING =
      Pattern.compile(
          "(?i)resources?|overhead|cpu|cores|memory|gpu|nodeSelector|nodeAffinity|affinity|tolerations");
  private static final Pattern POD_OR_ABOVE =
      Pattern.compile(".*/(spec|template|(c|initC)ontainers(/[^/]+(/restartPolicy)?)?)");

  private static final Pattern SUSPENDING =
      Pattern.compile(".*/suspend|/spec/(job/state|shutdown)");

  static Optional<SizePatch> of(Field overrider) {
    String pointer = overrider.key("path").text();
    List<String> path =
        Arrays.stream(pointer.split("/", -1))
            .skip(1)
            .map(step -> step.replace("~1", "/").replace("~0", "~"))
            .toList();
    if (!pointer.startsWith("/spec")
        || path.contains("metadata")
        || path.contains("volumeClaimTemplates")) {
      return Optional.empty();
    }
    Object value = SizeFields.ofPatch(path, overrider.key("value").value());
    boolean matters =
        value != null
            || POD_OR_ABOVE.matcher(pointer).matches()
            || SUSPENDING.matcher(pointer).matches()
            || SizeFields.isCount(path.get(path.size() - 1))
            || path.stream().anyMatch(SIZING.asMatchPredicate());
    return matters
        ? Optional.of(new SizePatch(path, overrider.key("operator").text(), value))
        : Optional.empty();
  }

  String pointer() {
    return path.stream()
        .map(step -> "/" + step.replace("~", "~0").replace("/", "~1"))
        .collect(Collectors.joining());
  }

  /** Whether it lifts the suspension of the whole workload. */
  boolean resumes() {
    return pointer().matches("/spec(/runPolicy)?/suspend") && !Boolean.TRUE.equals(value);
  }

  /** Whether it is about a pod's containers or resources, where {@link #applyTo} follows it. */
  boolean changesPods(Map<String, Object> sizes) {
    return !SizeFields.skips(path)
        && !SizeFields.isCount(path.get(path.size() - 1))
        && !path.contains("nodeSelector")
        && !path.contains("tolerations")
        && (POD_OR_ABOVE.matcher(pointer()).matches()
            || (path.contains("resources")
                && path.stream().anyMatch(step -> step.endsWith("ontainers")))
            || !podsOf(applyTo(sizes)).equals(podsOf(sizes)));
  }

  private static List<Map<String, Object>> podsOf(Map<String, Object> sizes) {
    return SizeFields.pods(sizes).values().stream().map(pod -> Trees.copy(pod.value())).toList();
  }

  /** A missing map on the way is made, since only those that hold a size were kept. */
  Map<String, Object> applyTo(Map<String, Object> sizes) {
    return Trees.copy(apply(sizes, 0));
  }

  private Object apply(@Nullable Object node, int depth) {
    String step = path.get(depth);
    boolean last = depth == path.size() - 1;
    boolean indexed = step.matches("-|[0-9]{1,9}");
    if (node instanceof List<?> || (node == null && indexed)) {
      List<@Nullable Object> list =
          node instanceof List<?> items ? new ArrayList<>(items) : new ArrayList<>();
      int at = indexed && !step.equals("-") ? Integer.parseInt(step) : list.size();
      Object item = Objects.requireNonNullElse(value, Map.of());
      if (last && operator.equals("add")) {
        list.add(Math.min(at, list.size()), item);
      } else if (at < list.size() && last && operator.equals("remove")) {
        list.remove(at);
      } else if (at < list.size()) {
        list.set(at, last ? item : apply(list.get(at), depth + 1));
      }
      return list;
    }
    Map<String, Object> map = Trees.copy(node);
    Trees.set(
        map,
        step,
        !last ? apply(map.get(step), depth + 1) : operator.equals("remove") ? null : value);
    return map;
  }
}
