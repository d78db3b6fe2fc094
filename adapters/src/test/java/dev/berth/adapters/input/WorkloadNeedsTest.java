package dev.berth.adapters.input;

import static dev.berth.adapters.input.Inputs.APP;
import static dev.berth.adapters.input.Inputs.cluster;
import static dev.berth.adapters.input.Inputs.deployment;
import static dev.berth.adapters.input.Inputs.file;
import static dev.berth.adapters.input.Inputs.only;
import static dev.berth.adapters.input.Inputs.policy;
import static dev.berth.adapters.input.Inputs.problems;
import static dev.berth.adapters.input.Inputs.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.model.Expression;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.NodeClaim;
import dev.berth.engine.model.Requirements;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Toleration;
import dev.berth.engine.rules.RuleBook;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What reaches a binding from a manifest. Each kind's own cases lie beside its rule. */
class WorkloadNeedsTest {
  private static final String ALL = policy("all", "", "");

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      containers add up          | containers: [CPU(1), CPU(250m)]                                      | cpu=1250m
      each is rounded up first   | containers: [CPU(0.0001), CPU(0.0001)]                               | cpu=2m
      a limit stands in          | containers: [{resources: {requests: {cpu: 0}, limits: {cpu: 2, memory: 1Gi}}}] | memory=1Gi
      the largest init container | containers: [CPU(1)], initContainers: [CPU(3), CPU(2)]               | cpu=3
      a sidecar runs throughout  | containers: [CPU(2)], initContainers: [SIDECAR(1)]                   | cpu=3
      and beside later inits     | containers: [CPU(1)], initContainers: [CPU(4), SIDECAR(2), CPU(3)]   | cpu=5
      the pod's own request wins | containers: [CPU(1)], resources: {requests: {cpu: 4}}, overhead: {cpu: 1} | cpu=5
      its limit is the last resort | containers: [CPU(1)], resources: {limits: {cpu: 4, memory: 1Gi}}   | cpu=1, memory=1Gi
      """)
  void countsAPodAsKubernetesDoes(String behaviour, String podSpec, String requests) {
    String written =
        podSpec
            .replaceAll("CPU\\((.*?)\\)", "{resources: {requests: {cpu: $1}}}")
            .replaceAll(
                "SIDECAR\\((.*?)\\)", "{restartPolicy: Always, resources: {requests: {cpu: $1}}}");

    assertThat(only(ALL, deployment("web", 1, written)).needs().requirements().requests())
        .as(behaviour)
        .isEqualTo(Resources.parse(requests));
  }

  @Test
  void theNodeClaimSurvivesTheTripThroughABinding() {
    String podSpec =
        """
        nodeSelector: {spot: 'true'}, tolerations: [{key: gpu, operator: Exists, tolerationSeconds: 0}], priorityClassName: low,
        affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution:
          {nodeSelectorTerms: [{matchExpressions: [{key: cores, operator: Gt, values: [8]}]}]}}}
        """;
    NodeClaim.Term term =
        new NodeClaim.Term(
            List.of(new Expression("cores", Expression.Operator.GT, List.of("8"))), List.of());
    NodeClaim claim =
        new NodeClaim(
            Map.of("spot", "true"),
            List.of(term),
            List.of(new Toleration("gpu", "Exists", "", "", 0L)));

    assertThat(only(ALL, deployment("web", 1, podSpec)).needs().requirements())
        .isEqualTo(new Requirements(Resources.NONE, claim, "low"));
  }

  @Test
  void reportsEveryBadValueOfEveryManifest() {
    assertThat(
            problems(
                ALL,
                deployment("web", -1, APP.replace("1", "2 cores")),
                deployment("cart", 1, "containers: {name: app}")))
        .satisfiesExactly(
            each ->
                assertThat(each)
                    .startsWith(
                        "in.yaml, Deployment shop/web, spec.replicas: must be a whole number"),
            each ->
                assertThat(each)
                    .startsWith(
                        "in.yaml, Deployment shop/web, spec.template.spec.containers[0].resources.requests.cpu: "),
            each ->
                assertThat(each)
                    .isEqualTo(
                        "in.yaml, Deployment shop/cart, spec.template.spec.containers: must be a list, found a map"));
  }

  @ParameterizedTest
  @CsvSource({
    "replicas, replcias",
    "resources, resource",
    "requests, request",
    "containers, Containers"
  })
  void warnsOfASlipThatWouldHideWhatAManifestNeeds(String right, String wrong) {
    assertThat(
            read(cluster("a"), ALL, deployment("web").replace(right + ":", wrong + ":")).warnings())
        .singleElement()
        .asString()
        .endsWith(wrong + " is ignored; did you mean " + right + "?");
  }

  @Test
  void needsComeFromTheRulesAlone() {
    Snapshot snapshot =
        SnapshotReader.read(
            List.of(file("in.yaml", cluster("a"), ALL, deployment("web"))),
            () -> RuleBook.builtIn().without("replicated-pods"));

    assertThat(snapshot.fleet().workloads().get(0).needs()).isEqualTo(Needs.NOTHING);
    assertThat(snapshot.warnings())
        .singleElement()
        .asString()
        .contains("no rule says what apps/v1 Deployment needs");
  }
}
