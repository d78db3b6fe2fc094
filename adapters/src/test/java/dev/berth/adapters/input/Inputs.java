package dev.berth.adapters.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.engine.model.Workload;
import dev.berth.engine.rules.RuleBook;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Short ways to write input and read it. Objects are one-line YAML documents. */
final class Inputs {
  static final String APP = "containers: [{name: app, resources: {requests: {cpu: 1}}}]";

  private Inputs() {}

  static Source file(String name, String... documents) {
    return bytes(name, String.join("\n---\n", documents).getBytes(StandardCharsets.UTF_8));
  }

  static Source bytes(String name, byte[] bytes) {
    return Source.of(name, new ByteArrayInputStream(bytes));
  }

  static Snapshot read(String... documents) {
    return read(file("in.yaml", documents));
  }

  static Snapshot read(Source... sources) {
    return SnapshotReader.read(List.of(sources), RuleBook::builtIn);
  }

  static List<String> problems(String... documents) {
    return problems(file("in.yaml", documents));
  }

  static List<String> problems(Source... sources) {
    BadInputException refusal = catchThrowableOfType(BadInputException.class, () -> read(sources));
    return refusal == null
        ? List.of()
        : refusal.problems().stream().map(Problem::toString).toList();
  }

  static Workload only(String... documents) {
    List<Workload> workloads = read(documents).fleet().workloads();
    assertThat(workloads).hasSize(1);
    return workloads.get(0);
  }

  static Workload workload(Snapshot snapshot, String name) {
    return snapshot.fleet().workloads().stream()
        .filter(each -> each.id().name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  static JsonNode bindingOf(Snapshot snapshot, String name) {
    return snapshot.find(ObjectKey.of(workload(snapshot, name).id())).orElseThrow().node();
  }

  /** The metadata starts with the name, and may go on with other fields. */
  static String object(String apiVersion, String kind, String metadata, String rest) {
    return "{apiVersion: "
        + apiVersion
        + ", kind: "
        + kind
        + ", metadata: {name: "
        + metadata
        + "}, "
        + rest
        + "}";
  }

  static String cluster(String metadata, String rest) {
    return object("cluster.karmada.io/v1alpha1", "Cluster", metadata, rest);
  }

  static String cluster(String name) {
    return cluster(
        name,
        "status: {apiEnablements: [{groupVersion: apps/v1, resources: [{kind: Deployment}]}], resourceSummary: {allocatable: {cpu: 100, pods: 100}}}");
  }

  /** The binding of the Deployment shop/web. */
  static String binding(String metadata, String spec, String status) {
    return object(
        "work.karmada.io/v1alpha2",
        "ResourceBinding",
        "web-deployment, namespace: shop, " + metadata,
        "spec: {resource: {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: web}, "
            + spec
            + "}, status: {"
            + status
            + "}");
  }

  static String binding(String spec) {
    return binding("", spec, "");
  }

  static String policy(String name, String selector, String spec) {
    return object(
        "policy.karmada.io/v1alpha1",
        "PropagationPolicy",
        name + ", namespace: shop",
        "spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, "
            + selector
            + "}], "
            + spec
            + "}");
  }

  static String clusterPolicy(String name, String selector, String spec) {
    return object(
        "policy.karmada.io/v1alpha1",
        "ClusterPropagationPolicy",
        name,
        "spec: {resourceSelectors: [{" + selector + "}], " + spec + "}");
  }

  static String deployment(String metadata, int replicas, String podSpec) {
    return object(
        "apps/v1",
        "Deployment",
        metadata + ", namespace: shop",
        "spec: {replicas: " + replicas + ", template: {spec: {" + podSpec + "}}}");
  }

  static String deployment(String metadata) {
    return deployment(metadata, 2, APP);
  }
}
