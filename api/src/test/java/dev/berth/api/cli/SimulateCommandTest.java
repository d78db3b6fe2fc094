package dev.berth.api.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.api.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulateCommandTest {
  private static final Path SAMPLE = Cli.PROJECT.resolve("samples/last-month");
  private static final String HEADER = "name,submitted,seconds,priority,nvidia.com/gpu\n";

  private static Cli simulate(String trace, Object... options) {
    return Cli.runWithInput(
        trace,
        Stream.concat(Stream.of("simulate", "-f", SAMPLE, "--trace", "-"), Stream.of(options))
            .toArray());
  }

  @Test
  void theSampleGivesTheTableThatTheManualShows() throws IOException {
    Cli run =
        simulate(
            Files.readString(SAMPLE.resolve("jobs.csv")),
            "--outages",
            SAMPLE.resolve("outages.csv"),
            "--library",
            "pack-gpus",
            "--against-solver",
            "karmada");

    assertThat(run.err()).isEmpty();
    assertThat(run.out()).isEqualTo(Files.readString(SAMPLE.resolve("expected-simulate.txt")));
    assertThat(Files.readString(Cli.PROJECT.resolve("docs/simulate.md")))
        .contains(run.out().substring(0, run.out().indexOf("\nSIZE")));
  }

  @Test
  void billsBothReplaysAtTheClustersPrices() {
    JsonNode result =
        simulate(
                HEADER + "a,0,7200,,8",
                "--library",
                "cost",
                "--against-solver",
                "karmada",
                "-o",
                "json")
            .json();

    assertThat(result.at("/jobs/0").toString())
        .isEqualTo(
            "{\"name\":\"a\",\"namespace\":\"default\",\"team\":\"default\",\"submitted\":0,\"started\":0,\"finished\":7200,\"clusters\":[{\"name\":\"virginia\",\"replicas\":1}]}");
    assertThat(result.at("/summary/bill").asDouble()).isEqualTo(30.4);
    assertThat(result.at("/against/jobs/0/clusters/0/name").asText()).isEqualTo("dublin");
    assertThat(result.at("/against/summary/bill").asDouble()).isEqualTo(33.6);
  }

  @Test
  void theFleetsOwnWorkTakesRoomUnlessItIsLeftOut() {
    String three = HEADER + "a,0,60,,8\nb,0,60,,8\nc,0,60,,8";

    assertThat(simulate(three, "-o", "json").json().at("/summary/worstWait").asInt()).isEqualTo(60);
    assertThat(simulate(three, "--empty", "-o", "json").json().at("/summary/worstWait").asInt())
        .isZero();
  }

  @Test
  void saysWhatToBuy() {
    assertThat(
            simulate(
                    HEADER + "a,0,60,,8\nb,0,60,,8\nc,0,60,,8",
                    "--target-wait",
                    "10s",
                    "--node",
                    "nvidia.com/gpu=2")
                .out())
        .contains(
            "Add 1 node of nvidia.com/gpu=2 for a p95 wait of at most 10s",
            "paris    1",
            "Every way to add one node fewer misses");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      --target-wait 1m                            | give both --target-wait and --node
      --target-wait 1m --node gpu                 | --node: "gpu" is not name=quantity
      --target-wait 1m --node cpu=1 --add-to rome | the fleet has no cluster "rome"
      --against-solver quick                      | --against-solver "quick" is no file
      --outages missing.csv                       | --outages "missing.csv" is no file
      --outages -                                 | only one input can be standard input
      """)
  void refusesBadOptions(String options, String message) {
    Cli run = simulate(HEADER + "a,0,60,,8", (Object[]) options.split(" ", -1));

    assertThat(run.exitCode()).isEqualTo(ExitCode.BAD_INPUT);
    assertThat(run.err()).contains(message);
  }
}
