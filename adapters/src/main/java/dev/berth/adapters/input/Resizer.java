package dev.berth.adapters.input;

import dev.berth.engine.model.Component;
import dev.berth.engine.model.LocalSize;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Resources;
import dev.berth.engine.needs.Field;
import dev.berth.engine.needs.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * Works out what defaults and patches make of the needs that a binding states.
 *
 * @param sizes the {@link SizeFields} of its template
 * @param countField the field of its spec that gives its replicas
 */
record Resizer(
    Needs stated, Map<String, Object> sizes, String countField, ContainerDefaults defaults) {
  private record PodSize(Resources requests, Resources limits) {}

  boolean understands(SizePatch patch) {
    return stated.unitParts().stream().anyMatch(part -> setsCount(patch, part))
        || (!sizes.isEmpty() && patch.changesPods(sizes))
        || (patch.resumes() && (!idle() || hasOnePod()));
  }

  private boolean idle() {
    return stated.equals(stated.idle());
  }

  /** Only then do the size fields tell what suspended work runs once it is resumed. */
  private boolean hasOnePod() {
    return !stated.wholeSet() && SizeFields.pods(sizes).size() == 1;
  }

  private boolean setsCount(SizePatch patch, Component part) {
    List<String> path = patch.path();
    boolean named =
        stated.wholeSet()
            ? path.size() > 2
                && path.get(path.size() - 2).equalsIgnoreCase(part.name())
                && Set.of("replicas", "instances").contains(path.get(path.size() - 1))
            : path.equals(List.of("spec", countField));
    return named && countIn(patch) >= 0;
  }

  /** Kubernetes runs one replica where the count is absent. Negative if it is no count. */
  private static int countIn(SizePatch patch) {
    return patch.operator().equals("remove") ? 1 : Trees.ignoringFaults(patch.value()).count(-1);
  }

  LocalSize with(List<SizePatch> patches) {
    Map<String, Object> patched = sizes;
    for (SizePatch patch : patches) {
      patched = patch.applyTo(patched);
    }
    Map<String, Field> before = SizeFields.pods(sizes);
    Map<String, Field> after = SizeFields.pods(patched);
    boolean unchanged = patches.isEmpty() && defaults.equals(ContainerDefaults.NONE);
    boolean resumed = patches.stream().anyMatch(SizePatch::resumes) && idle() && hasOnePod();
    List<Component> parts = new ArrayList<>();
    Resources limits = Resources.NONE;
    int count = LocalSize.ASSIGNED;
    for (Component part : stated.unitParts()) {
      count =
          patches.stream()
              .filter(patch -> setsCount(patch, part))
              .mapToInt(Resizer::countIn)
              .reduce(LocalSize.ASSIGNED, (earlier, later) -> later);
      int pods = stated.wholeSet() && count >= 0 ? count : part.replicas();
      Resources own =
          resumed
              ? Pod.of(before.values().iterator().next()).requirements().requests()
              : part.requirements().requests();
      PodSize size = sizeOf(part.name(), own, before, after);
      parts.add(
          new Component(part.name(), pods, part.requirements().withRequests(size.requests())));
      limits = limits.plus(size.limits().times(pods));
    }
    Needs needs =
        unchanged || parts.equals(stated.unitParts())
            ? stated
            : stated.wholeSet()
                ? new Needs(stated.replicas(), stated.requirements(), parts)
                : new Needs(stated.replicas(), parts.get(0).requirements(), stated.components());
    return new LocalSize(needs, limits, stated.wholeSet() ? LocalSize.ASSIGNED : count);
  }

  /**
   * A part is the pod spec that has its requests. Where an operator makes its pods from other
   * fields, no spec has them, and the part grows by the most that any spec does.
   */
  private PodSize sizeOf(
      String part, Resources own, Map<String, Field> before, Map<String, Field> after) {
    Map<String, Resources> written = new TreeMap<>();
    before.forEach((path, pod) -> written.put(path, Pod.of(pod).requirements().requests()));
    List<String> alike =
        after.keySet().stream().filter(path -> own.equals(written.get(path))).toList();
    List<String> named =
        alike.stream().filter(path -> path.contains(part.toLowerCase(Locale.ROOT))).toList();
    Resources requests = alike.isEmpty() ? own : Resources.NONE;
    Resources limits = requests;
    for (String path : alike.isEmpty() ? after.keySet() : named.isEmpty() ? alike : named) {
      Field pod = Objects.requireNonNull(after.get(path));
      Resources was = written.getOrDefault(path, Resources.NONE);
      UnaryOperator<Resources> counted = now -> alike.isEmpty() ? own.plus(now.above(was)) : now;
      requests = requests.max(counted.apply(defaults.requestsOf(pod)));
      limits = limits.max(counted.apply(defaults.limitsOf(pod)));
    }
    return new PodSize(requests, limits);
  }
}
