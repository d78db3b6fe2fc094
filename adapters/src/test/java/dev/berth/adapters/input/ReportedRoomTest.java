package dev.berth.adapters.input;

import static dev.berth.adapters.input.Inputs.binding;
import static dev.berth.adapters.input.Inputs.object;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.Planner;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.rules.RuleBook;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plans on clusters whose status says less, or more, than their nodes have. */
class ReportedRoomTest {
  private static final RuleBook RULES = RuleBook.builtIn();
  private static final String COPY = "{replicaSchedulingType: Duplicated}";
  private static final String BY_ROOM =
      "{replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {dynamicWeight: AvailableReplicas}}";
  private static final String MODELS =
      "resourceModels: [{grade: 0, ranges: [{name: cpu, min: 0}, {name: memory, min: 0}]},"
          + " {grade: 1, ranges: [{name: cpu, min: 3}, {name: memory, min: 24Gi}]},"
          + " {grade: 2, ranges: [{name: cpu, min: 12}, {name: memory, min: 96Gi}]}]";
  private static final String REPELS =
      "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, %s}]}}, containers: [{name: a}]";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # counted in grade 0 | in grade 1 | divided by room | replicas | cpu | placed
      4 | 0 | true  | 30 | 1   | true
      4 | 0 | false | 40 | 1   | true
      4 | 0 | false | 41 | 1   | false
      0 | 0 | true  | 12 | 2   | true
      0 | 1 | true  | 12 | 2   | true
      0 | 4 | true  | 1  | 10  | true
      0 | 4 | true  | 4  | 10  | false
      0 | 4 | true  | 1  | 11  | false
      0 | 4 | false | 2  | 14  | true
      0 | 4 | false | 1  | 32  | false
      """)
  void modelsAreFloorsAndMayMissNodes(
      int low, int middle, boolean byRoom, int replicas, int cpu, boolean placed) {
    String layout =
        plan(modelled("oslo", 40, low, middle), web(replicas, cpu, byRoom ? BY_ROOM : COPY));

    assertThat(layout).isEqualTo(placed ? "oslo:" + replicas : "");
  }

  @Test
  void karmadasDivisionByMinimumsStandsWhereItIsValid() {
    String[] input = {modelled("oslo", 44, 0, 4), modelled("riga", 20, 0, 4), web(8, 1, BY_ROOM)};

    assertThat(plan(input)).isEqualTo("oslo:4 riga:4").isEqualTo(plan(SolverChoice.KARMADA, input));
    assertThat(plan(SolverChoice.KARMADA, modelled("oslo", 40, 4, 0), web(1, 1, BY_ROOM)))
        .isEmpty();
  }

  @Test
  void withModellingOffAClusterTakesWhatKarmadaWouldGiveIt() {
    String silent = cluster("oslo, annotations: {berth.dev/live: 'true'}", "", "");

    assertThat(plan(silent, web(3, 1, COPY))).isEqualTo("oslo:3");
    assertThat(plan(silent, web(3, 1, BY_ROOM))).isEmpty();
    assertThat(plan(silent, sized("riga", 3, ""), web(3, 1, BY_ROOM))).isEqualTo("riga:3");
  }

  @Test
  void nodesThatAreNotReadyGiveNoRoom() {
    String half = sized("oslo", 24, "nodeSummary: {totalNum: 6, readyNum: 3}");

    assertThat(plan(half, web(12, 1, COPY))).isEqualTo("oslo:12");
    assertThat(plan(half, web(13, 1, COPY))).isEmpty();
    assertThat(plan(sized("oslo", 24, "nodeSummary: {totalNum: 6}"), web(1, 0, COPY))).isEmpty();
    assertThat(plan(half, sized("riga", 24, ""), web(12, 1, BY_ROOM))).isEqualTo("oslo:6 riga:6");
    assertThat(plan(half, sized("riga", 24, ""), web(30, 1, BY_ROOM))).isEqualTo("oslo:10 riga:20");
    assertThat(plan(sized("oslo", 8, ""), node("n", 8, "Unknown"), web(1, 1, COPY))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      cpu: 250, pods: 1                   | oslo:4
      cpu: 750, pods: 3                   | oslo:4
      cpu: 20, example.com/fpga: 2, pods: 2 | oslo:4
      cpu: 250, pods: 250                 | ''
      cpu: 20, example.com/fpga: 1, pods: 20 | ''
      """)
  void onlyPodsThatCanStartTakeRoom(String allocating, String layout) {
    String oslo =
        cluster(
            "oslo",
            "",
            "resourceSummary: {allocatable: {cpu: 20, pods: 500}, allocated: {cpu: 2}, allocating: {"
                + allocating
                + "}}");

    assertThat(plan(oslo, web(4, 1, COPY))).isEqualTo(layout);
    assertThat(plan(oslo, web(4, 1, BY_ROOM))).isEqualTo(layout);
  }

  @Test
  void nodesWithoutPodsCarryTheReportedUse() {
    String summary =
        "resourceSummary: {allocatable: {cpu: 24, memory: 200Gi, pods: 60}, allocated: {cpu: 12, pods: 3}%s}";
    String even = cluster("oslo", "", summary.formatted(""));
    String lopsided =
        cluster(
            "oslo",
            MODELS,
            summary.formatted(
                ", allocatableModelings: [{grade: 0, count: 1}, {grade: 2, count: 1}]"));
    String nodes = node("a", 12, "True") + "\n---\n" + node("b", 12, "True");

    assertThat(plan(even, nodes, web(2, 6, BY_ROOM))).isEqualTo("oslo:2");
    assertThat(plan(even, nodes, web(1, 7, BY_ROOM))).isEmpty();
    assertThat(plan(lopsided, nodes, web(1, 12, BY_ROOM))).isEqualTo("oslo:1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      containers: [{name: a, ports: [{containerPort: 80, hostPort: 80}]}]    | true
      hostNetwork: true, containers: [{name: a, ports: [{containerPort: 80}]}] | true
      containers: [{name: a, ports: [{containerPort: 80}]}]                  | false
      labelSelector: {matchExpressions: [{key: app, operator: Exists}]}      | true
      labelSelector: {matchLabels: {app: web}}, namespaceSelector: {}        | true
      labelSelector: {matchLabels: {app: web}}, namespaces: [other]          | false
      labelSelector: {matchLabels: {app: db}}                                | false
      """)
  void podsThatCannotShareANodeNeedOneEach(String pod, boolean exclusive) {
    String spec = pod.startsWith("labelSelector") ? REPELS.formatted(pod) : pod;
    String three = sized("oslo", 24, "nodeSummary: {totalNum: 3, readyNum: 3}");

    assertThat(plan(three, manifest(3, spec, COPY))).isEqualTo("oslo:3");
    assertThat(plan(three, manifest(4, spec, COPY))).isEqualTo(exclusive ? "" : "oslo:4");
    assertThat(plan(three, manifest(4, spec, BY_ROOM))).isEqualTo(exclusive ? "" : "oslo:4");
  }

  @Test
  void eachOfThoseNodesMustHaveRoom() {
    String pod =
        "containers: [{name: a, ports: [{hostPort: 53}], resources: {requests: {cpu: 2}}}]";
    String oslo =
        String.join(
            "\n---\n",
            sized("oslo", 41, ""),
            node("a", 20, "True"),
            node("b", 20, "True"),
            node("c", 1, "True"));

    assertThat(plan(oslo, manifest(2, pod, BY_ROOM))).isEqualTo("oslo:2");
    assertThat(plan(oslo, manifest(3, pod, BY_ROOM))).isEmpty();
  }

  @Test
  void aBindingKeepsThatFactAndARunningCopyStaysWhenItOutgrowsTheNodes() {
    String running =
        binding(
            "annotations: {berth.dev/template-facts: '{\"version\":1,\"exclusiveParts\":[\"\"]}', policy.karmada.io/applied-placement: '{\"replicaScheduling\":{\"replicaSchedulingType\":\"Duplicated\"}}'}",
            "replicas: 4, clusters: [{name: oslo, replicas: 2}], placement: {replicaScheduling: "
                + COPY
                + "}",
            "");

    assertThat(plan(sized("oslo", 24, "nodeSummary: {totalNum: 3, readyNum: 3}"), running))
        .isEqualTo("oslo:2");
    assertThat(
            plan(
                sized("oslo", 24, "nodeSummary: {totalNum: 3, readyNum: 3}"),
                sized("riga", 24, ""),
                running))
        .contains("oslo:2");
  }

  private static String plan(String... documents) {
    return plan(PlanOptions.defaults().solver(), documents);
  }

  private static String plan(SolverChoice solver, String... documents) {
    Fleet fleet = Inputs.read(documents).fleet();
    return Planner.plan(fleet, RULES.evaluate(fleet), PlanOptions.defaults().withSolver(solver))
        .decisions()
        .get(0)
        .clusters()
        .stream()
        .map(share -> share.cluster() + ":" + share.replicas())
        .collect(Collectors.joining(" "));
  }

  private static String cluster(String metadata, String spec, String status) {
    return Inputs.cluster(
        metadata,
        "spec: {%s}, status: {apiEnablements: [{groupVersion: apps/v1, resources: [{kind: Deployment}]}], %s}"
            .formatted(spec, status));
  }

  private static String sized(String name, int cpu, String status) {
    return cluster(
        name,
        "",
        "resourceSummary: {allocatable: {cpu: %d, pods: 300}}, %s".formatted(cpu, status));
  }

  /** Four empty nodes. */
  private static String modelled(String name, int cpu, int low, int middle) {
    return cluster(
        name,
        MODELS,
        "nodeSummary: {totalNum: 4, readyNum: 4}, resourceSummary: {allocatable: {cpu: %d, memory: %dGi, pods: 440}, allocatableModelings: [{grade: 0, count: %d}, {grade: 1, count: %d}]}"
            .formatted(cpu, low > 0 ? 64 : 128, low, middle));
  }

  private static String node(String name, int cpu, String ready) {
    return object(
        "v1",
        "Node",
        name,
        "status: {allocatable: {cpu: %d, memory: 100Gi, pods: 30}, conditions: [{type: Ready, status: '%s'}]}"
            .formatted(cpu, ready));
  }

  private static String web(int replicas, int cpu, String scheduling) {
    return binding(
        "replicas: %d, replicaRequirements: {resourceRequest: {cpu: %d}}, placement: {replicaScheduling: %s}"
            .formatted(replicas, cpu, scheduling));
  }

  private static String manifest(int replicas, String podSpec, String scheduling) {
    return object(
            "apps/v1",
            "Deployment",
            "web, namespace: shop",
            "spec: {replicas: %d, template: {metadata: {labels: {app: web}}, spec: {%s}}}"
                .formatted(replicas, podSpec))
        + "\n---\n"
        + object(
            "policy.karmada.io/v1alpha1",
            "ClusterPropagationPolicy",
            "all",
            "spec: {resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}], placement: {replicaScheduling: %s}}"
                .formatted(scheduling));
  }
}
