package dev.berth.api.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.api.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CostReportTest {
  private static final Path SAMPLE = Cli.PROJECT.resolve("samples/lower-the-bill");

  private static Cli run(String command) {
    return Cli.run(Stream.concat(Stream.of(command.split(" ")), Stream.of("-f", SAMPLE)).toArray());
  }

  private static Cli planWith(String price, String replacement) throws IOException {
    String clusters = Files.readString(SAMPLE.resolve("clusters.yaml")).replace(price, replacement);
    return Cli.runWithInput(
        clusters, "plan", "--library", "cost", "-f", "-", "-f", SAMPLE.resolve("new.yaml"));
  }

  @Test
  void jsonHasTheBillAndItsParts() {
    JsonNode cost = run("plan --library cost -o json").json().path("cost");

    assertThat(cost.path("before").asDouble()).isEqualTo(5.312);
    assertThat(cost.path("after").asDouble()).isEqualTo(6.168);
    assertThat(cost.path("bound").asDouble()).isBetween(6.1, 6.168);
    assertThat(cost.at("/byRule/cluster-prices").asDouble()).isEqualTo(6.168);
    assertThat(cost.at("/byCluster/paris").asDouble()).isEqualTo(0.44);
    assertThat(cost.at("/beforeByNamespace/media").asDouble()).isCloseTo(0.248, within(1e-9));
  }

  @Test
  void withoutPricesThereIsNoBill() {
    assertThat(run("plan -o json").json().has("cost")).isFalse();
  }

  @Test
  void thePlanAndItsExplanationSayWhatIsSaved() {
    Cli plan = run("plan --library cost");

    assertThat(plan.out())
        .contains("Cost: 5.31 before, 6.17 after", "the cheapest possible")
        .contains("this is cheaper, at 0.44 against 2.12");
    assertThat(plan.err()).isEmpty();
    assertThat(run("explain media/encoder-deployment --library cost").out())
        .contains("It costs 0.44 (cluster-prices).", "all of it would cost 2.12 (cluster-prices)");
  }

  @Test
  void aRebalanceChartsWhatMoreMovesWouldSave() {
    assertThat(run("rebalance --library cost --goal cost --max-moves 2 -o markdown").out())
        .containsPattern("\\| 2 \\|.*█+ \\| this plan")
        .containsPattern("\\| 4 \\|.*█{24}");
  }

  @Test
  void aDiffHasBothBills() {
    assertThat(run("rules diff --to-library cost").out())
        .contains("Cost: not priced under the old rules, 6.17 under the new.");
    assertThat(run("rules diff --to-library cost -o json").json().at("/cost/to/after").asDouble())
        .isEqualTo(6.168);
  }

  @Test
  void aBadPriceNamesTheClusterAndTheAnnotation() throws IOException {
    Cli plan = planWith("cpu=0.04", "cpu:0.04");

    assertThat(plan.exitCode()).isEqualTo(ExitCode.BAD_INPUT);
    assertThat(plan.err()).contains("dublin", "berth.dev/prices", "cpu:0.04");
  }

  @Test
  void theGoalCostWithNoPricesIsWarnedOf() {
    assertThat(run("rebalance --goal cost").err()).contains("nothing has a cost");
    assertThat(run("rebalance --goal cost --library cost").err()).isEmpty();
  }

  @Test
  void whatWouldLookFreeIsWarnedOf() throws IOException {
    assertThat(planWith("cpu=0.04", "cpus=0.04").err()).contains("cpus has a price on dublin");
    assertThat(planWith("cpu=0.04, memory=0.001", "").err())
        .contains("no rule sets a price on dublin");
  }
}
