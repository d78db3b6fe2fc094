package dev.berth.adapters.input;

import dev.berth.engine.model.Component;
import dev.berth.engine.model.Requirements;
import dev.berth.engine.model.TemplateFacts;
import dev.berth.engine.needs.EmbeddedPods;
import dev.berth.engine.needs.Field;
import dev.berth.engine.needs.PodReferences;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Reads what a manifest says of its pods and its data, whatever its kind. */
final class TemplateFactsReader {
  private final List<Map<String, String>> podLabels = new ArrayList<>(1);
  private final Set<String> claims = new TreeSet<>();
  private final Set<String> references = new TreeSet<>();

  private TemplateFactsReader() {}

  /** The facts that the manifest holds by itself. */
  static TemplateFacts read(KubeObject template) {
    TemplateFactsReader reader = new TemplateFactsReader();
    reader.visit(Trees.ignoringFaults(template.tree()));
    Map<String, String> selector =
        template.type().equals(Kinds.SERVICE) ? template.at("spec.selector").textMap() : Map.of();
    return new TemplateFacts(
        true,
        reader.podLabels.stream().distinct().toList(),
        selector,
        List.copyOf(reader.claims),
        "",
        "",
        laterPods(template),
        SizeFields.of(template),
        ExclusivePods.of(template),
        List.copyOf(reader.references));
  }

  /** Any other kind's pods are among its needs. */
  static boolean startsPodsLater(String kind) {
    return kind.endsWith("CronJob") || kind.endsWith("DaemonSet");
  }

  private static List<Requirements> laterPods(KubeObject template) {
    return startsPodsLater(template.kind())
        ? EmbeddedPods.in(template.at("spec")).components().stream()
            .filter(part -> part.replicas() > 0)
            .map(Component::requirements)
            .filter(pod -> !pod.equals(Requirements.NONE))
            .distinct()
            .toList()
        : List.of();
  }

  /** Operators embed pod templates and claims at any depth, under Kubernetes' own field names. */
  private void visit(Field field) {
    if (field.value() instanceof List) {
      field.items().forEach(this::visit);
    } else if (field.value() instanceof Map) {
      if (field.at("spec.containers").present() && field.at("metadata.labels").present()) {
        podLabels.add(field.at("metadata.labels").textMap());
      }
      if (field.key("containers").present()) {
        PodReferences.of(field)
            .forEach(
                each -> references.add(TemplateFacts.reference(each.type().kind(), each.name())));
      }
      field.entries().forEach(this::visitEntry);
    }
  }

  private void visitEntry(Field entry) {
    switch (entry.name()) {
      case "volumeClaimTemplates" -> entry.items().forEach(each -> claims.add(nameOf(each)));
      // Database operators make claims from a size or a class.
      case "storage", "walStorage", "persistence" -> {
        if (Stream.of("size", "storageClass", "storageClassName")
                .anyMatch(key -> entry.key(key).present())
            && !entry.key("enabled").text().equals("false")
            && !entry.key("type").text().equals("ephemeral")) {
          claims.add("of its " + entry.name());
        }
        visit(entry);
      }
      case "volumeClaimTemplate", "pvcTemplate" -> {
        if (entry.present()) {
          claims.add(nameOf(entry));
        }
      }
      case "persistentVolumeClaim" -> {
        if (entry.present()) {
          claims.add(entry.key("claimName").text(nameOf(entry)));
        }
      }
      // An ephemeral volume ends with its pod, and a schema only describes claims.
      case "ephemeral",
          "openAPIV3Schema",
          "metadata",
          "status",
          "containers",
          "initContainers",
          "data" -> {}
      default -> visit(entry);
    }
  }

  private static String nameOf(Field claim) {
    return claim.at("metadata.name").text("of its claim template");
  }
}
