package dev.berth.adapters.input;

import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Workload;
import dev.berth.engine.needs.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What each namespace's LimitRanges give a container, and the most that they allow it. */
final class LimitRanges {
  private record Maximum(KubeObject range, Resources amounts) {}

  private final Map<String, ContainerDefaults> defaults = new HashMap<>();
  private final Map<String, List<Maximum>> maxima = new HashMap<>();
  private final Findings findings;

  LimitRanges(Inventory inventory, Findings findings) {
    this.findings = findings;
    for (KubeObject range : inventory.all(Kinds.LIMIT_RANGE)) {
      for (Field each : findings.readLeniently(range).at("spec.limits").items()) {
        if (each.key("type").text().equals("Container")) {
          // Kubernetes may apply any of several, so the largest counts.
          defaults.merge(range.namespace(), ContainerDefaults.of(each), ContainerDefaults::max);
          Maximum most = new Maximum(range, each.key("max").resources());
          if (!most.amounts().isEmpty()) {
            maxima.computeIfAbsent(range.namespace(), first -> new ArrayList<>()).add(most);
          }
        }
      }
    }
  }

  ContainerDefaults defaultsFor(Workload workload) {
    return defaults.getOrDefault(workload.namespace(), ContainerDefaults.NONE);
  }

  void warnOfExcess(Workload workload) {
    for (Maximum most : maxima.getOrDefault(workload.namespace(), List.of())) {
      for (String name : largest(workload).above(most.amounts()).names()) {
        if (most.amounts().names().contains(name)) {
          findings.warn(
              workload,
              "has a container over the max of %s %s in %s, so a cluster with that LimitRange refuses its pods"
                  .formatted(most.amounts().quantity(name), name, most.range()));
        }
      }
    }
  }

  private static Resources largest(Workload workload) {
    return SizeFields.pods(workload.template().sizes()).values().stream()
        .flatMap(pod -> Stream.of(pod.key("containers"), pod.key("initContainers")))
        .flatMap(list -> list.items().stream())
        .flatMap(each -> Stream.of(each.at("resources.requests"), each.at("resources.limits")))
        .map(Field::resources)
        .reduce(Resources.NONE, Resources::max);
  }
}
