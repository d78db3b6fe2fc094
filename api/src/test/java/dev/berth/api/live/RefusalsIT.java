package dev.berth.api.live;

import static dev.berth.api.live.Bound.BY_ROOM;
import static dev.berth.api.live.Bound.EVEN;
import static dev.berth.api.live.Bound.clusters;
import static dev.berth.api.live.Bound.condition;
import static dev.berth.api.live.Bound.on;
import static dev.berth.api.live.Plane.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.adapters.kube.ApiResource;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Writes that a control plane refuses, and bindings that Berth cannot decide. */
class RefusalsIT extends WritingScheduler {
  @Test
  void aRefusalByTheQuotaWebhookLeavesItsRoomToOthersAndIsRetried() throws Exception {
    plane.namespace("quota");
    cluster("small", 6, "");
    try (QuotaWebhook hook = new QuotaWebhook(plane)) {
      Bound big =
          new Bound(plane, "quota", "big")
              .create(6, on("tight") + BY_ROOM, "spec: {schedulePriority: {priority: 10}}");
      big.failed("NoClusterFit");
      hook.awaitRefusing(big);
      Bound little = new Bound(plane, "quota", "little").create(2, on("tight") + BY_ROOM);
      little.failed("NoClusterFit");
      // Both wake in one batch, and the room is the larger one's.
      plane.cluster("tight", 6, "");

      assertThat(clusters(little.scheduled())).isEqualTo("tight:2");
      JsonNode refused = big.spec("placement: {" + on("small") + "}").failed("QuotaExceeded");
      assertThat(clusters(refused)).isEmpty();
      assertThat(condition(refused).get("message").asText())
          .startsWith("admission webhook")
          .contains(QuotaWebhook.MESSAGE)
          .endsWith("limit 4.");
      eventually(
          () ->
              assertThat(writes(big))
                  .anyMatch(
                      each ->
                          each.at("/responseStatus/code").asInt() == 403
                              && each.toString().contains("small")));
      hook.limit = 8;
      assertThat(clusters(big.scheduled())).isEqualTo("small:6");
    }
  }

  @Test
  void aGangWaitsForItsLastMemberAndIsTakenBackIfOneIsRefused() throws Exception {
    plane.namespace("quota");
    String gang =
        "metadata: {labels: {berth.dev/gang: train}, annotations: {berth.dev/gang-size: '2'}}";
    Bound first = new Bound(plane, "quota", "member-0");
    Bound second = new Bound(plane, "quota", "member-1");
    try (QuotaWebhook hook = new QuotaWebhook(plane)) {
      hook.limit = 0;
      assertThat(
              condition(first.create(30, on("a") + EVEN, gang).failed("Unschedulable"))
                  .get("message")
                  .asText())
          .contains("has 1 of its 2 members");
      hook.awaitRefusing(first);
      hook.limit = 50;

      second.create(30, on("a") + EVEN, gang).failed("QuotaExceeded");
      assertThat(clusters(first.failed("SchedulerError"))).isEmpty();

      hook.limit = 99;
      assertThat(clusters(second.scheduled())).isEqualTo("a:30");
      assertThat(clusters(first.scheduled())).isEqualTo("a:30");
    } finally {
      List.of(first, second).forEach(each -> plane.delete(each.path()));
    }
  }

  @Test
  void aQuotaThatBerthCanSeeIsKeptAndWatched() {
    plane.namespace("capped");
    plane.create(
        Plane.QUOTAS.path("capped"),
        "{apiVersion: policy.karmada.io/v1alpha1, kind: FederatedResourceQuota, metadata: {name: team}, spec: {overall: {cpu: '4'}}}");
    eventually(() -> berth.get("/v1/objects/FederatedResourceQuota/capped/team"));
    Bound over = new Bound(plane, "capped", "over").create(6, on("a") + EVEN);
    over.failed("QuotaExceeded");

    plane.patch(Plane.QUOTAS.path("capped", "team"), "spec: {overall: {cpu: '6'}}");
    assertThat(clusters(over.scheduled())).isEqualTo("a:6");
  }

  @Test
  void aKindThatMayNotBeReadWaitsUnlessItIsIgnored() {
    String of =
        "spec: {replicas: null, replicaRequirements: null, resource: {apiVersion: v1, kind: %s}}";

    assertThat(clusters(binding("password").create(0, on("a"), of.formatted("Secret")).scheduled()))
        .isEqualTo("a");
    assertThat(
            condition(
                    binding("unread")
                        .create(0, on("a"), of.formatted("Endpoints"))
                        .failed("SchedulerError"))
                .get("message")
                .asText())
        .contains("forbidden", "--ignore-templates");
  }

  @Test
  void aBindingThatMakesNoSenseSaysSoAndKeepsNoOtherWaiting() {
    Bound broken =
        binding("broken")
            .create(
                1, on("a") + EVEN, "spec: {replicaRequirements: {resourceRequest: {cpu: '-1'}}}");

    assertThat(condition(broken.failed("SchedulerError")).get("message").asText())
        .contains("resourceRequest");
    drain();
    assertThat(clusters(broken.spec("replicaRequirements: null").scheduled())).isEqualTo("a:1");
  }

  @Test
  void aClusterThatHasNotReportedGetsNothing() {
    plane.create(
        ApiResource.CLUSTERS.path(""),
        "{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: silent}}");
    eventually(() -> berth.get("/v1/objects/Cluster/-/silent"));

    assertThat(clusters(binding("early").create(1, on("silent") + EVEN).failed("NoClusterFit")))
        .isEmpty();
  }
}
