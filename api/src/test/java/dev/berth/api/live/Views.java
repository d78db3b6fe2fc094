package dev.berth.api.live;

import static dev.berth.api.live.Plane.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.adapters.kube.ApiResource;
import java.util.Map;

/** What the dashboard and an assistant ask, which a shadow and a writer both have to answer. */
record Views(Plane plane, Replica berth) {
  private static final String MANIFEST =
      """
      apiVersion: apps/v1
      kind: Deployment
      metadata: {namespace: %s, name: tried}
      spec: {replicas: 3, template: {spec: {containers: [{name: app}]}}}
      """;

  /** Gives the finished job. */
  JsonNode job(String kind, String order) {
    String route =
        "/v1/jobs/" + berth.call("POST", "/v1/jobs/" + kind, order, 202).get("id").asText();
    eventually(
        () -> assertThat(berth.get(route).get("state").asText()).isNotIn("queued", "running"));
    JsonNode job = berth.get(route);
    assertThat(job.get("state").asText()).as(job.toString()).isEqualTo("done");
    return job;
  }

  private String tool(String name, Map<String, ?> arguments) {
    JsonNode call =
        Plane.JSON.valueToTree(
            Map.of(
                "jsonrpc",
                "2.0",
                "id",
                1,
                "method",
                "tools/call",
                "params",
                Map.of("name", name, "arguments", arguments)));
    JsonNode result = berth.call("POST", "/mcp", call.toString(), 200).get("result");
    assertThat(result.path("isError").asBoolean()).as(result.toString()).isFalse();
    return result.at("/content/0/text").asText();
  }

  /**
   * Looks at a fleet with the clusters a and b.
   *
   * @param running is on the cluster {@code home} alone, and may go nowhere else
   */
  void check(Bound running, String home) {
    String namespace = running.namespace();
    String id = namespace + "/" + running.name();
    plane.create(
        ApiResource.policy("PropagationPolicy", "propagationpolicies").path(namespace),
        """
        apiVersion: policy.karmada.io/v1alpha1
        kind: PropagationPolicy
        metadata: {name: to-b}
        spec:
          resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: tried}]
          placement: {clusterAffinity: {clusterNames: [b]}}
        """);

    assertThat(Replica.send("GET", berth.ready() + "/", "").body()).contains("<script");
    assertThat(berth.get("/v1/fleet").get("clusters").findValuesAsText("name")).contains("a", "b");
    assertThat(berth.get("/v1/fleet/a/nodes").get("items")).isEmpty();
    assertThat(berth.get("/v1/rules").findValuesAsText("name")).contains("cluster-capacity");
    eventually(
        () ->
            assertThat(berth.get("/v1/policies?search=" + namespace).at("/items/0/object/spec"))
                .isNotEmpty());
    JsonNode found =
        berth.get("/v1/workloads?namespace=" + namespace + "&search=" + running.name());
    assertThat(found.at("/items/0/state").asText()).isEqualTo("placed");
    assertThat(found.at("/items/0/placement/clusters/0/name").asText()).isEqualTo(home);
    assertThat(berth.get("/v1/workloads/" + id + "/status").toString()).contains('"' + home + '"');
    assertThat(berth.get(running.route() + "/explain").toString()).contains("cluster-affinity");
    assertThat(job("drill", "{\"lose\": [\"" + home + "\"]}").get("result").toString())
        .contains(running.name());

    String manifest = MANIFEST.formatted(namespace);
    assertThat(
            Bound.shares(
                berth.call("POST", "/v1/schedule?dryRun=true", manifest, 200).get("clusters")))
        .isEqualTo("b:3");
    assertThat(berth.call("POST", "/v1/objects", manifest, 409).get("detail").asText())
        .contains("control plane", "dryRun=true");
    assertThat(
            berth
                .call("DELETE", "/v1/objects/ResourceBinding/" + id, "", 409)
                .get("detail")
                .asText())
        .contains("control plane");

    assertThat(tool("summarise_fleet", Map.of())).contains('"' + home + '"');
    assertThat(tool("list_pending", Map.of("namespace", namespace))).doesNotContain(running.name());
    assertThat(tool("explain_workload", Map.of("workload", id))).contains("cluster-affinity");
    assertThat(tool("try_manifest", Map.of("manifest", manifest))).contains("tried-deployment");
    assertThat(tool("run_drill", Map.of("lose", new String[] {home}))).contains(running.name());
    assertThat(tool("preview_rebalance", Map.of())).contains("place-pending");
  }
}
