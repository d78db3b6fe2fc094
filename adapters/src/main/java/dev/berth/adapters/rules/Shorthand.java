package dev.berth.adapters.rules;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.engine.model.Resources;
import dev.berth.engine.needs.Field;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Writes a test's short clusters and workloads out as Karmada's objects, which are then read as any
 * input is.
 */
final class Shorthand {
  static final ObjectMapper JSON = new ObjectMapper();

  private static final Pattern TAINT = Pattern.compile("([^=:]+)(?:=([^:]*))?:(\\w+)");
  private static final int DEFAULT_PODS = 1000;

  private Shorthand() {}

  static ObjectNode cluster(Field written) {
    Field cluster =
        KnownKeys.only(
            written,
            "labels",
            "annotations",
            "provider",
            "region",
            "zone",
            "zones",
            "taints",
            "capacity",
            "used",
            "terminating",
            "spec",
            "status");
    ObjectNode object = object("cluster.karmada.io/v1alpha1", "Cluster", cluster.name(), cluster);
    if (cluster.key("terminating").flag()) {
      object.withObject("/metadata").put("deletionTimestamp", Instant.EPOCH.toString());
    }
    for (String key : List.of("provider", "region", "zone", "zones")) {
      copy(cluster.key(key), object, "/spec", key);
    }
    for (Field taint : cluster.key("taints").items()) {
      Matcher parts = TAINT.matcher(taint.text());
      if (parts.matches()) {
        object
            .withArray("/spec/taints")
            .addObject()
            .put("key", parts.group(1))
            .put("value", Objects.toString(parts.group(2), ""))
            .put("effect", parts.group(3));
      } else {
        taint.reject("must read key=value:Effect or key:Effect, as kubectl taint takes it");
      }
    }
    if (cluster.key("capacity").present()) {
      ObjectNode allocatable =
          object
              .withObject("/status/resourceSummary/allocatable")
              .put(Resources.PODS, DEFAULT_PODS);
      cluster
          .key("capacity")
          .resources()
          .asMap()
          .forEach((name, amount) -> allocatable.put(name, amount.toString()));
      copy(cluster.key("used"), object, "/status/resourceSummary", "allocated");
    } else if (cluster.key("used").present()) {
      cluster.key("used").reject("needs a capacity beside it");
    }
    return overlay(object, cluster);
  }

  static ObjectNode workload(Field written, Instant created) {
    Field workload =
        KnownKeys.only(
            written,
            "labels",
            "annotations",
            "apiVersion",
            "kind",
            "replicas",
            "requests",
            "priority",
            "strategy",
            "placement",
            "running",
            "age",
            "placementChanged",
            "spec",
            "status");
    int slash = workload.name().indexOf('/');
    String namespace = slash < 0 ? "default" : workload.name().substring(0, slash);
    String name = workload.name().substring(slash + 1);
    ObjectNode object = object("work.karmada.io/v1alpha2", "ResourceBinding", name, workload);
    object
        .withObject("/metadata")
        .put("namespace", namespace)
        .put("creationTimestamp", created.toString());
    object
        .withObject("/spec/resource")
        .put("apiVersion", workload.key("apiVersion").text("apps/v1"))
        .put("kind", workload.key("kind").text("Deployment"))
        .put("namespace", namespace)
        .put("name", name);
    if (!workload.at("spec.components").present()) {
      object.withObject("/spec").put("replicas", workload.key("replicas").count(1));
    }
    copy(workload.key("requests"), object, "/spec/replicaRequirements", "resourceRequest");
    copy(workload.key("priority"), object, "/spec/schedulePriority", "priority");
    divide(workload.key("strategy"), object.withObject("/spec/placement"));
    merge(workload.key("placement"), object.withObject("/spec/placement"));
    overlay(object, workload);
    for (Field share : workload.key("running").entries()) {
      ArrayNode shares = object.withArray("/spec/clusters");
      shares.addObject().put("name", share.name()).put("replicas", share.count(0));
    }
    if (workload.key("running").present() && !workload.key("placementChanged").flag()) {
      object
          .withObject("/metadata/annotations")
          .put("policy.karmada.io/applied-placement", object.at("/spec/placement").toString());
    }
    return object;
  }

  private static void divide(Field strategy, ObjectNode placement) {
    String word = KnownKeys.word(strategy, "duplicated", "weighted", "dynamic", "aggregated");
    if (!word.isEmpty() && !word.equals("duplicated")) {
      ObjectNode scheduling =
          placement
              .withObject("/replicaScheduling")
              .put("replicaSchedulingType", "Divided")
              .put(
                  "replicaDivisionPreference",
                  word.equals("aggregated") ? "Aggregated" : "Weighted");
      if (word.equals("dynamic")) {
        scheduling.withObject("/weightPreference").put("dynamicWeight", "AvailableReplicas");
      }
    }
  }

  private static ObjectNode object(String apiVersion, String kind, String name, Field written) {
    ObjectNode object = JSON.createObjectNode().put("apiVersion", apiVersion).put("kind", kind);
    object.withObject("/metadata").put("name", name);
    for (String key : List.of("labels", "annotations")) {
      written.key(key).textMap().forEach(object.withObject("/metadata/" + key)::put);
    }
    return object;
  }

  private static ObjectNode overlay(ObjectNode object, Field written) {
    merge(written.key("spec"), object.withObject("/spec"));
    merge(written.key("status"), object.withObject("/status"));
    return object;
  }

  private static void merge(Field map, ObjectNode into) {
    for (Field entry : map.entries()) {
      if (entry.value() instanceof Map && into.get(entry.name()) instanceof ObjectNode below) {
        merge(entry, below);
      } else {
        into.set(entry.name(), JSON.valueToTree(entry.value()));
      }
    }
  }

  private static void copy(Field field, ObjectNode object, String pointer, String key) {
    if (field.present()) {
      object.withObject(pointer).set(key, JSON.valueToTree(field.value()));
    }
  }
}
