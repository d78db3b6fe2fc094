package dev.berth.adapters.replay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.adapters.input.BadInputException;
import dev.berth.adapters.input.Problem;
import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.input.SnapshotReader;
import dev.berth.adapters.input.Source;
import dev.berth.adapters.report.Json;
import dev.berth.adapters.trace.Trace;
import dev.berth.adapters.trace.TraceJob;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.rules.RuleBook;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Makes a Job of each row of a trace, and reads it under the fleet's policies as any other. */
final class TraceWorkloads {
  private static final String POLICIES = "policy.karmada.io/v1alpha1";
  private static final List<ResourceType> BEARING_ON_JOBS =
      List.of(
          new ResourceType("cluster.karmada.io/v1alpha1", "Cluster"),
          new ResourceType(POLICIES, "PropagationPolicy"),
          new ResourceType(POLICIES, "ClusterPropagationPolicy"),
          new ResourceType(POLICIES, "OverridePolicy"),
          new ResourceType(POLICIES, "ClusterOverridePolicy"),
          new ResourceType("scheduling.k8s.io/v1", "PriorityClass"),
          new ResourceType("v1", "LimitRange"));

  /** For the jobs that no other policy selects. */
  private static final String WHOLE_ON_ONE_CLUSTER =
      """
      {"apiVersion": "policy.karmada.io/v1alpha1", "kind": "ClusterPropagationPolicy",
       "metadata": {"name": "berth-replayed-jobs"},
       "spec": {
         "priority": -2147483648,
         "resourceSelectors": [{"apiVersion": "batch/v1", "kind": "Job"}],
         "placement": {
           "replicaScheduling": {"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Aggregated"},
           "spreadConstraints": [{"spreadByField": "cluster", "minGroups": 1, "maxGroups": 1}]}}}
      """;

  private static final Pattern OBJECT_NAME =
      Pattern.compile("[a-z0-9]([a-z0-9.-]{0,200}[a-z0-9])?");

  private TraceWorkloads() {}

  /** One for each job, in the same order. */
  static List<Workload> of(Trace trace, Snapshot fleet, Supplier<RuleBook> rules) {
    ArrayNode objects = Json.MAPPER.createArrayNode();
    BEARING_ON_JOBS.forEach(type -> objects.addAll(fleet.objects(type.apiVersion(), type.kind())));
    objects.add(Json.read(WHOLE_ON_ONE_CLUSTER.getBytes(StandardCharsets.UTF_8), JsonNode.class));
    Map<WorkloadId, TraceJob> named = new LinkedHashMap<>();
    for (TraceJob job : trace.jobs()) {
      String stem = OBJECT_NAME.matcher(job.name()).matches() ? job.name() : "job";
      WorkloadId id = new WorkloadId(job.namespace(), stem);
      for (int number = named.size(); named.putIfAbsent(id, job) != null; number++) {
        id = new WorkloadId(job.namespace(), stem + "." + number);
      }
      objects.add(manifest(id.name(), job));
    }
    Map<WorkloadId, Workload> read = new HashMap<>();
    SnapshotReader.read(List.of(Source.of("the trace", objects)), rules)
        .fleet()
        .workloads()
        .stream()
        .filter(each -> each.kind().equals("Job"))
        .forEach(each -> read.put(new WorkloadId(each.namespace(), each.name()), each));
    List<Workload> workloads = new ArrayList<>();
    named.forEach(
        (id, job) -> {
          Workload workload = read.get(id);
          if (workload == null) {
            String why =
                "Karmada propagates no Job with its labels in the namespace " + job.namespace();
            throw new BadInputException(
                List.of(new Problem("the trace", "job " + job.name(), "", why)));
          }
          workloads.add(
              workload.toBuilder()
                  .created(trace.origin().plusMillis(job.submitted()))
                  .priority(Objects.requireNonNullElse(job.priority(), workload.priority()))
                  .build());
        });
    return workloads;
  }

  private static JsonNode manifest(String name, TraceJob job) {
    ObjectNode root =
        Json.MAPPER.createObjectNode().put("apiVersion", "batch/v1").put("kind", "Job");
    ObjectNode metadata =
        root.putObject("metadata").put("name", name).put("namespace", job.namespace());
    metadata.set("labels", Json.MAPPER.valueToTree(job.labels()));
    ObjectNode spec = root.putObject("spec").put("parallelism", job.replicas());
    ObjectNode container =
        spec.withArray("/template/spec/containers").addObject().put("name", "main");
    container.putObject("resources").set("requests", Json.MAPPER.valueToTree(job.requests()));
    return root;
  }
}
