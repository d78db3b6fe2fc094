package dev.berth.api.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.api.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An issuer needs its definition, and a certificate's settings wait for the issuer. */
class OnboardDefinitionsTest {
  private static final String CLUSTERS =
      """
      ---
      apiVersion: cluster.karmada.io/v1alpha1
      kind: Cluster
      metadata: {name: old}
      status:
        apiEnablements:
        - {groupVersion: certs.example.org/v2, resources: [{name: authorities, kind: Issuer}]}
        - {groupVersion: v1, resources: [{name: configmaps, kind: ConfigMap}]}
        - {groupVersion: apiextensions.k8s.io/v1, resources: [{name: customresourcedefinitions, kind: CustomResourceDefinition}]}
      ---
      apiVersion: cluster.karmada.io/v1alpha1
      kind: Cluster
      metadata: {name: fresh}
      status:
        apiEnablements:
        - {groupVersion: v1, resources: [{name: configmaps, kind: ConfigMap}]}
        - {groupVersion: apiextensions.k8s.io/v1, resources: [{name: customresourcedefinitions, kind: CustomResourceDefinition}]}
      """;

  private static String running(
      String apiVersion, String kind, String name, String after, String placement) {
    return """
        ---
        apiVersion: work.karmada.io/v1alpha2
        kind: ClusterResourceBinding
        metadata:
          name: %3$s
          annotations: {berth.dev/after: "%4$s", policy.karmada.io/applied-placement: '%5$s'}
        spec:
          resource: {apiVersion: %1$s, kind: %2$s, name: %3$s}
          clusters: [{name: old}]
          placement: %5$s
        """
        .formatted(apiVersion, kind, name, after, placement);
  }

  private static JsonNode onboard(String definitionsPlacement, String... options) {
    String fleet =
        CLUSTERS
            + running(
                "apiextensions.k8s.io/v1",
                "CustomResourceDefinition",
                "authorities.certs.example.org",
                "",
                definitionsPlacement)
            + running("certs.example.org/v2", "Issuer", "acme", "", "{}")
            + running("v1", "ConfigMap", "settings", "acme", "{}");
    return Cli.runWithInput(
            fleet,
            Stream.concat(
                    Stream.of("onboard", "--cluster", "fresh", "-o", "json", "-f", "-"),
                    Stream.of(options))
                .toArray())
        .json();
  }

  @Test
  void aCustomResourceLandsAfterItsDefinitionAndBeforeWhatWaitsForIt() {
    JsonNode plan = onboard("{}");

    assertThat(plan.get("arrivals"))
        .map(each -> each.get("wave") + " " + each.get("name").asText())
        .containsExactly("1 authorities.certs.example.org", "2 acme", "3 settings");
    assertThat(plan.get("leftOut")).isEmpty();
  }

  @Test
  void withoutItsDefinitionItIsLeftOutAndSoIsWhatWaitsForIt() {
    JsonNode plan = onboard("{\"clusterAffinity\":{\"clusterNames\":[\"old\"]}}");

    assertThat(plan.get("arrivals")).isEmpty();
    assertThat(plan.get("leftOut").findValuesAsText("reason"))
        .containsExactly(
            "fresh: does not serve certs.example.org/v2 Issuer",
            "it comes after acme, which does not land");
  }

  @Test
  void withoutTheRuleNoApiIsExpected(@TempDir Path rules) throws IOException {
    Files.writeString(rules.resolve("rollout.drl"), "");

    assertThat(onboard("{}", "--rules", rules.toString()).get("leftOut").findValuesAsText("name"))
        .containsExactly("acme");
  }
}
