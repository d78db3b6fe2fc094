package dev.berth.engine.verdict;

import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A set of workloads, for rules to name. Each condition narrows it. */
public final class Workloads {
  private final @Nullable Set<String> namespaces;
  private final Map<String, Set<String>> labels;
  private final @Nullable Set<WorkloadId> ids;

  private Workloads(
      @Nullable Set<String> namespaces,
      Map<String, Set<String>> labels,
      @Nullable Set<WorkloadId> ids) {
    this.namespaces = namespaces;
    this.labels = labels;
    this.ids = ids;
  }

  public static Workloads all() {
    return new Workloads(null, Map.of(), null);
  }

  public static Workloads inNamespace(String namespace) {
    return inNamespace(Collections.singleton(namespace));
  }

  /** Those in any of the namespaces. */
  public static Workloads inNamespace(Collection<String> namespaces) {
    return new Workloads(new HashSet<>(namespaces), Map.of(), null);
  }

  public static Workloads labelled(String key, Collection<String> values) {
    return all().withLabel(key, values);
  }

  public static Workloads labelled(String key, String value) {
    return all().withLabel(key, value);
  }

  /** Exactly these, such as the result of a {@code collect}. */
  public static Workloads of(Collection<? extends Workload> workloads) {
    return new Workloads(
        null, Map.of(), workloads.stream().map(Workload::id).collect(Collectors.toSet()));
  }

  public Workloads withLabel(String key, String value) {
    return withLabel(key, Collections.singleton(value));
  }

  /** Those whose label has any of the values. */
  public Workloads withLabel(String key, Collection<String> values) {
    Map<String, Set<String>> narrowed = new TreeMap<>(labels);
    narrowed.put(key, new HashSet<>(values));
    return new Workloads(namespaces, narrowed, ids);
  }

  /** The namespace that all of them are in, if the set names one. */
  public Optional<String> namespace() {
    return namespaces != null && namespaces.size() == 1
        ? Optional.ofNullable(namespaces.iterator().next())
        : Optional.empty();
  }

  /** The only workloads that it can hold, if the set was made from a list. */
  public Optional<Set<WorkloadId>> listed() {
    return Optional.ofNullable(ids);
  }

  public boolean contains(Workload workload) {
    return (namespaces == null || namespaces.contains(workload.namespace()))
        && (ids == null || ids.contains(workload.id()))
        && (labels.isEmpty() || hasLabels(workload));
  }

  private boolean hasLabels(Workload workload) {
    for (Map.Entry<String, Set<String>> wanted : labels.entrySet()) {
      String value = workload.labels().get(wanted.getKey());
      if (value == null || !wanted.getValue().contains(value)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Workloads that
        && Objects.equals(namespaces, that.namespaces)
        && labels.equals(that.labels)
        && Objects.equals(ids, that.ids);
  }

  @Override
  public int hashCode() {
    return Objects.hash(namespaces, labels, ids == null ? 0 : ids.size());
  }
}
