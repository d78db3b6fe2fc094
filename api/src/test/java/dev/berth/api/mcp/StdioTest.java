package dev.berth.api.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.berth.api.Berth;
import dev.berth.api.Cli;
import dev.berth.api.cli.ExitCode;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.McpJsonDefaults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StdioTest extends ToolsContract {
  @BeforeAll
  void startAProcess() {
    ServerParameters berth =
        ServerParameters.builder(Path.of(System.getProperty("java.home"), "bin", "java").toString())
            .args(
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Dberth.cache=" + System.getProperty("berth.cache"),
                "-cp",
                System.getProperty("java.class.path"),
                Berth.class.getName(),
                "mcp",
                "-f",
                FLEET.toString())
            .build();
    connect(new StdioClientTransport(berth, McpJsonDefaults.getMapper()));
  }

  @Test
  void answersEveryRequestBeforeItEndsAndSurvivesBadLines() {
    String calls =
        IntStream.range(0, 40)
            .mapToObj(
                id ->
                    "{'jsonrpc':'2.0','id':"
                        + id
                        + ",'method':'tools/call','params':{'name':'list_pending'}}\r\n")
            .collect(Collectors.joining());
    String input =
        "\ufeff{'jsonrpc':'2.0','method':'notifications/initialized'}\n\nnonsense\n[]\n{}\n"
            + calls
            + "{'jsonrpc':'2.0','id':'last','method':'tools/call','params':7}";
    Cli run = Cli.runWithInput(input.replace('\'', '"'), "mcp", "-f", FLEET);
    assertThat(run.exitCode()).as(run.err()).isZero();
    assertThat(run.out().lines()).hasSize(44).allMatch(line -> line.startsWith("{\"jsonrpc\""));
    assertThat(run.out().lines().filter(line -> line.contains("huge-job"))).hasSize(40);
    assertThat(run.out()).contains("-32700", "-32600", "\"id\":\"last\",\"error\"");
  }

  @Test
  void aTriedManifestShowsWhatItWouldCrowdOut(@TempDir Path folder) throws IOException {
    List<String> objects = List.of(Files.readString(FLEET).split("---\n", -1));
    String train = objects.get(3);
    Path fleet = Files.writeString(folder.resolve("fleet.yaml"), objects.get(1) + "---\n" + train);
    String urgent = train.replace("train", "urgent") + "  schedulePriority: {priority: 9}\n";
    String request =
        """
        {"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"try_manifest","arguments":{"manifest":%s}}}
        """
            .formatted(TextNode.valueOf(urgent));
    JsonNode placements =
        Cli.runWithInput(request, "mcp", "-f", fleet)
            .json()
            .at("/result/structuredContent/placements");
    assertThat(names(placements)).containsExactly("urgent-job", "train-job");
    assertThat(placements.findValuesAsText("status")).containsExactly("Placed", "Pending");
  }

  @Test
  void aClusterCannotBeTried() throws IOException {
    String dublin = Files.readString(FLEET).split("---\n", -1)[0];
    aMistakeIsAnsweredInWords("try_manifest", Map.of("manifest", dublin), "cannot be tried");
  }

  @Test
  void refusesAnInputThatIsTheProtocolsOwn() {
    Cli run = Cli.run("mcp", "-f", "-");
    assertThat(run.exitCode()).isEqualTo(ExitCode.BAD_INPUT);
    assertThat(run.err()).contains("standard input carries the protocol");
    assertThat(run.out()).isEmpty();
  }
}
