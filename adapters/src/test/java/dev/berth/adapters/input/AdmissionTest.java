package dev.berth.adapters.input;

import static dev.berth.adapters.input.Inputs.bindingOf;
import static dev.berth.adapters.input.Inputs.cluster;
import static dev.berth.adapters.input.Inputs.deployment;
import static dev.berth.adapters.input.Inputs.policy;
import static dev.berth.adapters.input.Inputs.problems;
import static dev.berth.adapters.input.Inputs.read;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdmissionTest {
  @ParameterizedTest(name = "{1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      placement: {clusterAfinity: {}}                               | spec.placement.clusterAfinity: is not a known field; did you mean clusterAffinity?
      placement: {clusterAffinity: {clusterName: [a]}}              | did you mean clusterNames?
      spreadConstraints: []                                         | did you mean placement.spreadConstraints?
      placement: {clusterAffinity: {matchLabels: {a: b}}}           | did you mean labelSelector.matchLabels?
      placement: {where: eu}                                        | the fields here are clusterAffinity,
      placement: {clusterAffinity: {clusterNames: a}}               | clusterNames: must be a list
      placement: {replicaScheduling: {replicaSchedulingType: divided}} | did you mean Divided?
      placement: {replicaScheduling: {weightPreference: {staticWeightList: [{targetCluster: {}, weight: 0}]}}} | weight: must be a whole number from 1
      placement: {clusterAffinity: {}, clusterAffinities: []}       | cannot be given with clusterAffinity
      placement: {clusterAffinity: {fieldSelector: {matchExpressions: [{key: zones, operator: In}]}}} | did you mean zone?
      placement: {clusterAffinity: {fieldSelector: {matchExpressions: [{key: zone, operator: Exists}]}}} | must be In or NotIn
      placement: {clusterAffinities: [{}]}                          | affinityName: is required
      placement: {clusterAffinities: [{affinityName: a b}]}         | must be a label key
      placement: {clusterAffinities: [{affinityName: a}, {affinityName: a}]} | [1].affinityName: is used twice
      placement: {clusterAffinities: [{affinityName: a, exclude: [x], overflowAffinities: [{affinityName: b}]}]} | needs Divided replicas
      placement: {replicaScheduling: {replicaDivisionPreference: Aggregated}, clusterAffinities: [{affinityName: a, overflowAffinities: [{affinityName: b}]}]} | selects clusters of its own
      placement: {spreadConstraints: [{minGroups: 3, maxGroups: 2}]} | maxGroups is 2 but minGroups is 3
      placement: {spreadConstraints: [{maxGroups: -1}]}             | maxGroups: must be a whole number from 0
      placement: {spreadConstraints: [{spreadByField: cluster, spreadByLabel: a}]} | not both
      placement: {spreadConstraints: [{}, {spreadByField: cluster}]} | a second time
      placement: {spreadConstraints: [{spreadByField: zone}]}       | needs an entry with spreadByField: cluster
      placement: {workloadAffinity: {affinity: {groupByLabelKey: a}, antiAffinity: {groupByLabelKey: a}}} | must differ
      placement: {clusterTolerations: [{operator: Gt}]}             | must be Equal or Exists
      failover: {application: {decisionConditions: {}}}             | spec.propagateDeps: must be true
      propagateDeps: true, failover: {application: {decisionConditions: {}, purgeMode: Never, gracePeriodSeconds: 5}} | only for purgeMode: Gracefully
      preemption: Always                                            | name: is required with preemption: Always
      suspension: {dispatching: true, dispatchingOnClusters: {clusterNames: [a]}} | cannot be given with dispatching
      schedulePriority: {priorityClassName: high}                   | priorityClassSource: is required
      """)
  void refuses(String spec, String problem) {
    assertThat(problems(policy("p", "", spec)))
        .singleElement()
        .asString()
        .startsWith("in.yaml, PropagationPolicy shop/p, spec.")
        .contains(problem);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"Graciously, gracePeriodSeconds: 45", "Graciously", "Immediately"})
  void readsThePurgeModesOfOlderVersions(String mode) {
    String policy =
        policy(
            "p",
            "",
            "propagateDeps: true, failover: {application: {decisionConditions: {}, purgeMode: "
                + mode
                + "}}");

    assertThat(problems(policy + "\n---\n" + policy("q", "", "placement: {where: eu}")))
        .singleElement()
        .asString()
        .contains("shop/q");
  }

  @Test
  void refusesAPolicyThatReachesIntoAnotherNamespace() {
    assertThat(problems(policy("p", "namespace: lab", "")))
        .singleElement()
        .asString()
        .contains("must be the policy's own namespace");
  }

  @ParameterizedTest
  @CsvSource({
    "PropagationPolicy, PropogationPolicy",
    "v1alpha1, v1",
    "policy.karmada.io, policy.karmda.io",
    "policy.karmada.io, karmada.io",
    "namespace:, namspace:",
    "spec:, Spec:"
  })
  void aSlipOutsideTheSpecDoesNotDropThePolicy(String right, String wrong) {
    assertThat(problems(policy("p", "", "").replace(right, wrong)))
        .anySatisfy(problem -> assertThat(problem).contains("did you mean"));
  }

  @Test
  void aStoredPolicyMayHaveFieldsOfANewerKarmada() {
    assertThat(
            read(
                    policy("p, resourceVersion: '7'", "", "futureField: 1"),
                    deployment("web"),
                    cluster("a"))
                .warnings())
        .containsExactly(
            "PropagationPolicy shop/p: spec.futureField is not a known field, and is ignored");
  }

  @Test
  void addsTheWebhooksDefaults() {
    String spec =
        "propagateDeps: true, failover: {application: {decisionConditions: {}}}, placement: {replicaScheduling: {}, spreadConstraints: [{maxGroups: '2'}]}";

    JsonNode made =
        bindingOf(read(policy("p", "", spec), deployment("web")), "web-deployment").get("spec");

    assertThat(made.get("placement").toString().replace('"', '\''))
        .isEqualTo(
            "{'replicaScheduling':{'replicaDivisionPreference':'Weighted','replicaSchedulingType':'Divided'},'spreadConstraints':[{'maxGroups':2,'minGroups':1,'spreadByField':'cluster'}]}");
    assertThat(made.at("/failover/application").toString().replace('"', '\''))
        .isEqualTo(
            "{'decisionConditions':{'tolerationSeconds':300},'gracePeriodSeconds':600,'purgeMode':'Gracefully'}");
  }
}
