package dev.berth.engine.needs;

import dev.berth.engine.model.Quantity;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A pod spec that an operator puts together from several fields. It is immutable. Each part is
 * checked as it is added, so that a fault names the field in which it was written.
 */
public final class PodSpec {
  private static final Set<String> CONTAINER_LISTS = Set.of("containers", "initContainers");
  private static final List<String> INLINED =
      List.of(
          "containers",
          "initContainers",
          "overhead",
          "nodeSelector",
          "affinity",
          "tolerations",
          "priorityClassName",
          "hostNetwork");

  private final Field spec;

  private PodSpec(Field spec) {
    this.spec = spec;
  }

  /** Starts from a pod spec, which may be missing. */
  public static PodSpec of(Field podSpec) {
    return new PodSpec(podSpec.quietly().holding(null)).overlaid(podSpec);
  }

  /** Starts from a field that has a pod spec's fields among others of its own. */
  public static PodSpec inlinedIn(Field owner) {
    return of(owner.holding(null)).overlaidInline(owner);
  }

  /** Lays another pod spec over it. Maps merge by key and containers by name. */
  public PodSpec overlaid(Field podSpec) {
    Pod.of(podSpec);
    return with(podSpec.value());
  }

  /** Like {@link #overlaid}, for a field that has a pod spec's fields among others. */
  public PodSpec overlaidInline(Field owner) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    INLINED.forEach(key -> fields.put(key, owner.key(key).value()));
    return overlaid(owner.holding(fields));
  }

  /** Adds a list of containers. */
  public PodSpec containers(Field list) {
    PodSpec result = this;
    for (Field container : list.items()) {
      result = result.resources(container.key("name").text(), container.key("resources"));
    }
    return result;
  }

  /** Lays {@code requests} and {@code limits} over those of a container, which it adds if new. */
  public PodSpec resources(String container, Field resources) {
    resources.key("requests").resources();
    resources.key("limits").resources();
    return withResources(container, Objects.requireNonNullElse(resources.value(), Map.of()));
  }

  /** Sets a container's request. A missing field, a zero or an empty resource name sets none. */
  public PodSpec request(String container, String resource, Field quantity) {
    return request(container, resource, quantity.quantity());
  }

  public PodSpec request(String container, String resource, Quantity quantity) {
    return resource.isEmpty() || quantity.value().signum() <= 0
        ? this
        : withResources(container, Map.of("requests", Map.of(resource, quantity.toString())));
  }

  /** Sets a container's request, unless it has a request or a limit for the resource. */
  public PodSpec byDefault(String container, String resource, String quantity) {
    for (Field each : spec.key("containers").items()) {
      if (each.key("name").text().equals(container)
          && (each.at("resources.requests").key(resource).present()
              || each.at("resources.limits").key(resource).present())) {
        return this;
      }
    }
    return request(container, resource, Quantity.parse(quantity));
  }

  public Pod pod() {
    return Pod.of(spec);
  }

  private PodSpec withResources(String container, Object resources) {
    return with(Map.of("containers", List.of(Map.of("name", container, "resources", resources))));
  }

  private PodSpec with(@Nullable Object over) {
    return new PodSpec(spec.holding(merged("", spec.value(), over)));
  }

  private static @Nullable Object merged(String key, @Nullable Object base, @Nullable Object over) {
    if (base instanceof Map<?, ?> below && over instanceof Map<?, ?> above) {
      Map<Object, @Nullable Object> both = new LinkedHashMap<>(below);
      above.forEach(
          (name, value) -> both.put(name, merged(name.toString(), both.get(name), value)));
      return both;
    }
    if (CONTAINER_LISTS.contains(key)
        && base instanceof List<?> below
        && over instanceof List<?> above) {
      List<@Nullable Object> both = new ArrayList<>(below);
      List<String> names = below.stream().map(PodSpec::nameOf).toList();
      for (Object container : above) {
        int same = nameOf(container).isEmpty() ? -1 : names.indexOf(nameOf(container));
        if (same < 0) {
          both.add(container);
        } else {
          both.set(same, merged("", both.get(same), container));
        }
      }
      return both;
    }
    return over == null ? base : over;
  }

  private static String nameOf(@Nullable Object container) {
    return container instanceof Map<?, ?> fields ? Objects.toString(fields.get("name"), "") : "";
  }
}
