package dev.berth.api.overview;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.loop.FleetState;
import dev.berth.adapters.store.Row;
import dev.berth.api.service.Json;
import dev.berth.engine.model.Workload;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The policies, and the workloads that each has claimed. A binding names its policy, so one that
 * the server does not hold is listed too.
 */
public final class PolicyList {
  private static final String GROUP = "policy.karmada.io";
  private static final String POLICY = "PropagationPolicy";
  private static final String CLUSTER_POLICY = "ClusterPropagationPolicy";
  private static final int EXAMPLES = 3;

  private record Claims(Tally tally, List<String> examples) {
    Claims() {
      this(new Tally(), new ArrayList<>());
    }
  }

  private final NavigableMap<ObjectKey, Row> objects;
  private final NavigableMap<ObjectKey, Claims> policies = new TreeMap<>();

  public PolicyList(FleetState state, NavigableMap<ObjectKey, Row> objects, String search) {
    this.objects = objects;
    for (String kind : List.of(POLICY, CLUSTER_POLICY)) {
      objects
          .subMap(new ObjectKey(kind, GROUP, "", ""), new ObjectKey(kind, GROUP + '\0', "", ""))
          .keySet()
          .forEach(key -> policies.put(key, new Claims()));
    }
    for (FleetState.Entry entry : state.bindings().values()) {
      claimOn(entry.workload()).ifPresent(key -> add(key, entry));
    }
    Words words = new Words(search);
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
  public static ObjectKey key(String namespace, String name) {
    return new ObjectKey(namespace.isEmpty() ? CLUSTER_POLICY : POLICY, GROUP, namespace, name);
  }

  /** By namespace and name. */
  public List<ObjectKey> found() {
    return List.copyOf(policies.keySet());
  }

  public void write(ObjectKey key, JsonGenerator out) throws IOException {
    Claims claims = policies.getOrDefault(key, new Claims());
    out.writeStartObject();
    out.writeStringField("kind", key.kind());
    out.writeStringField("namespace", key.namespace());
    out.writeStringField("name", key.name());
    claims.tally.writeStates(out);
    Json.strings("examples", claims.examples, out);
    Row row = objects.get(key);
    if (row != null) {
      out.writeFieldName("object");
      Json.raw(row.json(), out);
    }
    out.writeEndObject();
  }
}
