package dev.berth.adapters.apply;

import dev.berth.adapters.binding.BindingFields;
import dev.berth.adapters.binding.MergePatch;
import dev.berth.adapters.report.Json;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.needs.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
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

  WorkloadId id() {
    return binding.object().key().id();
  }

  boolean isClaim() {
    return binding.object().at("spec.resource.kind").text().equals("PersistentVolumeClaim");
  }

  /** The pinned clusters, by the workload that needs them. */
  SortedMap<WorkloadId, Set<String>> pins() {
    SortedMap<WorkloadId, Set<String>> pins = new TreeMap<>();
    for (Field each :
        BindingFields.note(binding.object(), PINS, PINS_VERSION).key("workloads").entries()) {
      pins.put(new WorkloadId(id().namespace(), each.name()), new TreeSet<>(each.texts()));
    }
    return pins;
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
        : LayoutDifference.names(binding.clusters());
  }

  /** Everywhere that Karmada keeps it. */
  Set<String> clusters() {
    Set<String> all = new TreeSet<>(names(entries()));
    all.addAll(binding.copies());
    return all;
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
  MergePatch pin(WorkloadId user, Set<String> clusters) {
    if (clusters.equals(pinnedFor(user))) {
      return MergePatch.EMPTY;
    }
    Map<String, Set<String>> pins = new TreeMap<>();
    pins().forEach((each, own) -> pins.put(each.name(), own));
    pins.put(user.name(), new TreeSet<>(clusters));
    pins.values().removeIf(Set::isEmpty);
    List<@Nullable Object> entries = new ArrayList<>();
    entries().filter(each -> !parent(each).equals(id())).forEach(each -> entries.add(each.value()));
    String note = null;
    if (!pins.isEmpty()) {
      Stream<String> all = pins.values().stream().flatMap(Set::stream).distinct().sorted();
      entries.add(
          Map.of(
              "namespace", id().namespace(),
              "name", id().name(),
              "clusters", all.map(name -> Map.of("name", name)).toList()));
      note = Json.text(Map.of("version", PINS_VERSION, "workloads", pins));
    }
    return MergePatch.EMPTY.withSpecList("requiredBy", entries).withAnnotation(PINS, note);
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
