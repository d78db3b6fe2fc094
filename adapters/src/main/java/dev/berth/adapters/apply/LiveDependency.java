package dev.berth.adapters.apply;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.needs.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The binding of a Secret, a claim or the like, and the clusters to which moves have pinned it.
 *
 * <p>Karmada keeps an object on every cluster that an entry of {@code requiredBy} names, and its
 * distributor rewrites only the entry of the workload that changed. So a pin is one more entry. It
 * names the binding itself, because the distributor fails on an entry whose binding it cannot get.
 */
record LiveDependency(LiveBinding binding) {
  /** Says which workload each pinned cluster is for. It is written with the entry. */
  private static final String PINS = "berth.dev/pinned-for";

  private static final int PINS_VERSION = 1;
  private static final ObjectMapper JSON = new ObjectMapper();

  WorkloadId id() {
    return binding.object().key().id();
  }

  boolean isClaim() {
    return binding.object().at("spec.resource.kind").text().equals("PersistentVolumeClaim");
  }

  /** The pinned clusters, by the workload that needs them. */
  SortedMap<WorkloadId, Set<String>> pins() {
    SortedMap<WorkloadId, Set<String>> pins = new TreeMap<>();
    JsonNode note = note();
    if (note.path("version").asInt() == PINS_VERSION) {
      for (Map.Entry<String, JsonNode> each : note.path("workloads").properties()) {
        pins.put(
            new WorkloadId(id().namespace(), each.getKey()),
            each.getValue().valueStream().map(JsonNode::asText).collect(Collectors.toSet()));
      }
    }
    return pins;
  }

  private JsonNode note() {
    try {
      return JSON.readTree(binding.object().at("metadata.annotations").key(PINS).text());
    } catch (JsonProcessingException damaged) {
      return JSON.missingNode();
    }
  }

  Set<String> pinnedFor(WorkloadId user) {
    return pins().getOrDefault(user, Set.of());
  }

  /** The workloads that it follows under {@code propagateDeps}. */
  List<WorkloadId> parents() {
    return entries().map(this::parent).filter(each -> !each.equals(id())).toList();
  }

  /** Where it is on that workload's account, pins aside. */
  Set<String> clustersFor(WorkloadId user) {
    return parents().contains(user)
        ? names(entries().filter(entry -> parent(entry).equals(user)))
        : ownClusters();
  }

  /** Everywhere that Karmada keeps it. */
  Set<String> clusters() {
    Set<String> all = new TreeSet<>(names(entries()));
    all.addAll(binding.copies());
    return all;
  }

  private Set<String> ownClusters() {
    return binding.clusters().stream().map(Share::cluster).collect(Collectors.toSet());
  }

  /** Why it cannot be counted on there yet. Health is no guide: a claim may wait for its pod. */
  Optional<String> absence(String cluster) {
    if (binding.object().at("status.aggregatedStatus").items().isEmpty()) {
      // Nothing reports on it, so there is nothing to wait for.
      return Optional.empty();
    }
    // The member has one of its own, which Karmada leaves alone and the pods can use.
    boolean theirs =
        binding
            .report(cluster)
            .filter(report -> report.key("appliedMessage").text().contains("already exist"))
            .isPresent();
    return theirs ? Optional.empty() : binding.unapplied(cluster);
  }

  /** The patch that replaces one workload's pins; empty if they are as wanted. */
  Map<String, Object> pin(WorkloadId user, Set<String> clusters) {
    if (clusters.equals(pinnedFor(user))) {
      return Map.of();
    }
    SortedMap<WorkloadId, Set<String>> pins = pins();
    pins.put(user, clusters);
    pins.values().removeIf(Set::isEmpty);
    ObjectNode note = JSON.createObjectNode().put("version", PINS_VERSION);
    ObjectNode workloads = note.putObject("workloads");
    SortedSet<String> all = new TreeSet<>();
    pins.forEach(
        (each, own) -> {
          workloads.set(each.name(), JSON.valueToTree(new TreeSet<>(own)));
          all.addAll(own);
        });
    List<@Nullable Object> entries = new ArrayList<>();
    entries().filter(each -> !parent(each).equals(id())).forEach(each -> entries.add(each.value()));
    if (!all.isEmpty()) {
      entries.add(
          Map.of(
              "namespace", id().namespace(),
              "name", id().name(),
              "clusters", all.stream().map(name -> Map.of("name", name)).toList()));
    }
    Map<String, @Nullable Object> annotations = new HashMap<>();
    annotations.put(PINS, all.isEmpty() ? null : note.toString());
    return Map.of(
        "metadata", Map.of("annotations", annotations),
        "spec", Collections.singletonMap("requiredBy", entries.isEmpty() ? null : entries));
  }

  private Stream<Field> entries() {
    return binding.object().at("spec.requiredBy").items().stream();
  }

  private WorkloadId parent(Field entry) {
    return new WorkloadId(entry.key("namespace").text(id().namespace()), entry.key("name").text());
  }

  private static Set<String> names(Stream<Field> entries) {
    return entries
        .flatMap(entry -> entry.key("clusters").items().stream())
        .map(target -> target.key("name").text())
        .collect(Collectors.toSet());
  }
}
