package dev.berth.adapters.input;

import static dev.berth.adapters.input.Inputs.cluster;
import static dev.berth.adapters.input.Inputs.deployment;
import static dev.berth.adapters.input.Inputs.file;
import static dev.berth.adapters.input.Inputs.object;
import static dev.berth.adapters.input.Inputs.policy;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.berth.adapters.binding.BindingsWriter;
import dev.berth.engine.Planner;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Workload;
import dev.berth.engine.rules.RuleBook;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a control plane stores stands, and only a user's own files change it. */
class StoredBindingTest {
  private static final String SERVED = ", resourceVersion: '9'";
  private static final String LIVE = "a, annotations: {" + ClusterReader.LIVE + ": 'true'}";
  private static final String WEB =
      Inputs.binding(
          "annotations: {propagationpolicy.karmada.io/name: first}" + SERVED,
          "replicas: 4, clusters: [{name: a, replicas: 4}], " + to("a"),
          "");
  private static final String FIRST = policy("first" + SERVED, "name: web", to("a"));
  private static final String TAKES_OVER = "priority: 3, preemption: Always, " + to("b");
  private static final String FLINK = "flink.apache.org/v1beta1";
  private static final String STREAM =
      object(
          FLINK,
          "FlinkDeployment",
          "it, namespace: shop" + SERVED,
          "spec: {jobManager: {resource: {cpu: 1, memory: 1024m}}, taskManager: {replicas: 3, resource: {cpu: 5, memory: 5120m}}}");
  private static final String ONE_CLUSTER =
      "placement: {spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]}";

  private static String to(String cluster) {
    return "placement: {clusterAffinity: {clusterNames: [" + cluster + "]}}";
  }

  private static Source plane(String... documents) {
    return file(Source.CONTROL_PLANE, documents);
  }

  private static String bound(String apiVersion, String kind, String spec) {
    return object(
        "work.karmada.io/v1alpha2",
        "ResourceBinding",
        "it, namespace: shop" + SERVED,
        "spec: {resource: {apiVersion: %s, kind: %s, namespace: shop, name: it}, %s}"
            .formatted(apiVersion, kind, spec));
  }

  private static String allowed(Snapshot snapshot) {
    return Inputs.bindingOf(snapshot, "web-deployment")
        .at("/spec/placement/clusterAffinity/clusterNames/0")
        .asText();
  }

  @ParameterizedTest
  @ValueSource(strings = {Source.CONTROL_PLANE, "snapshot.yaml"})
  void noStoredPolicyOrTemplateChangesABinding(String source) {
    String rival = policy("second" + SERVED, "name: web", TAKES_OVER);
    String lazy = policy("first" + SERVED, "name: web", "activationPreference: Lazy, " + to("b"));
    String edited = policy("first" + SERVED, "name: web", to("b"));
    for (List<String> policies : List.of(List.of(FIRST, rival), List.of(lazy), List.of(edited))) {
      for (String template : List.of(deployment("web" + SERVED), deployment("other" + SERVED))) {
        Stream<String> objects = Stream.of(cluster(LIVE, ""), WEB, template);
        Snapshot snapshot =
            Inputs.read(
                file(source, Stream.concat(objects, policies.stream()).toArray(String[]::new)));

        assertThat(allowed(snapshot)).isEqualTo("a");
        assertThat(snapshot.fleet().workloads()).extracting(Workload::replicas).containsExactly(4);
      }
    }
  }

  @Test
  void aUsersPolicyChangesThePlacementAndNotTheReplicas() {
    Snapshot snapshot =
        Inputs.read(
            plane(WEB, FIRST, deployment("web" + SERVED)),
            file("mine.yaml", policy("second", "name: web", TAKES_OVER)));

    assertThat(allowed(snapshot)).isEqualTo("b");
    assertThat(snapshot.fleet().workloads().get(0).replicas()).isEqualTo(4);
  }

  @Test
  void aUsersManifestChangesTheReplicasAndNotTheOwner() {
    Snapshot snapshot =
        Inputs.read(
            plane(WEB, FIRST, policy("second", "name: web", TAKES_OVER), deployment("web")),
            file("mine.yaml", deployment("web" + SERVED, 7, Inputs.APP)));

    assertThat(allowed(snapshot)).isEqualTo("a");
    assertThat(snapshot.fleet().workloads().get(0).replicas()).isEqualTo(7);
  }

  @Test
  void replicasThatKarmadaMisreadTakeTheTemplatesRoom() throws IOException {
    String binding =
        bound(
            FLINK,
            "FlinkDeployment",
            "replicas: 4, replicaRequirements: {resourceRequest: {cpu: 5, memory: 5120m}}, "
                + ONE_CLUSTER);

    assertThat(inEveryMode(STREAM, binding).requests())
        .isEqualTo(Resources.parse("cpu=4, memory=4Gi, pods=1"));
    JsonNode spec = written(STREAM, binding);
    assertThat(spec.get("clusters").toString()).isEqualTo("[{\"name\":\"a\",\"replicas\":4}]");
    assertThat(spec.at("/replicaRequirements/resourceRequest/memory").asText()).isEqualTo("5120m");
  }

  @Test
  void aBindingWithNoNeedsTakesItsTemplatesAndGainsNone() throws IOException {
    String binding = bound(FLINK, "FlinkDeployment", ONE_CLUSTER);

    assertThat(inEveryMode(STREAM, binding).requests())
        .isEqualTo(Resources.parse("cpu=16, memory=16Gi, pods=4"));
    JsonNode spec = written(STREAM, binding);
    assertThat(spec.get("clusters").toString()).isEqualTo("[{\"name\":\"a\"}]");
    assertThat(spec.has("components")).isFalse();
  }

  @Test
  void storedComponentsAreWrittenBackAsKarmadaCountedThem() throws IOException {
    String binding =
        bound(
            FLINK,
            "FlinkDeployment",
            "components: [{name: jobmanager, replicas: 1}, {name: taskmanager, replicas: 1}], "
                + ONE_CLUSTER);

    assertThat(inEveryMode(STREAM, binding).requests())
        .isEqualTo(Resources.parse("cpu=16, memory=16Gi, pods=4"));
    assertThat(written(STREAM, binding).at("/clusters/0/components/1/replicas").asInt()).isOne();
  }

  @Test
  void aManifestKeepsABindingThatKarmadaCountsInReplicas() {
    String binding =
        bound(
            FLINK,
            "FlinkDeployment",
            "replicas: 4, replicaRequirements: {resourceRequest: {cpu: 5}}, clusters: [{name: a, replicas: 4}], placement: {}");
    Workload same = Inputs.only(STREAM, binding);
    Workload grown = Inputs.only(STREAM.replace("replicas: 3", "replicas: 5"), binding);

    assertThat(same.replicas()).isEqualTo(4);
    assertThat(same.runningNeeds()).isNull();
    assertThat(grown.replicas()).isEqualTo(6);
  }

  /** The workload of a plan, which must be that of a scheduler that keeps only a reading. */
  private static Workload inEveryMode(String template, String binding) {
    Workload planned = Inputs.read(plane(template, binding)).fleet().workloads().get(0);
    KubeObject described =
        TemplateReading.of(parsed(template), RuleBook.builtIn())
            .describe(parsed(binding), reference -> TemplateSummary.BLANK);
    Workload served =
        KubeObjects.read(List.of(described), new TreeSet<>(), RuleBook::builtIn)
            .bindings()
            .get(0)
            .workload();
    assertThat(served.needs()).isEqualTo(planned.needs());
    return planned;
  }

  private static KubeObject parsed(String document) {
    return KubeObjects.parse(List.of(plane(document)), List.of()).objects().get(0);
  }

  private static JsonNode written(String template, String binding) throws IOException {
    Snapshot snapshot = Inputs.read(plane(cluster("a", ""), template, binding));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    BindingsWriter.write(snapshot, Planner.plan(snapshot.fleet()), out);
    return new ObjectMapper().readTree(out.toByteArray()).at("/items/0/spec");
  }
}
