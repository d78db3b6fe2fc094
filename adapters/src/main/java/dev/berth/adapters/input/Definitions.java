package dev.berth.adapters.input;

import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Workload;
import dev.berth.engine.needs.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the types that each CustomResourceDefinition defines. */
final class Definitions {
  private final Inventory inventory;

  /** By {@code plural.group}, which is a definition's name. Read when it is first needed. */
  private @Nullable Map<String, List<ResourceType>> served;

  Definitions(Inventory inventory) {
    this.inventory = inventory;
  }

  /** The types come from the definition's manifest, or else from the clusters that serve them. */
  Workload describe(Workload workload, Binding binding) {
    if (!workload.type().equals(Kinds.DEFINITION)) {
      return workload;
    }
    KubeObject template = binding.template();
    List<ResourceType> types =
        template == null ? served().getOrDefault(workload.name(), List.of()) : declaredBy(template);
    return workload.toBuilder().defines(types.stream().distinct().toList()).build();
  }

  private static List<ResourceType> declaredBy(KubeObject definition) {
    Field spec = definition.at("spec");
    return spec.key("versions").items().stream()
        .filter(version -> version.key("served").flag())
        .map(version -> spec.key("group").text() + "/" + version.key("name").text())
        .map(apiVersion -> new ResourceType(apiVersion, spec.at("names.kind").text()))
        .toList();
  }

  private Map<String, List<ResourceType>> served() {
    if (served == null) {
      served = new HashMap<>();
      for (KubeObject cluster : inventory.all(Kinds.CLUSTER)) {
        for (Field api : cluster.at("status.apiEnablements").items()) {
          String apiVersion = api.key("groupVersion").text();
          for (Field resource : api.key("resources").items()) {
            String name = resource.key("name").text() + "." + Kinds.group(apiVersion);
            ResourceType type = new ResourceType(apiVersion, resource.key("kind").text());
            served.computeIfAbsent(name, first -> new ArrayList<>()).add(type);
          }
        }
      }
    }
    return served;
  }
}
