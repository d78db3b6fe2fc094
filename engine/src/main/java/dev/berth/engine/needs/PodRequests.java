package dev.berth.engine.needs;

import dev.berth.engine.model.Quantity;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Adds up a pod spec's requests as kube-scheduler does. */
final class PodRequests {
  private static final Set<String> STANDARD = Set.of("cpu", "memory", "ephemeral-storage", "pods");

  private PodRequests() {}

  static Map<String, Quantity> of(Field podSpec) {
    Map<String, Long> running = new TreeMap<>();
    Map<String, Long> starting = new TreeMap<>();
    for (Field container : podSpec.key("initContainers").spellChecked().items()) {
      // An init container runs beside the sidecars that started before it.
      Map<String, Long> atOnce = sum(running, ofContainer(container));
      atOnce.forEach((name, units) -> starting.merge(name, units, Math::max));
      if (container.key("restartPolicy").text().equals("Always")) {
        running = atOnce;
      }
    }
    for (Field container : podSpec.key("containers").spellChecked().items()) {
      running = sum(running, ofContainer(container));
    }
    Map<String, Long> total = running;
    starting.forEach((name, units) -> total.merge(name, units, Math::max));

    Map<String, Long> podLimits = units(podSpec.at("resources.limits"));
    Map<String, Long> podRequests = units(podSpec.at("resources.requests"));
    podLimits.keySet().removeIf(name -> !podLevel(name));
    podRequests.keySet().removeIf(name -> !podLevel(name));
    podLimits.forEach(total::putIfAbsent);
    total.putAll(podRequests);

    Map<String, Quantity> requests = new TreeMap<>();
    sum(total, units(podSpec.key("overhead")))
        .forEach(
            (name, units) -> {
              if (units > 0) {
                requests.put(name, Quantity.ofUnits(name, units));
              }
            });
    return requests;
  }

  /** A limit stands in for a request that is not given. */
  private static Map<String, Long> ofContainer(Field container) {
    Field resources = container.key("resources").spellChecked();
    Map<String, Long> units = units(resources.key("limits").spellChecked());
    units.putAll(units(resources.key("requests").spellChecked()));
    return units;
  }

  private static Map<String, Long> units(Field quantities) {
    Map<String, Long> units = new TreeMap<>();
    for (Field entry : quantities.entries()) {
      if (schedulable(entry.name())) {
        units.put(entry.name(), entry.quantity().units(entry.name()));
      } else {
        entry.doubt("is not a resource that Kubernetes schedules by, and is ignored");
      }
    }
    return units;
  }

  private static Map<String, Long> sum(Map<String, Long> one, Map<String, Long> other) {
    Map<String, Long> sum = new TreeMap<>(one);
    other.forEach(
        (name, units) -> sum.merge(name, units, (a, b) -> Math.min(a + b, Quantity.MAX_UNITS)));
    return sum;
  }

  private static boolean podLevel(String name) {
    return name.equals("cpu") || name.equals("memory") || name.startsWith("hugepages-");
  }

  private static boolean schedulable(String name) {
    return STANDARD.contains(name)
        || name.startsWith("hugepages-")
        || name.startsWith("attachable-volumes-")
        || (name.contains("/") && !name.startsWith("requests."));
  }
}
