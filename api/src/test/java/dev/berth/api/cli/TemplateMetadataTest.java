package dev.berth.api.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.api.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What rules learn of templates, and what bindings keep of them. */
class TemplateMetadataTest {
  private static final String CLUSTERS =
      """
      ---
      {apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: zurich, labels: {pci: "yes"}}}
      ---
      {apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: austin}}
      """;

  @TempDir Path rules;

  private static String binding(String metadata) {
    return """
        ---
        apiVersion: work.karmada.io/v1alpha2
        kind: ResourceBinding
        metadata: {namespace: pay, name: cards-configmap, %s}
        spec:
          resource: {apiVersion: v1, kind: ConfigMap, namespace: pay, name: cards}
          placement: {}
        """
        .formatted(metadata);
  }

  private static String template(String metadata) {
    return "---\n{apiVersion: v1, kind: ConfigMap, metadata: {namespace: pay, name: cards, %s}}\n"
        .formatted(metadata);
  }

  private Cli underALabelRule(String objects, String format) throws IOException {
    Files.writeString(
        rules.resolve("pci.drl"),
        """
        rule "pci" when $w : Workload(labels["scope"] == "pci") $c : Cluster(labels["pci"] == null)
        then verdicts.deny($w, $c, "not certified"); end
        """);
    return Cli.runWithInput(CLUSTERS + objects, "plan", "-f", "-", "--rules", rules, "-o", format);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "resourceVersion: '9'",
        "labels: {resourcebinding.karmada.io/permanent-id: a1}",
        "ownerReferences: [{kind: ConfigMap, name: cards}]"
      })
  void anExportWithoutTemplatesIsRefusedOnlyByRulesThatReadThem(String mark) throws IOException {
    Cli refused = underALabelRule(binding(mark), "json");
    String input = CLUSTERS + binding(mark);

    assertThat(refused.exitCode()).isEqualTo(2);
    assertThat(refused.err())
        .contains("pci.drl:1 reads the label scope", "ConfigMap pay/cards", "berth snapshot");
    assertThat(Cli.runWithInput(input, "rules", "diff", "--to", rules, "-f", "-").err())
        .contains("berth snapshot");
    assertThat(Cli.runWithInput(input, "plan", "-f", "-", "--library", "cheapest-first").exitCode())
        .isZero();
  }

  @Test
  void theLabelMayComeFromTheTemplateOrFromTheBinding() throws IOException {
    for (String objects :
        List.of(
            binding("resourceVersion: '9'") + template("labels: {scope: pci}"),
            binding("resourceVersion: '9', labels: {scope: pci}"))) {
      assertThat(
              underALabelRule(objects, "json")
                  .json()
                  .at("/placements/0/clusters")
                  .findValuesAsText("name"))
          .containsExactly("zurich");
    }
  }

  @Test
  void bindingsByHandAndThoseWrittenFromABareTemplateNeedNoTemplate() throws IOException {
    Cli written = underALabelRule(binding("resourceVersion: '9'") + template("uid: u"), "bindings");

    for (String objects : List.of(binding("uid: u"), "---\n" + written.json() + "\n")) {
      assertThat(underALabelRule(objects, "json").json().at("/placements/0/clusters")).hasSize(2);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "kapp.k14s.io/original-diff: '- value: hunter2'",
        "objectset.rio.cattle.io/applied: hunter2",
        "banzaicloud.com/last-applied: hunter2",
        "kopf.zalando.org/last-handled-configuration: hunter2",
        "example.com/backup: H4sIhunter2",
        "example.com/before: '{\"spec\":{\"password\":\"hunter2\"}}'",
        "example.com/source: \"kind: Pod\\nspec:\\n  password: hunter2\""
      })
  void noCopyOfAManifestIsWrittenIntoABinding(String copy) {
    String annotations = "annotations: {last-applied-by: alice, " + copy + "}";
    for (String objects :
        List.of(binding("uid: u") + template(annotations), binding(annotations))) {
      assertThat(Cli.runWithInput(CLUSTERS + objects, "plan", "-f", "-", "-o", "bindings").out())
          .contains("alice")
          .doesNotContain("hunter2");
    }
  }

  @Test
  void aCopyInAnEarlierNoteIsDropped() {
    String noted =
        binding(
            """
            annotations: {berth.dev/template-metadata: '{"version":1,"annotations":{"owner":"alice","kapp.k14s.io/original":"hunter2"}}'}""");

    assertThat(Cli.runWithInput(CLUSTERS + noted, "plan", "-f", "-", "-o", "bindings").out())
        .contains("alice")
        .doesNotContain("hunter2");
  }
}
