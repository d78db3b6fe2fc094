package dev.berth.adapters.input;

import dev.berth.engine.needs.Field;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Finds the pod templates of a manifest of which no node can run two pods. */
final class ExclusivePods {
  private static final String REQUIRED =
      "affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution";
  private static final Set<String> NO_TEMPLATES =
      Set.of("metadata", "status", "openAPIV3Schema", "data");
  private static final Set<String> WRAPPERS = Set.of("spec", "template", "podTemplate");

  private final String namespace;
  private final Set<String> exclusive = new TreeSet<>();
  private boolean anyShares;

  private ExclusivePods(String namespace) {
    this.namespace = namespace;
  }

  /** As {@link dev.berth.engine.model.TemplateFacts#exclusiveParts} has them. */
  static List<String> of(KubeObject manifest) {
    ExclusivePods found = new ExclusivePods(manifest.namespace());
    found.visit(Trees.ignoringFaults(manifest.tree()), "");
    return found.anyShares || found.exclusive.isEmpty()
        ? List.copyOf(found.exclusive)
        : List.of("");
  }

  /** A template is named by the nearest key or list item above it, as its component is. */
  private void visit(Field field, String part) {
    if (field.value() instanceof List) {
      field
          .items()
          .forEach(each -> visit(each, each.key("groupName").text(each.key("name").text(part))));
    } else if (field.at("spec.containers").present()) {
      if (usesHostPort(field.key("spec")) || hasSelfAntiAffinity(field)) {
        exclusive.add(part.toLowerCase(Locale.ROOT));
      } else {
        anyShares = true;
      }
    } else if (field.value() instanceof Map) {
      field.entries().stream()
          .filter(each -> !NO_TEMPLATES.contains(each.name()))
          .forEach(each -> visit(each, WRAPPERS.contains(each.name()) ? part : each.name()));
    }
  }

  /** On the host's network, Kubernetes makes every container port a host port. */
  private static boolean usesHostPort(Field spec) {
    String port = spec.key("hostNetwork").flag() ? "containerPort" : "hostPort";
    Stream<Field> sidecars =
        spec.key("initContainers").items().stream()
            .filter(each -> each.key("restartPolicy").text().equals("Always"));
    return Stream.concat(spec.key("containers").items().stream(), sidecars)
        .flatMap(container -> container.key("ports").items().stream())
        .anyMatch(each -> each.key(port).count(0) > 0);
  }

  /** One pod to a zone, or to any other domain, is also at most one to a node. */
  private boolean hasSelfAntiAffinity(Field template) {
    return template.key("spec").at(REQUIRED).items().stream()
        .anyMatch(
            term ->
                term.key("labelSelector").present()
                    && term.key("mismatchLabelKeys").items().isEmpty()
                    && coversOwnNamespace(term)
                    && Selectors.labels(term.key("labelSelector"))
                        .matches(template.at("metadata.labels").textMap()));
  }

  private boolean coversOwnNamespace(Field term) {
    List<String> listed = term.key("namespaces").texts();
    Field selector = term.key("namespaceSelector");
    return listed.contains(namespace)
        || (selector.present()
            ? Selectors.labels(selector).matches(Map.of("kubernetes.io/metadata.name", namespace))
            : listed.isEmpty());
  }
}
