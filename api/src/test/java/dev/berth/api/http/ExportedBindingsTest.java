package dev.berth.api.http;

import static dev.berth.api.http.Manifests.binding;
import static dev.berth.api.http.Manifests.cluster;
import static dev.berth.api.http.TestServer.ok;
import static dev.berth.api.http.TestServer.problem;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.api.service.Tokens;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportedBindingsTest {
  private static final String EXPORTED =
      """
      ---
      apiVersion: work.karmada.io/v1alpha2
      kind: ResourceBinding
      metadata: {namespace: ns, name: keys-configmap, labels: {resourcebinding.karmada.io/permanent-id: a1}}
      spec: {resource: {apiVersion: v1, kind: ConfigMap, namespace: ns, name: keys}, placement: {}}
      """;

  @Test
  void underARuleOnLabelsABindingOfKarmadasComesWithItsTemplate(
      @TempDir Path data, @TempDir Path rules) throws IOException {
    Files.writeString(
        rules.resolve("a.drl"),
        "rule \"wait\" when $w : Workload(labels[\"wait\"] != null) then verdicts.hold($w, \"it waits\"); end");
    try (TestServer berth = new TestServer(data, Settings.loopback(Tokens.NONE), List.of(rules))) {
      ok(berth.post("/v1/objects", cluster("one", 8, 0) + binding("ns", "by-hand", 1, "")));

      for (String route : List.of("/v1/objects", "/v1/schedule", "/v1/plan")) {
        assertThat(problem(berth.post(route, EXPORTED), 400).get("detail").asText())
            .contains("ConfigMap ns/keys");
      }
      ok(
          berth.post(
              "/v1/objects",
              EXPORTED
                  + "---\n{apiVersion: v1, kind: ConfigMap, metadata: {namespace: ns, name: keys}}"));
      assertThat(ok(berth.post("/v1/plan", berth.get("/v1/export").body())).get("placements"))
          .hasSize(2);
    }
  }
}
