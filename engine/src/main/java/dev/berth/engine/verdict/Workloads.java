package dev.berth.engine.verdict;

import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A set of workloads, for rules to name. Each condition narrows it. */
public final class Workloads {
  private final @Nullable String namespace;
  private final Map<String, String> labels;
  private final @Nullable Set<WorkloadId> ids;

  private Workloads(
      @Nullable String namespace, Map<String, String> labels, @Nullable Set<WorkloadId> ids) {
    this.namespace = namespace;
    this.labels = labels;
    this.ids = ids;
  }

  public static Workloads all() {
    return new Workloads(null, Map.of(), null);
  }

  public static Workloads inNamespace(String namespace) {
    return new Workloads(namespace, Map.of(), null);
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
    Map<String, String> narrowed = new TreeMap<>(labels);
    narrowed.put(key, value);
    return new Workloads(namespace, narrowed, ids);
  }

  /** The namespace that all of them are in, if the set names one. */
  public Optional<String> namespace() {
    return Optional.ofNullable(namespace);
  }

  /** The only workloads that it can hold, if the set was made from a list. */
  public Optional<Set<WorkloadId>> listed() {
    return Optional.ofNullable(ids);
  }

  public boolean contains(Workload workload) {
    return (namespace == null || namespace.equals(workload.namespace()))
        && (ids == null || ids.contains(workload.id()))
        && (labels.isEmpty() || workload.labels().entrySet().containsAll(labels.entrySet()));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Workloads that
        && Objects.equals(namespace, that.namespace)
        && labels.equals(that.labels)
        && Objects.equals(ids, that.ids);
  }

  @Override
  public int hashCode() {
    return Objects.hash(namespace, labels, ids == null ? 0 : ids.size());
  }
}
