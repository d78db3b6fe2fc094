package dev.berth.api.http;

import static dev.berth.api.http.TestServer.json;
import static dev.berth.api.http.TestServer.ok;
import static dev.berth.api.http.TestServer.problem;
import static dev.berth.api.http.TestServer.send;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.api.mcp.ToolsContract;
import dev.berth.api.service.Tokens;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class McpControllerTest extends ToolsContract {
  private static final String READ = "r".repeat(20);
  private static final String WRITE = "w".repeat(20);
  private static final String PING = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}";

  private TestServer berth;

  @BeforeAll
  void start(@TempDir Path data) throws IOException {
    Path tokens =
        Files.writeString(data.resolve("tokens"), "read-only " + READ + "\nread-write " + WRITE);
    berth = new TestServer(data, Settings.loopback(Tokens.read(tokens)), List.of());
    ok(send(to("/v1/objects", WRITE).POST(BodyPublishers.ofFile(FLEET))));
    connect(
        HttpClientStreamableHttpTransport.builder(berth.server.uri().toString())
            .requestBuilder(HttpRequest.newBuilder().header("Authorization", "Bearer " + READ))
            .build());
  }

  @AfterAll
  void stop() {
    berth.close();
  }

  private HttpRequest.Builder to(String target, String token) {
    return berth.to(target).header("Authorization", "Bearer " + token);
  }

  private HttpRequest.Builder message(String text) {
    return to("/mcp", READ).POST(BodyPublishers.ofString(text));
  }

  @Test
  void speaksStreamableHttpWithoutStreams() {
    assertThat(ok(send(message(PING))).has("result")).isTrue();
    assertThat(send(message(PING.replace("\"id\":1,", ""))).statusCode()).isEqualTo(202);
    problem(send(to("/mcp", READ)), 405);
    problem(send(message(PING).header("MCP-Protocol-Version", "1999-01-01")), 400);
    HttpResponse<String> malformed = send(message("{"));
    assertThat(malformed.statusCode()).isEqualTo(400);
    assertThat(json(malformed.body()).at("/error/code").asInt()).isEqualTo(-32700);
  }

  @Test
  void aPreviewNamesTheJobThatAPersonCanReview() {
    String route = call("preview_rebalance", Map.of()).get("wholePlan").asText();
    assertThat(ok(send(to(route.replace("GET ", ""), READ))).at("/result/moves").asInt())
        .isEqualTo(1);
  }

  @Test
  void withoutTokensAPageOfAnotherOriginIsRefused(@TempDir Path data) {
    try (TestServer open = new TestServer(data)) {
      HttpRequest.Builder ping = open.to("/mcp").POST(BodyPublishers.ofString(PING));
      problem(send(ping.header("Origin", "https://example.com")), 403);
    }
  }
}
