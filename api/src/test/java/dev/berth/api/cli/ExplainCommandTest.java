package dev.berth.api.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.api.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExplainCommandTest {
  private static final Path FLEET = Cli.PROJECT.resolve("samples/payments");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pay/fraud-deployment",
        "pay/fraud",
        "fraud",
        "deployment/fraud",
        "pay/Deployment/fraud"
      })
  void aWorkloadAnswersToEachOfItsNames(String name) {
    JsonNode explained =
        Cli.run("explain", name, "-f", FLEET, "--rules", FLEET.resolve("rules"), "-o", "json")
            .json();

    assertThat(explained.at("/placement/name").asText()).isEqualTo("fraud-deployment");
    assertThat(explained.at("/clusters/2/obstacles/0/rule").asText())
        .isEqualTo("payments-only-in-pci");
    assertThat(explained.get("remedies")).isNotEmpty();
  }

  @Test
  void anUnknownNameIsBadInput() {
    Cli result = Cli.run("explain", "pay/fruad", "-f", FLEET);

    assertThat(result.err()).contains("did you mean pay/fraud?");
    assertThat(result.exitCode()).isEqualTo(2);
  }

  @Test
  void rulesThatContradictEachOtherAreNamedAndLikeClustersGrouped(@TempDir Path rules)
      throws IOException {
    Files.writeString(
        rules.resolve("a.drl"),
        """
        rule "only-us" when $w : Workload(name == "web") $c : Cluster(region != "us-east") then verdicts.deny($w, $c, "too far"); end
        rule "never-us" when $w : Workload(name == "web") $c : Cluster(region == "us-east") then verdicts.deny($w, $c, "too dear"); end
        """);

    assertThat(Cli.run("explain", "web", "-f", FLEET, "--rules", rules).out())
        .contains(
            "Rules that contradict each other\n  never-us + only-us\n",
            "  dublin, frankfurt\n      too far [only-us]\n");
  }
}
