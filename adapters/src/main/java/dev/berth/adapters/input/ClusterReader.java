package dev.berth.adapters.input;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.NodeSummary;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Taint;
import dev.berth.engine.needs.Field;
import dev.berth.engine.needs.NearMiss;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Turns a Cluster object into a cluster. */
final class ClusterReader {
  static final String LIVE = "berth.dev/live";
  private static final String HEADROOM = "berth.dev/headroom";

  private final Findings findings;
  private final Memo<Set<ResourceType>> apis = new Memo<>(ClusterReader::apis);

  private ClusterReader(Findings findings) {
    this.findings = findings;
  }

  /** The inventory's clusters, each with its nodes. */
  static List<Cluster> readAll(Inventory inventory, MemberNodes nodes, Findings findings) {
    ClusterReader reader = new ClusterReader(findings);
    List<Cluster> clusters =
        nodes.attachTo(inventory.all(Kinds.CLUSTER).stream().map(reader::read).toList());
    clusters.forEach(reader::warnOfGaps);
    return clusters;
  }

  private Cluster read(KubeObject object) {
    Field root = findings.read(object);
    Field spec = Shapes.CLUSTER_SPEC.checked(root.key("spec"));
    Field status = Shapes.CLUSTER_STATUS.checked(root.key("status"));
    Field summary = status.key("resourceSummary");
    Resources headroom = headroom(root.at("metadata.annotations"));
    Resources allocatable = summary.key("allocatable").resources();
    Resources allocated = summary.key("allocated").resources();
    Resources allocating = summary.key("allocating").resources();
    Resources unstartable = PendingPods.unstartable(allocating, allocatable.plus(headroom));
    NodeSummary nodes = nodeSummary(status.key("nodeSummary"));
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
        .registered(held(object))
        .nodeSummary(nodes)
        .apisKnown(
            !status.key("apiEnablements").items().isEmpty() || !object.annotation(LIVE).isEmpty())
        .apis(apis.read(status.key("apiEnablements"), findings.against(object)))
        .capacityKnown(summary.present())
        .allocatable(allocatable)
        .useKnown(summary.key("allocated").present())
        .unscheduled(allocating)
        .used(allocated.plus(allocating).minus(unstartable))
        .unstartable(unstartable)
        .grades(
            ResourceModels.read(
                spec.key("resourceModels"),
                summary.key("allocatableModelings"),
                nodes,
                allocatable.minus(allocated)))
        .build();
  }

  /** Warns of what is assumed where a cluster does not say. */
  private void warnOfGaps(Cluster cluster) {
    Consumer<String> warn = text -> findings.warn("Cluster", cluster.name(), text);
    if (!cluster.reported()) {
      warn.accept("has never reported, so it gets nothing new");
      return;
    }
    if (!cluster.apisKnown()) {
      warn.accept("no status.apiEnablements, so it is taken to serve every API");
    }
    if (!cluster.unstartable().isEmpty()) {
      warn.accept(
          "has pending pods that are larger than it is, so "
              + cluster.unstartable()
              + " of status.resourceSummary.allocating is not counted as used");
    }
    if (cluster.apisKnown() && cluster.apis().isEmpty()) {
      warn.accept("reports no APIs, so it gets nothing new");
    } else if (!cluster.capacityKnown()) {
      warn.accept(
          cluster.registered()
              ? "no status.resourceSummary, so it gets only work that is not divided by free room"
              : "no status.resourceSummary, so it is taken to have room");
    } else if (!cluster.allocatable().names().contains(Resources.PODS)) {
      warn.accept("no pods in status.resourceSummary.allocatable, so no replica fits");
    }
  }

  static List<Taint> taints(Field list) {
    return list.items(
        each ->
            new Taint(
                each.key("key").text(),
                each.key("value").text(),
                each.key("effect").text(),
                Times.read(each.key("timeAdded"))));
  }

  /** Only an API server gives an object a UID. */
  private static boolean held(KubeObject object) {
    return object.at("metadata.uid").present() || !object.annotation(LIVE).isEmpty();
  }

  static boolean ready(Field conditions) {
    return conditions.items().stream()
        .filter(each -> each.key("type").text().equals("Ready"))
        // YAML reads an unquoted True as a boolean.
        .allMatch(each -> "true".equalsIgnoreCase(String.valueOf(each.key("status").value())));
  }

  private static Resources headroom(Field annotations) {
    Resources headroom = Resources.NONE;
    for (Field annotation : annotations.entries()) {
      if (annotation.name().equals(HEADROOM)) {
        try {
          headroom = Resources.parse(annotation.text());
        } catch (IllegalArgumentException malformed) {
          annotation.reject(String.valueOf(malformed.getMessage()));
        }
      } else if (NearMiss.nearest(annotation.name(), List.of(HEADROOM)).isPresent()) {
        annotation.doubt("is ignored; did you mean " + HEADROOM + "?");
      }
    }
    return headroom;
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
      for (Field each : group.key("resources").spellChecked().items()) {
        apis.add(new ResourceType(version, each.key("kind").required().text()));
      }
    }
    return Collections.unmodifiableSet(apis);
  }

  private static NodeSummary nodeSummary(Field summary) {
    // Karmada leaves out a count of zero.
    return new NodeSummary(summary.key("totalNum").count(0), summary.key("readyNum").count(0));
  }
}
