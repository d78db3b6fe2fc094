package dev.berth.adapters.input;

import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Resources;
import dev.berth.engine.needs.Field;
import dev.berth.engine.needs.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a namespace's LimitRanges give a container that states no request, or no limit. */
record ContainerDefaults(Resources requests, Resources limits) {
  static final ContainerDefaults NONE = new ContainerDefaults(Resources.NONE, Resources.NONE);

  /**
   * From an entry of {@code spec.limits}, whose fields the API server fills in from one another.
   */
  static ContainerDefaults of(Field entry) {
    Resources limits = over(entry.key("max").resources(), entry.key("default").resources());
    Resources least = over(entry.key("min").resources(), limits);
    return new ContainerDefaults(over(least, entry.key("defaultRequest").resources()), limits);
  }

  ContainerDefaults max(ContainerDefaults other) {
    return new ContainerDefaults(requests.max(other.requests), limits.max(other.limits));
  }

  /** The requests of a pod once it is admitted. */
  Resources requestsOf(Field pod) {
    return sum(
        pod,
        pod.key("resources").value(),
        own ->
            over(over(requests, own.key("limits").resources()), own.key("requests").resources()));
  }

  /** The limits of a pod once it is admitted. A container with none counts with its request. */
  Resources limitsOf(Field pod) {
    return sum(
        pod,
        Map.of("requests", Trees.copy(pod.at("resources.limits").value())),
        own ->
            over(
                over(over(requests, own.key("requests").resources()), limits),
                own.key("limits").resources()));
  }

  /** Limits add up over containers as requests do. */
  private static Resources sum(
      Field pod, @Nullable Object podLevel, Function<Field, Resources> amounts) {
    Map<String, Object> spec = Trees.copy(pod.value());
    Trees.set(spec, "resources", podLevel);
    for (String list : List.of("containers", "initContainers")) {
      List<Object> containers = new ArrayList<>();
      for (Field each : pod.key(list).items()) {
        Map<String, Object> own =
            Map.of("requests", Trees.of(amounts.apply(each.key("resources"))));
        containers.add(Trees.with(each.value(), List.of("resources"), own));
      }
      spec.put(list, containers);
    }
    return Pod.of(Trees.ignoringFaults(spec)).requirements().requests();
  }

  private static Resources over(Resources under, Resources top) {
    Map<String, Quantity> both = new TreeMap<>(under.asMap());
    both.putAll(top.asMap());
    return Resources.of(both);
  }
}
