package dev.berth.adapters.input;

import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Workload;
import dev.berth.engine.needs.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Names the workloads that have a container larger than a LimitRange of their namespace allows. */
final class ContainerMaxima {
  private record Maximum(KubeObject range, Resources amounts) {}

  private final Map<String, List<Maximum>> byNamespace = new HashMap<>();
  private final Findings findings;

  ContainerMaxima(Inventory inventory, Findings findings) {
    this.findings = findings;
    for (KubeObject range : inventory.all(Kinds.LIMIT_RANGE)) {
      for (Field each : range.at("spec.limits").items()) {
        if (each.key("type").text().equals("Container") && each.key("max").present()) {
          byNamespace
              .computeIfAbsent(range.namespace(), first -> new ArrayList<>())
              .add(new Maximum(range, each.key("max").resources()));
        }
      }
    }
  }

  void warnOfExcess(Workload workload) {
    for (Maximum most : byNamespace.getOrDefault(workload.namespace(), List.of())) {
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
