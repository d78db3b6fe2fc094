package dev.berth.adapters.input;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.NodeGrade;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Taint;
import dev.berth.engine.needs.Field;
import dev.berth.engine.needs.NearMiss;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Turns a Cluster object into a cluster. */
final class ClusterReader {
  static final String LIVE = "berth.dev/live";
  private static final String HEADROOM = "berth.dev/headroom";

  private final Findings findings;
  private final Memo<Set<ResourceType>> apis = new Memo<>(ClusterReader::apis);

  ClusterReader(Findings findings) {
    this.findings = findings;
  }

  Cluster read(Manifest object) {
    Cluster cluster = asWritten(object);
    boolean silent = !cluster.apisKnown() || !cluster.capacityKnown();
    return silent && cluster.annotations().containsKey(LIVE) ? closed(cluster) : cluster;
  }

  /** With no API and no room, it keeps what it runs and gets nothing new. */
  private static Cluster closed(Cluster cluster) {
    return cluster.toBuilder()
        .apisKnown(true)
        .apis(Set.of())
        .capacityKnown(true)
        .allocatable(cluster.used())
        .build();
  }

  private Cluster asWritten(Manifest object) {
    Field root = findings.read(object);
    Field spec = Shapes.CLUSTER_SPEC.checked(root.key("spec"), Shape.Unknown.IGNORED);
    Field status = Shapes.CLUSTER_STATUS.checked(root.key("status"), Shape.Unknown.IGNORED);
    Field summary = status.key("resourceSummary");
    checkHeadroom(root.at("metadata.annotations"));
    return Cluster.builder(object.name())
        .quotas(MemberQuotas.read(findings.read(object).at("metadata.annotations")))
        .labels(root.at("metadata.labels").textMap())
        .annotations(root.at("metadata.annotations").textMap())
        .terminating(Times.read(root.at("metadata.deletionTimestamp")) != null)
        .ready(ready(object.at("status.conditions")))
        .reported(
            !held(object)
                || Stream.of("conditions", "apiEnablements", "resourceSummary")
                    .anyMatch(key -> object.at("status").key(key).present()))
        .provider(spec.key("provider").text())
        .region(spec.key("region").text())
        .zones(zones(spec))
        .taints(taints(spec.key("taints")))
        .apisKnown(!status.key("apiEnablements").items().isEmpty())
        .apis(apis.read(status.key("apiEnablements"), findings.against(object)))
        .capacityKnown(summary.present())
        .allocatable(summary.key("allocatable").resources())
        .useKnown(summary.key("allocated").present())
        .unscheduled(summary.key("allocating").resources())
        .used(summary.key("allocated").resources().plus(summary.key("allocating").resources()))
        .grades(grades(spec.key("resourceModels"), summary.key("allocatableModelings")))
        .build();
  }

  /** Warns of what is assumed where a cluster does not say. */
  void warnOfGaps(Cluster cluster) {
    if (!cluster.reported()) {
      findings.warn("Cluster", cluster.name(), "has never reported, so it gets nothing new");
      return;
    }
    if (!cluster.apisKnown()) {
      findings.warn(
          "Cluster", cluster.name(), "no status.apiEnablements, so it is taken to serve every API");
    }
    if (!cluster.capacityKnown()) {
      findings.warn(
          "Cluster", cluster.name(), "no status.resourceSummary, so it is taken to have room");
    } else if (cluster.apisKnown() && cluster.apis().isEmpty()) {
      findings.warn(
          "Cluster", cluster.name(), "reports no APIs or no room, so it gets nothing new");
    } else if (!cluster.allocatable().names().contains(Resources.PODS)) {
      findings.warn(
          "Cluster",
          cluster.name(),
          "no pods in status.resourceSummary.allocatable, so no replica fits");
    }
  }

  static List<Taint> taints(Field list) {
    return list.items().stream()
        .map(
            each ->
                new Taint(
                    each.key("key").text(),
                    each.key("value").text(),
                    each.key("effect").text(),
                    Times.read(each.key("timeAdded"))))
        .toList();
  }

  /** Only an API server gives an object a UID. */
  private static boolean held(Manifest object) {
    return object.at("metadata.uid").present() || !object.annotation(LIVE).isEmpty();
  }

  private static boolean ready(Field conditions) {
    return conditions.items().stream()
        .filter(each -> each.key("type").text().equals("Ready"))
        // YAML reads an unquoted True as a boolean.
        .allMatch(each -> "true".equalsIgnoreCase(String.valueOf(each.key("status").value())));
  }

  private static void checkHeadroom(Field annotations) {
    for (Field annotation : annotations.entries()) {
      if (annotation.name().equals(HEADROOM)) {
        try {
          Resources.parse(annotation.text());
        } catch (IllegalArgumentException malformed) {
          annotation.reject(String.valueOf(malformed.getMessage()));
        }
      } else if (NearMiss.nearest(annotation.name(), List.of(HEADROOM)).isPresent()) {
        annotation.doubt("is ignored; did you mean " + HEADROOM + "?");
      }
    }
  }

  private static List<String> zones(Field spec) {
    return Stream.concat(spec.key("zones").texts().stream(), Stream.of(spec.key("zone").text()))
        .filter(zone -> !zone.isEmpty())
        .distinct()
        .toList();
  }

  private static Set<ResourceType> apis(Field enablements) {
    Set<ResourceType> apis = new LinkedHashSet<>();
    for (Field group : enablements.items()) {
      String version = group.key("groupVersion").required().text();
      group
          .key("resources")
          .spellChecked()
          .items()
          .forEach(each -> apis.add(new ResourceType(version, each.key("kind").required().text())));
    }
    return Collections.unmodifiableSet(apis);
  }

  private static List<NodeGrade> grades(Field models, Field modelings) {
    Map<Integer, Long> counts = new HashMap<>();
    for (Field each : modelings.items()) {
      long count = each.key("count").whole(Integer.MIN_VALUE, Integer.MAX_VALUE, 0);
      if (count < 0) {
        each.key("count").doubt("is negative, so the resource models are not used");
        return List.of();
      }
      counts.merge(each.key("grade").count(0), count, Long::sum);
    }
    if (counts.isEmpty()) {
      return List.of();
    }
    if (models.items().isEmpty()) {
      modelings.doubt("is not used without spec.resourceModels");
    }
    Map<Integer, NodeGrade> grades = new TreeMap<>();
    for (Field model : models.items()) {
      int grade = model.key("grade").count(0);
      Map<String, Quantity> offer = new TreeMap<>();
      model
          .key("ranges")
          .items()
          .forEach(range -> offer.put(range.key("name").text(), range.key("min").quantity()));
      int count = (int) Math.min(counts.getOrDefault(grade, 0L), Integer.MAX_VALUE);
      if (grades.put(grade, new NodeGrade(grade, Resources.of(offer), count)) != null) {
        model.key("grade").reject("is listed twice");
      }
    }
    return List.copyOf(grades.values());
  }
}
