package dev.berth.api.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.berth.api.Cli;
import dev.berth.api.Fleets;
import dev.berth.engine.plan.SolverChoice;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlanCommandTest {
  @TempDir Path folder;

  private static Cli plan(Object... options) {
    return Cli.runWithInput(
        Fleets.STRANDED, Stream.concat(Stream.of("plan", "-f", "-"), Stream.of(options)).toArray());
  }

  @Test
  void theTableLeadsWithTotalsAndTheGain() {
    Cli run = plan();
    assertThat(run.err()).isEmpty();
    assertThat(run.exitCode()).isZero();
    assertThat(run.out())
        .startsWith(
            """
            2 bindings on 2 clusters: 2 placed, 0 kept, 0 pending
            1 more placed than by one-at-a-time scheduling. The count is optimal.
            """)
        .containsPattern("ml/early-job +Placed +dublin:4")
        .containsPattern("ml/late-job +Placed +paris:1");
  }

  @Test
  void jsonRepeatsByteForByteAndYamlSaysTheSame() throws IOException {
    Cli json = plan("-o", "json", "--seed", 7);
    assertThat(json.json().get("seed").asInt()).isEqualTo(7);
    assertThat(plan("-o", "json", "--seed", 7).out()).isEqualTo(json.out());
    assertThat(new YAMLMapper().readTree(plan("-o", "yaml", "--seed", 7).out()))
        .isEqualTo(json.json());
  }

  @Test
  void itsBindingsAreSettledWhenPlannedAgain() throws IOException {
    Path bindings = Files.writeString(folder.resolve("b.json"), plan("-o", "bindings").out());
    String clusters = Fleets.STRANDED.substring(0, Fleets.STRANDED.indexOf("apiVersion: work"));
    JsonNode again = Cli.runWithInput(clusters, "plan", "-f", "-", bindings, "-o", "json").json();
    assertThat(again.at("/summary/kept").asInt()).isEqualTo(2);
  }

  @Test
  void aFolderWithoutRulesIsNotPassedOverInSilence() throws IOException {
    Path rules = Files.createDirectory(folder.resolve("policy"));
    Path misnamed = Files.writeString(rules.resolve("closed.drl.txt"), Fleets.DENY_PARIS);
    assertThat(plan("--rules", rules).err()).contains(rules + " has no file that ends in .drl");

    Files.move(misnamed, rules.resolve("closed.drl"));
    assertThat(plan("--rules", rules).err()).doesNotContain("has no file");
  }

  @Test
  void theUsersRulesDecideExceptForTheBaseline() throws IOException {
    Files.writeString(folder.resolve("closed.drl"), Fleets.DENY_PARIS);
    assertThat(plan("--rules", folder, "-o", "json").json().findValuesAsText("status"))
        .containsExactly("Placed", "Pending");

    Cli baseline = plan("--rules", folder, "-o", "json", "--solver", "karmada");
    assertThat(baseline.json().at("/placements/0/clusters/0/name").asText()).isEqualTo("paris");
    assertThat(baseline.json().get("verified").asBoolean(true)).isFalse();
    assertThat(baseline.err()).contains("Unverified", "built-in rules only");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void takesASolverFileAsAWindowsEditorSavesIt(String encoding) throws IOException {
    String xml = "\ufeff" + SolverChoice.named("fast").xml().replace("\n", "\r\n");
    Path file = Files.writeString(folder.resolve("mine.xml"), xml, Charset.forName(encoding));
    JsonNode plan = plan("--solver", file, "-o", "json").json();
    assertThat(plan.get("solver").asText()).isEqualTo("mine.xml");
    assertThat(plan.at("/summary/placed").asInt()).isEqualTo(2);
  }

  @Test
  void warningsGoToStandardError() {
    String bare = "{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: a}}";
    Cli run = Cli.runWithInput("---\n" + bare, "plan", "-f", "-");
    assertThat(run.err()).startsWith("warning: ").contains("resourceSummary");
    assertThat(run.out()).startsWith("0 bindings on 1 cluster").doesNotContain("warning");
  }
}
