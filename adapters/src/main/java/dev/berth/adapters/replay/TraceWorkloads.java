package dev.berth.adapters.replay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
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
  private static final Map<String, Object> WHOLE_ON_ONE_CLUSTER =
      Map.of(
          "apiVersion",
          POLICIES,
          "kind",
          "ClusterPropagationPolicy",
          "metadata",
          Map.of("name", "berth-replayed-jobs"),
          "spec",
          Map.of(
              "priority",
              Integer.MIN_VALUE,
              "resourceSelectors",
              List.of(Map.of("apiVersion", "batch/v1", "kind", "Job")),
              "placement",
              Map.of(
                  "replicaScheduling",
                      Map.of(
                          "replicaSchedulingType",
                          "Divided",
                          "replicaDivisionPreference",
                          "Aggregated"),
                  "spreadConstraints",
                      List.of(
                          Map.of("spreadByField", "cluster", "minGroups", 1, "maxGroups", 1)))));

  private static final Pattern OBJECT_NAME =
      Pattern.compile("[a-z0-9]([a-z0-9.-]{0,200}[a-z0-9])?");

  private TraceWorkloads() {}

  /** One for each job, in the same order. */
  static List<Workload> of(Trace trace, Snapshot fleet, Supplier<RuleBook> rules) {
    ArrayNode objects = Json.MAPPER.createArrayNode();
    BEARING_ON_JOBS.forEach(type -> objects.addAll(fleet.objects(type.apiVersion(), type.kind())));
    objects.add(Json.MAPPER.<JsonNode>valueToTree(WHOLE_ON_ONE_CLUSTER));
    Map<WorkloadId, TraceJob> named = new LinkedHashMap<>();
    for (TraceJob job : trace.jobs()) {
      String stem = OBJECT_NAME.matcher(job.name()).matches() ? job.name() : "job";
      WorkloadId id = new WorkloadId(job.namespace(), stem);
      for (int number = named.size(); named.putIfAbsent(id, job) != null; number++) {
        id = new WorkloadId(job.namespace(), stem + "." + number);
      }
      objects.add(Json.MAPPER.<JsonNode>valueToTree(manifest(id.name(), job)));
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
            throw new BadInputException(
                List.of(
                    new Problem(
                        "the trace",
                        "job " + job.name(),
                        "",
                        "Karmada propagates no Job with its labels in the namespace "
                            + job.namespace())));
          }
          workloads.add(
              workload.toBuilder()
                  .created(trace.origin().plusMillis(job.submitted()))
                  .priority(Objects.requireNonNullElse(job.priority(), workload.priority()))
                  .build());
        });
    return workloads;
  }

  private static Map<String, Object> manifest(String name, TraceJob job) {
    Map<String, Object> container =
        Map.of("name", "main", "resources", Map.of("requests", job.requests()));
    return Map.of(
        "apiVersion",
        "batch/v1",
        "kind",
        "Job",
        "metadata",
        Map.of("name", name, "namespace", job.namespace(), "labels", job.labels()),
        "spec",
        Map.of(
            "parallelism",
            job.replicas(),
            "template",
            Map.of("spec", Map.of("containers", List.of(container)))));
  }
}
