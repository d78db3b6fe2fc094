package dev.berth.api.live;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.adapters.kube.ApiResource;
import dev.berth.engine.model.WorkloadId;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A binding on the control plane. Its replicas need one CPU each. */
record Bound(Plane plane, String namespace, String name) {
  static final String APPLIED = "policy.karmada.io/applied-placement";
  static final String EVEN =
      "replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}";
  static final String BY_ROOM =
      "replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {dynamicWeight: AvailableReplicas}}";
  static final String COPIED = "replicaScheduling: {replicaSchedulingType: Duplicated}";

  static String on(String clusters) {
    return "clusterAffinity: {clusterNames: [" + clusters + "]}, ";
  }

  /** Creates it for the scheduler berth. Each change is merged into it first. */
  Bound create(int replicas, String placement, String... changes) {
    ApiResource kind = namespace.isEmpty() ? ApiResource.CLUSTER_BINDINGS : ApiResource.BINDINGS;
    JsonNode object =
        Plane.node(
            """
            apiVersion: work.karmada.io/v1alpha2
            kind: %s
            metadata: {name: %s, labels: {propagationpolicy.karmada.io/permanent-id: policy}}
            spec:
              resource: {apiVersion: apps/v1, kind: Deployment, namespace: "%s", name: %s, uid: uid-%s}
              schedulerName: berth
              replicas: %d
              replicaRequirements: {resourceRequest: {cpu: "1"}}
              placement: {%s}
            """
                .formatted(kind.kind(), name, namespace, name, name, replicas, placement));
    Stream.of(changes).forEach(change -> merge((ObjectNode) object, Plane.node(change)));
    plane.create(kind.path(namespace), object.toString());
    return this;
  }

  /** Creates it as a scheduler has left it, long ago. */
  Bound settled(int replicas, String placement, String clusters, String... changes) {
    ObjectNode applied = Plane.JSON.createObjectNode();
    applied
        .withObject("/metadata/annotations")
        .put(APPLIED, Plane.node("{" + placement + "}").toString());
    create(
        replicas,
        placement,
        Stream.concat(
                Stream.of(applied.toString(), "spec: {clusters: " + clusters + "}"),
                Stream.of(changes))
            .toArray(String[]::new));
    return status(
        """
        schedulerObservedGeneration: 1, lastScheduledTime: "2020-01-01T00:00:00Z",
        conditions: [{type: Scheduled, status: "True", reason: Success, message: done, lastTransitionTime: "2020-01-01T00:00:00Z"}]
        """);
  }

  private static void merge(ObjectNode into, JsonNode change) {
    for (Map.Entry<String, JsonNode> field : change.properties()) {
      if (field.getValue().isNull()) {
        into.remove(field.getKey());
      } else if (field.getValue().isObject()
          && into.get(field.getKey()) instanceof ObjectNode inner) {
        merge(inner, field.getValue());
      } else {
        into.set(field.getKey(), field.getValue());
      }
    }
  }

  String path() {
    return ApiResource.pathOf(new WorkloadId(namespace, name));
  }

  String route() {
    return "/v1/bindings/" + (namespace.isEmpty() ? "-" : namespace) + "/" + name;
  }

  JsonNode get() {
    return plane.get(path());
  }

  Bound spec(String fields) {
    plane.patch(path(), "spec: {" + fields + "}");
    return this;
  }

  Bound status(String fields) {
    plane.patch(path() + "/status", "{status: {" + fields + "}}");
    return this;
  }

  /** Waits until it is scheduled at its present generation, and gives it. */
  JsonNode scheduled() {
    return await(Bound::isScheduled);
  }

  JsonNode failed(String reason) {
    JsonNode binding = await(each -> condition(each).path("reason").asText().equals(reason));
    assertThat(condition(binding).get("status").asText()).isEqualTo("False");
    return binding;
  }

  JsonNode await(Predicate<JsonNode> test) {
    AtomicReference<JsonNode> last = new AtomicReference<>();
    Plane.eventually(
        () ->
            assertThat(test.test(last.updateAndGet(old -> get())))
                .as(() -> name + ": " + last.get().get("spec") + last.get().get("status"))
                .isTrue());
    return last.get();
  }

  static boolean isScheduled(JsonNode binding) {
    return condition(binding).path("status").asText().equals("True")
        && binding.at("/status/schedulerObservedGeneration").asLong()
            == binding.at("/metadata/generation").asLong();
  }

  static JsonNode condition(JsonNode binding) {
    return binding
        .at("/status/conditions")
        .valueStream()
        .filter(each -> each.get("type").asText().equals("Scheduled"))
        .findFirst()
        .orElse(Plane.JSON.missingNode());
  }

  /** Such as {@code a:4 b:2}, in stored order. */
  static String clusters(JsonNode binding) {
    return shares(binding.at("/spec/clusters"));
  }

  static String shares(JsonNode list) {
    return list.valueStream()
        .map(
            each ->
                each.get("name").asText()
                    + (each.has("replicas") ? ":" + each.get("replicas") : ""))
        .collect(Collectors.joining(" "));
  }

  static JsonNode applied(JsonNode binding) {
    JsonNode note = binding.at("/metadata/annotations").path(APPLIED);
    return note.isMissingNode() ? note : Plane.node(note.asText());
  }
}
