package dev.berth.api.overview;

import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.loop.FleetState;
import dev.berth.adapters.report.Choices;
import dev.berth.adapters.store.Row;
import dev.berth.api.service.Caller;
import dev.berth.api.service.JsonBytes;
import dev.berth.engine.model.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The policies, and the workloads that each has claimed. A binding names its policy, so one that
 * the server does not hold is listed too.
 */
public final class PolicyList {
  private static final String GROUP = "policy.karmada.io";
  private static final String POLICY = "PropagationPolicy";
  private static final String CLUSTER_POLICY = "ClusterPropagationPolicy";
  private static final int EXAMPLES = 3;

  private record Claims(WorkloadCounter tally, List<String> examples) {
    Claims() {
      this(new WorkloadCounter(), new ArrayList<>());
    }
  }

  private final Caller caller;
  private final NavigableMap<ObjectKey, Row> objects;
  private final NavigableMap<ObjectKey, Claims> policies = new TreeMap<>();

  public PolicyList(
      FleetState state, NavigableMap<ObjectKey, Row> objects, String search, Caller caller) {
    this.caller = caller;
    this.objects = objects;
    for (String kind : List.of(POLICY, CLUSTER_POLICY)) {
      objects
          .subMap(new ObjectKey(kind, GROUP, "", ""), new ObjectKey(kind, GROUP + '\0', "", ""))
          .keySet()
          .stream()
          .filter(key -> caller.sees(key.namespace()))
          .forEach(key -> policies.put(key, new Claims()));
    }
    for (FleetState.Entry entry : caller.bindings(state)) {
      claimOn(entry.workload()).ifPresent(key -> add(key, entry));
    }
    SearchTerms words = new SearchTerms(search);
    policies.keySet().removeIf(key -> !words.areIn(key.id(), ""));
  }

  private void add(ObjectKey policy, FleetState.Entry entry) {
    Claims claims = policies.computeIfAbsent(policy, first -> new Claims());
    claims.tally.add(entry.latest());
    if (claims.examples.size() < EXAMPLES) {
      claims.examples.add(entry.workload().id().toString());
    }
  }

  static Optional<ObjectKey> claimOn(Workload workload) {
    String name = workload.annotations().get("propagationpolicy.karmada.io/name");
    return name != null
        ? Optional.of(key(workload.namespace(), name))
        : Optional.ofNullable(
                workload.annotations().get("clusterpropagationpolicy.karmada.io/name"))
            .map(clusterWide -> key("", clusterWide));
  }

  /** A policy in no namespace is a cluster policy. */
  private static ObjectKey key(String namespace, String name) {
    return new ObjectKey(namespace.isEmpty() ? CLUSTER_POLICY : POLICY, GROUP, namespace, name);
  }

  /** By namespace and name. */
  public List<ObjectKey> found() {
    return List.copyOf(policies.keySet());
  }

  /** A policy, with the object itself if the server holds it. */
  public record PolicyDocument(
      @Choices({POLICY, CLUSTER_POLICY}) String kind,
      String namespace,
      String name,
      WorkloadCounter.StateCounts states,
      List<String> examples,
      @Nullable JsonBytes<Object> object) {}

  public PolicyDocument document(ObjectKey key) {
    Claims claims = policies.getOrDefault(key, new Claims());
    Row row = caller.sees(key.namespace()) ? objects.get(key) : null;
    return new PolicyDocument(
        key.kind(),
        key.namespace(),
        key.name(),
        claims.tally.states(),
        claims.examples,
        row == null ? null : new JsonBytes<>(row.json()));
  }
}
