package dev.berth.api.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.adapters.kube.ApiResource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A new namespace of a real Karmada, which gets only what a user writes: templates and policies.
 */
final class Tenant implements AutoCloseable {
  static final ApiResource PYTORCH_JOBS =
      new ApiResource("kubeflow.org/v1", "PyTorchJob", "pytorchjobs");
  private static final ApiResource POLICIES =
      ApiResource.policy("PropagationPolicy", "propagationpolicies");
  private static final ApiResource WORKS =
      new ApiResource("work.karmada.io/v1alpha1", "Work", "works");

  final String namespace = "team-" + UUID.randomUUID().toString().substring(0, 8);
  private final Plane plane;
  private final List<String> created = new ArrayList<>();

  Tenant(Plane plane) {
    this.plane = plane;
    plane.namespace(namespace);
  }

  /** Gives the object's path, which is the same on a member. */
  String create(ApiResource kind, String name, String fields) {
    plane.create(
        kind.path(namespace),
        "{apiVersion: %s, kind: %s, metadata: {name: %s, annotations: {berth.dev/movable: 'true'}}, %s}"
            .formatted(kind.apiVersion(), kind.kind(), name, fields));
    created.add(kind.path(namespace, name));
    return kind.path(namespace, name);
  }

  /** A policy for the objects of these kinds that have its name. */
  String policy(String name, String fields, ApiResource... kinds) {
    String selectors =
        Stream.of(kinds)
            .map(
                kind ->
                    "{apiVersion: %s, kind: %s, name: %s}"
                        .formatted(kind.apiVersion(), kind.kind(), name))
            .collect(Collectors.joining(", "));
    return create(
        POLICIES, name, "spec: {resourceSelectors: [%s], %s}".formatted(selectors, fields));
  }

  /** Its replicas need one CPU each. */
  String deployment(String name, int replicas, String podFields) {
    return create(
        Plane.DEPLOYMENTS,
        name,
        """
        spec: {replicas: %d, selector: {matchLabels: {app: %s}}, template: {
          metadata: {labels: {app: %s}},
          spec: {containers: [{name: app, image: app, resources: {requests: {cpu: 1}}}], %s}}}
        """
            .formatted(replicas, name, name, podFields));
  }

  /** A master and its workers, of one GPU each. */
  String training(String name, int gpus) {
    String pods =
        "template: {spec: {containers: [{name: pytorch, image: app, resources: {limits: {nvidia.com/gpu: 1}}}]}}";
    return create(
        PYTORCH_JOBS,
        name,
        "spec: {pytorchReplicaSpecs: {Master: {replicas: 1, %s}, Worker: {replicas: %d, %s}}}"
            .formatted(pods, gpus - 1, pods));
  }

  /** Waits for the binding that Karmada makes for a template. */
  Bound binding(String name, ApiResource kind) {
    Bound bound = new Bound(plane, namespace, name + "-" + kind.kind().toLowerCase(Locale.ROOT));
    Plane.await("the binding " + bound.name(), () -> plane.admin.get(bound.path()).ok());
    return bound;
  }

  /** Waits until the members are rid of its objects, as a drain or a taint would take them in. */
  @Override
  public void close() {
    created.forEach(plane::delete);
    Plane.eventually(
        () -> {
          assertThat(plane.get(ApiResource.BINDINGS.path(namespace)).get("items")).isEmpty();
          assertThat(
                  plane
                      .get(WORKS.path(""))
                      .findValuesAsText("resourcebinding.karmada.io/namespace"))
              .doesNotContain(namespace);
        });
  }
}
