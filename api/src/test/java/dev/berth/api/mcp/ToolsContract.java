package dev.berth.api.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.berth.api.Cli;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.TextContent;
import io.modelcontextprotocol.spec.McpSchema.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What the SDK's own client must get from each tool, over any transport. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class ToolsContract {
  /** On 8 cpu in each of dublin and paris, web runs where train must, and huge fits nowhere. */
  protected static final Path FLEET =
      Cli.PROJECT.resolve("api/src/test/resources/dev/berth/api/mcp/fleet.yaml");

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String JOB =
      """
      apiVersion: batch/v1
      kind: Job
      metadata: {namespace: %s, name: tune}
      spec:
        parallelism: %s
        template: {spec: {containers: [{name: main, resources: {requests: {cpu: 1}}}]}}
      """;

  private McpSyncClient client;

  protected void connect(McpClientTransport transport) {
    Duration patience = Duration.ofMinutes(3);
    client =
        McpClient.sync(transport).initializationTimeout(patience).requestTimeout(patience).build();
    assertThat(client.initialize().serverInfo().name()).isEqualTo("berth");
  }

  @AfterAll
  protected void disconnect() {
    client.closeGracefully();
  }

  private CallToolResult send(String tool, Map<String, Object> arguments) {
    return client.callTool(CallToolRequest.builder(tool).arguments(arguments).build());
  }

  private static String text(CallToolResult result) {
    return ((TextContent) result.content().get(0)).text();
  }

  protected JsonNode call(String tool, Map<String, Object> arguments) {
    CallToolResult result = send(tool, arguments);
    assertThat(result.isError()).as(text(result)).isFalse();
    JsonNode answer = JSON.valueToTree(result.structuredContent());
    assertThat(text(result)).isEqualTo(answer.toString());
    return answer;
  }

  protected static List<String> names(JsonNode list) {
    return list.valueStream().map(each -> each.get("name").asText()).toList();
  }

  @Test
  void theToolsAreTheManualsAndOnlyRead() throws IOException {
    List<Tool> tools = client.listTools().tools();
    assertThat(tools).allMatch(tool -> tool.annotations().readOnlyHint());
    assertThat(tools.stream().map(Tool::name))
        .hasSize(6)
        .containsExactlyElementsOf(
            Pattern.compile("`([a-z]+_[a-z]+)`")
                .matcher(Files.readString(Cli.PROJECT.resolve("docs/mcp.md")))
                .results()
                .map(row -> row.group(1))
                .toList());
  }

  @Test
  void summarisesTheFleet() {
    JsonNode answer = call("summarise_fleet", Map.of());
    assertThat(answer.at("/summary/bindings").asInt()).isEqualTo(3);
    assertThat(answer.at("/summary/pending").asInt()).isEqualTo(2);
    assertThat(answer.at("/summary/allocatable/cpu").asText()).isEqualTo("16");
    assertThat(answer.at("/clusters/1/used/cpu").asText()).isEqualTo("4");
    assertThat(names(answer.get("clusters"))).containsExactly("dublin", "paris");
    assertThat(answer.has("omitted")).isFalse();
  }

  @Test
  void listsWhatIsPendingPageByPage() {
    JsonNode first = call("list_pending", Map.of("limit", 1));
    assertThat(first.get("total").asInt()).isEqualTo(2);
    assertThat(first.get("more").asText()).contains("offset 1");
    JsonNode second = call("list_pending", Map.of("offset", first.get("nextOffset").asInt()));
    assertThat(names(first.get("placements"))).containsExactly("huge-job");
    assertThat(names(second.get("placements"))).containsExactly("train-job");
    assertThat(second.has("nextOffset")).isFalse();
    assertThat(call("list_pending", Map.of("namespace", "shop")).get("placements")).isEmpty();
    assertThat(call("list_pending", Map.of("rule", "quota")).get("placements")).isEmpty();
  }

  @Test
  void explainsAsTheCommandDoes() {
    JsonNode answer = call("explain_workload", Map.of("workload", "train"));
    JsonNode command = Cli.run("explain", "train", "-f", FLEET, "-o", "json").json();
    assertThat(answer.at("/clusters/0/obstacles/0/rule").asText()).isEqualTo("cluster-capacity");
    assertThat(answer.get("remedies")).isNotEmpty().isEqualTo(command.get("remedies"));
    assertThat(answer.get("clusters")).containsExactlyInAnyOrderElementsOf(command.get("clusters"));
    JsonNode one = call("explain_workload", Map.of("workload", "ml/train", "cluster", "dublin"));
    assertThat(names(one.get("clusters"))).containsExactly("dublin");
  }

  @Test
  void triesAManifestAndKeepsNothing() {
    JsonNode before = call("summarise_fleet", Map.of());
    JsonNode fits = call("try_manifest", Map.of("manifest", JOB.formatted("ml", 6)));
    assertThat(names(fits.get("placements"))).containsExactly("tune-job");
    assertThat(fits.at("/placements/0/clusters"))
        .hasToString("[{\"name\":\"dublin\",\"replicas\":6}]");
    JsonNode waits = call("try_manifest", Map.of("manifest", JOB.formatted("ml", 13)));
    assertThat(waits.at("/placements/0/status").asText()).isEqualTo("Pending");
    JsonNode unselected = call("try_manifest", Map.of("manifest", JOB.formatted("other", 1)));
    assertThat(unselected.at("/warnings/0").asText()).startsWith("nothing to place");
    assertThat(call("summarise_fleet", Map.of())).isEqualTo(before);
  }

  @Test
  void aTriedBindingStandsInForTheFleetsOwnAndKeepsItsClusters() throws IOException {
    String web = Files.readString(FLEET).split("---\n", -1)[2];
    String larger = web.replaceAll("  clusters: .*\n", "").replace("replicas: 4", "replicas: 5");
    JsonNode placement = call("try_manifest", Map.of("manifest", larger)).at("/placements/0");
    assertThat(placement.get("before")).hasToString("[{\"name\":\"paris\",\"replicas\":4}]");
    assertThat(placement.get("clusters")).hasToString("[{\"name\":\"paris\",\"replicas\":5}]");
  }

  @Test
  void runsADrillAsTheCommandDoes() {
    JsonNode answer = call("run_drill", Map.of("lose", List.of("paris", "region=eu")));
    JsonNode command =
        Cli.run("drill", "-f", FLEET, "--lose", "region=eu", "--no-quotas", "-o", "json").json();
    assertThat(answer.get("survives").asBoolean()).isFalse();
    assertThat(names(answer.get("losses"))).containsExactly("region=eu", "paris");
    assertThat(answer.at("/losses/0")).isEqualTo(command.at("/losses/0"));
  }

  @Test
  void previewsARebalanceAndMovesNothing() {
    JsonNode answer = call("preview_rebalance", Map.of());
    assertThat(answer.get("moves").asInt()).isEqualTo(1);
    assertThat(names(answer.get("steps"))).containsExactly("web-deployment", "train-job");
    assertThat(answer.at("/goals/0/after").asInt()).isEqualTo(1);
    assertThat(call("preview_rebalance", Map.of("maxMoves", 0)).get("steps")).isEmpty();
    assertThat(call("list_pending", Map.of()).get("total").asInt()).isEqualTo(2);
  }

  static Stream<Arguments> mistakes() {
    return Stream.of(
        Arguments.of("explain_workload", Map.of("workload", "trian"), "train"),
        Arguments.of("explain_workload", Map.of("workload", "train", "cluster", "rome"), "rome"),
        Arguments.of("explain_workload", Map.of(), "workload"),
        Arguments.of("list_pending", Map.of("limit", 501), "500"),
        Arguments.of("list_pending", Map.of("namspace", "ml"), "namspace"),
        Arguments.of("try_manifest", Map.of("manifest", "kind: [Job"), "manifest"),
        Arguments.of("try_manifest", Map.of("manifest", JOB.formatted("ml", "x")), "parallelism"),
        Arguments.of("run_drill", Map.of("lose", List.of("rome")), "no cluster \"rome\""),
        Arguments.of("preview_rebalance", Map.of("goals", List.of("tidy")), "place-pending"));
  }

  @ParameterizedTest
  @MethodSource("mistakes")
  void aMistakeIsAnsweredInWords(String tool, Map<String, Object> arguments, String named) {
    CallToolResult result = send(tool, arguments);
    assertThat(result.isError()).isTrue();
    assertThat(text(result)).contains(named);
  }
}
