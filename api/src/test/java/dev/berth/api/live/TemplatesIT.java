package dev.berth.api.live;

import static dev.berth.api.live.Bound.clusters;
import static dev.berth.api.live.Bound.condition;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.api.Cli;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What only a template says counts alike in a plan and in the scheduler. */
class TemplatesIT {
  private static final String DEFINITIONS =
      "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
  private static final String TRAINING = "/apis/kubeflow.org/v1/namespaces/read/tfjobs";
  private static final String DEPLOYMENTS = Plane.DEPLOYMENTS.path("read");
  private static final String MAPS = "/api/v1/namespaces/read/configmaps";
  private static final String RESIDENCY = "--library=data-residency";

  private Plane plane;

  @BeforeEach
  void twoClusters() {
    plane = Plane.empty();
    plane.namespace("read");
    plane.twoJurisdictions("kubeflow.org/v1", "tfjobs", "TFJob");
  }

  @AfterEach
  void tidy() {
    List.of(TRAINING, DEPLOYMENTS, MAPS).forEach(plane::delete);
  }

  @Test
  void aBindingWithNoNeedsTakesItsTemplatesRoom() throws IOException {
    plane.create(
        DEFINITIONS,
        """
        metadata: {name: tfjobs.kubeflow.org}
        spec:
          group: kubeflow.org
          scope: Namespaced
          names: {plural: tfjobs, kind: TFJob}
          versions:
            - name: v1
              served: true
              storage: true
              schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
        """);
    Plane.await("the kind", () -> plane.admin.get(TRAINING).ok());
    plane.patch(
        Plane.clusterPath("b") + "/status",
        "status: {resourceSummary: {allocatable: {nvidia.com/gpu: '8'}}}");
    Bound first = training("first");

    assertThat(planned("first")).isEqualTo("b");
    try (Replica berth = new Replica(plane, "--write", "--leader-elect=false")) {
      JsonNode placed = first.scheduled();
      assertThat(placed.at("/spec/clusters")).isEqualTo(Plane.node("[{name: b}]"));
      assertThat(placed.toString()).doesNotContain("template-needs", "components");

      Bound second = training("second");
      assertThat(condition(second.failed("SchedulerError")).toString()).contains("nvidia.com/gpu");
      plane.patch(TRAINING + "/second", "spec: {tfReplicaSpecs: {Worker: {replicas: 1}}}");
      assertThat(clusters(second.scheduled())).isEqualTo("b");
      assertThat(berth.log()).doesNotContain("no binding of");
    }
  }

  @Test
  void aDependencyWithNoBindingYetBindsTheFirstPlacement() throws IOException {
    plane.create(MAPS, "metadata: {name: rates, labels: {berth.dev/data-residency: b}}");
    Bound billing = depending("billing", "configMapRef: {name: rates}");
    Bound login = depending("login", "secretRef: {name: key}");

    assertThat(planned("billing")).isEqualTo("b:2");
    try (Replica berth = new Replica(plane, "--write", "--leader-elect=false", RESIDENCY)) {
      assertThat(clusters(billing.scheduled())).isEqualTo("b:2");
      assertThat(condition(login.failed("SchedulerError")).get("message").asText())
          .contains("Secret key", "--ignore-templates");
      assertThat(berth.log()).contains("Secret");
    }
  }

  private String planned(String name) {
    Cli plan = Cli.run("plan", "--kubeconfig", plane.berthConfig, RESIDENCY, "-o", "json");
    return plan.json()
        .get("placements")
        .valueStream()
        .filter(each -> each.get("name").asText().equals(name))
        .map(each -> Bound.shares(each.get("clusters")).replace(":0", ""))
        .findFirst()
        .orElseThrow();
  }

  private Bound training(String name) {
    JsonNode job =
        plane.create(
            TRAINING,
            """
            apiVersion: kubeflow.org/v1
            kind: TFJob
            metadata: {name: %s}
            spec:
              tfReplicaSpecs:
                Worker:
                  replicas: 3
                  template: {spec: {containers: [{name: tensorflow, resources: {limits: {nvidia.com/gpu: 2}}}]}}
            """
                .formatted(name));
    return new Bound(plane, "read", name)
        .create(
            0,
            "spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]",
            "spec: {replicas: null, replicaRequirements: null, resource: {apiVersion: kubeflow.org/v1, kind: TFJob, resourceVersion: %s}}"
                .formatted(job.at("/metadata/resourceVersion")));
  }

  private Bound depending(String name, String source) {
    plane.create(
        DEPLOYMENTS,
        """
        metadata: {name: %s}
        spec:
          selector: {matchLabels: {app: it}}
          template:
            metadata: {labels: {app: it}}
            spec: {containers: [{name: it, image: it, envFrom: [{%s}]}]}
        """
            .formatted(name, source));
    return new Bound(plane, "read", name).create(2, Bound.EVEN, "spec: {propagateDeps: true}");
  }
}
