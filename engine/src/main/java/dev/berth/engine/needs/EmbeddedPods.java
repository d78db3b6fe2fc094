package dev.berth.engine.needs;

import dev.berth.engine.model.Component;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the pods in a manifest of any kind, by the field names that operators commonly use. */
public final class EmbeddedPods {
  private static final List<String> COUNTS =
      List.of("replicas", "instances", "parallelism", "count");
  private static final Set<String> SIGNS = Set.of("replicas", "image", "containers");
  private static final Set<String> NOT_PODS = Set.of("metadata", "openAPIV3Schema");

  private final List<Component> found = new ArrayList<>();
  private boolean suspected;

  private EmbeddedPods() {}

  /** Nothing is a fault here, since a field may mean something else in this kind. */
  public static EmbeddedPods in(Field spec) {
    EmbeddedPods pods = new EmbeddedPods();
    pods.visit(spec.quietly(), 1, false);
    return pods;
  }

  /** One for each pod spec, with the product of the counts that stand above it. */
  public List<Component> components() {
    return List.copyOf(found);
  }

  /** Whether anything in it suggests that it runs pods, even if none could be counted. */
  public boolean suspected() {
    return suspected || !found.isEmpty();
  }

  private void visit(Field field, int above, boolean countedAbove) {
    if (field.value() instanceof List) {
      field.items().forEach(item -> visit(item, above, countedAbove));
    }
    if (!(field.value() instanceof Map)) {
      return;
    }
    int own =
        COUNTS.stream()
            .mapToInt(key -> field.key(key).count(-1))
            .filter(count -> count >= 0)
            .findFirst()
            .orElse(-1);
    int count = own < 0 ? above : Counts.times(above, own);
    boolean counted = countedAbove || own >= 0;
    if (field.key("containers").items().stream().anyMatch(each -> each.value() instanceof Map)) {
      add(count, Pod.of(field));
      return;
    }
    int before = found.size();
    for (Field entry : field.entries()) {
      suspected |= SIGNS.contains(entry.name());
      if (!NOT_PODS.contains(entry.name())) {
        visit(entry, count, counted);
      }
    }
    // Many operators take only a count and one container's resources.
    if (field.key("resources").value() instanceof Map) {
      Pod pod = PodSpec.inlinedIn(field).resources("main", field.key("resources")).pod();
      if (!pod.requirements().requests().isEmpty()) {
        suspected = true;
        if (own >= 0 || (counted && found.size() == before)) {
          add(count, pod);
        }
      }
    }
  }

  private void add(int count, Pod pod) {
    found.add(new Component("pods-" + (found.size() + 1), count, pod.requirements()));
  }
}
