package dev.berth.adapters.input;

import static dev.berth.adapters.input.Inputs.binding;
import static dev.berth.adapters.input.Inputs.bindingOf;
import static dev.berth.adapters.input.Inputs.bytes;
import static dev.berth.adapters.input.Inputs.deployment;
import static dev.berth.adapters.input.Inputs.object;
import static dev.berth.adapters.input.Inputs.policy;
import static dev.berth.adapters.input.Inputs.read;
import static dev.berth.adapters.input.Inputs.workload;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.berth.adapters.binding.BindingsWriter;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.Status;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class BindingsWriterTest {
  private static final List<Share> PARIS = List.of(new Share("paris", 2));

  @Test
  void aPlacedBindingIsSettledWhenItIsReadAgain() throws IOException {
    Snapshot snapshot =
        read(
            binding(
                "generation: 4",
                "replicas: 2, rescheduleTriggeredAt: '2026-03-02T00:00:00Z', placement: {clusterTolerations: [], clusterAffinities: [{affinityName: eu}]}",
                "lastScheduledTime: '2026-03-01T00:00:00Z'"));

    byte[] written =
        write(
            snapshot,
            workload ->
                Decision.builder(workload, Status.PLACED).clusters(PARIS).term("eu").build());

    Workload again = read(bytes("out.json", written)).fleet().workloads().get(0);
    assertThat(again.clusters()).isEqualTo(PARIS);
    assertThat(again.currentTerm()).isEqualTo("eu");
    assertThat(again.placementChanged()).isFalse();
    assertThat(again.rescheduleRequested()).isFalse();
    assertThat(brief(items(written).at("/0/status")))
        .isEqualTo(
            "{conditions:[{lastTransitionTime:2026-03-02T00:00:00Z,message:Binding has been scheduled successfully.,reason:Success,status:True,type:Scheduled}],"
                + "lastScheduledTime:2026-03-02T00:00:00Z,schedulerObservedGeneration:4,schedulerObservingAffinityName:eu}");
  }

  @Test
  void aPendingBindingKeepsItsClustersAndGainsOnlyACondition() throws IOException {
    Snapshot snapshot =
        read(
            binding(
                "",
                "replicas: 9, clusters: [{name: paris, replicas: 2}], placement: {}",
                "conditions: [{type: FullyApplied}]"));

    JsonNode item =
        items(
                write(
                    snapshot,
                    workload ->
                        Decision.builder(workload, Status.PENDING).reason("no room").build()))
            .get(0);

    assertThat(item.get("spec")).isEqualTo(bindingOf(snapshot, "web-deployment").get("spec"));
    assertThat(item.at("/metadata/annotations").isMissingNode()).isTrue();
    assertThat(brief(item.get("status")))
        .isEqualTo(
            "{conditions:[{lastTransitionTime:1970-01-01T00:00:00Z,message:no room,reason:Unschedulable,status:False,type:Scheduled},{type:FullyApplied}]}");
  }

  @Test
  void aSuspendedBindingIsWrittenAsItWasRead() throws IOException {
    Snapshot snapshot =
        read(
            binding(
                "finalizers: [a]",
                "placement: {}, suspension: {scheduling: true}",
                "conditions: []"));

    assertThat(
            items(
                write(snapshot, workload -> Decision.builder(workload, Status.SUSPENDED).build())))
        .containsExactly(bindingOf(snapshot, "web-deployment"));
  }

  @Test
  void aSetOnOneClusterListsItsComponents() throws IOException {
    Snapshot snapshot =
        read(
            binding(
                "components: [{name: a, replicas: 1}, {name: b, replicas: 3}], placement: {spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]}"));

    byte[] written =
        write(
            snapshot,
            workload ->
                Decision.builder(workload, Status.PLACED)
                    .clusters(List.of(new Share("paris", 0)))
                    .build());

    assertThat(brief(items(written).at("/0/spec/clusters")))
        .isEqualTo("[{components:[{name:a,replicas:1},{name:b,replicas:3}],name:paris}]");
  }

  @Test
  void aDependencyCarriesItsParentsClustersAndRulesSeeTheSameLabelsAgain() throws IOException {
    Snapshot snapshot =
        read(
            policy("p", "", "propagateDeps: true"),
            deployment("web, labels: {data: eu}", 2, "serviceAccountName: runner"),
            object("v1", "ServiceAccount", "runner, namespace: shop", ""));

    byte[] written =
        write(
            snapshot,
            workload -> Decision.builder(workload, Status.PLACED).clusters(PARIS).build());

    assertThat(brief(items(written).at("/0/spec/requiredBy")))
        .isEqualTo("[{clusters:[{name:paris,replicas:2}],name:web-deployment,namespace:shop}]");
    assertThat(items(written).at("/0/spec").has("clusters")).isFalse();
    assertThat(workload(read(bytes("out.json", written)), "web-deployment").labels())
        .isEqualTo(Map.of("data", "eu"));
  }

  private static byte[] write(Snapshot snapshot, Function<Workload, Decision> decide)
      throws IOException {
    Plan plan =
        Plan.builder()
            .decisions(snapshot.fleet().workloads().stream().map(decide).toList())
            .clusters(List.of())
            .tiers(List.of())
            .warnings(List.of())
            .solver("default")
            .seed(0)
            .ending(Ending.COMPLETE)
            .verified(true)
            .build();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    BindingsWriter.write(snapshot, plan, out);
    return out.toByteArray();
  }

  private static JsonNode items(byte[] written) throws IOException {
    return new ObjectMapper().readTree(written).get("items");
  }

  private static String brief(JsonNode node) {
    return node.toString().replace("\"", "");
  }
}
