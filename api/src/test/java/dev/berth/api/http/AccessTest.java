package dev.berth.api.http;

import static dev.berth.api.http.TestServer.ok;
import static dev.berth.api.http.TestServer.problem;
import static dev.berth.api.http.TestServer.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.adapters.input.BadInputException;
import dev.berth.api.cli.CommandException;
import dev.berth.api.service.Tokens;
import java.io.IOException;
import java.net.InetAddress;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class AccessTest {
  private static final String READ = "r".repeat(20);
  private static final String WRITE = "w".repeat(20);

  /** The routes that take a body or an order, and still change nothing. */
  private static final Set<String> HARMLESS =
      Set.of("POST /mcp", "POST /v1/plan", "POST /v1/jobs/rebalance", "POST /v1/jobs/drill");

  private static TestServer berth;
  private static JsonNode description;

  @BeforeAll
  static void start(@TempDir Path data) throws IOException {
    Path tokens =
        Files.writeString(
            data.resolve("tokens"),
            "\ufeff# ours\r\nread-only " + READ + "\r\n\r\nread-write\t" + WRITE + " # ci\r\n");
    berth = new TestServer(data, Settings.loopback(Tokens.read(tokens)), List.of());
    description = ok(send(request("GET /v1/openapi.json", READ)));
  }

  @AfterAll
  static void stop() {
    berth.close();
  }

  private static HttpRequest.Builder request(String route, String token) {
    String[] parts = route.replaceAll("\\{\\w+}", "x").split(" ", 2);
    HttpRequest.Builder request = berth.to(parts[1]).method(parts[0], BodyPublishers.noBody());
    return token.isEmpty() ? request : request.header("Authorization", "Bearer " + token);
  }

  /** Only the head is awaited, since one route never ends. */
  private static int status(String route, String token) throws IOException, InterruptedException {
    var response =
        TestServer.CLIENT.send(request(route, token).build(), BodyHandlers.ofInputStream());
    response.body().close();
    return response.statusCode();
  }

  static List<String> routes() {
    List<String> routes = new ArrayList<>();
    description
        .get("paths")
        .properties()
        .forEach(
            path ->
                path.getValue()
                    .fieldNames()
                    .forEachRemaining(
                        method ->
                            routes.add(method.toUpperCase(Locale.ROOT) + " " + path.getKey())));
    return routes;
  }

  @ParameterizedTest
  @MethodSource("routes")
  void everyRouteAsksForTheTokenThatItShould(String route)
      throws IOException, InterruptedException {
    if (route.startsWith("GET /health")) {
      assertThat(status(route, "")).isEqualTo(200);
      return;
    }
    if (route.equals("GET /") || route.startsWith("GET /ui/")) {
      assertThat(status(route.replace("{file}", "dashboard.js"), "")).isEqualTo(200);
      return;
    }
    problem(send(request(route, "")), 401);
    problem(send(request(route, WRITE + "x")), 401);
    if ((route.startsWith("GET") && !route.equals("GET /v1/backup")) || HARMLESS.contains(route)) {
      assertThat(status(route, READ)).isIn(200, 202, 400, 404);
    } else {
      problem(send(request(route, READ)), 403);
      assertThat(status(route, WRITE)).isIn(200, 400, 404);
    }
  }

  @Test
  void aCallerCanLearnWhetherItMayWrite() {
    assertThat(ok(send(request("GET /v1/access", READ))).get("access").asText())
        .isEqualTo("read-only");
    assertThat(ok(send(request("GET /v1/access", WRITE))).get("access").asText())
        .isEqualTo("read-write");
  }

  @Test
  void aReadOnlyTokenMayDoADryRunAndNothingThatOnlyLooksLikeOne() {
    String binding = Manifests.binding("ns", "web", 1, "");
    ok(send(request("POST /v1/schedule?dryRun=true", READ).POST(BodyPublishers.ofString(binding))));
    problem(
        send(
            request("POST /v1/schedule?dryRun=true&dryRun=false", READ)
                .POST(BodyPublishers.ofString(binding))),
        400);
    problem(send(request("POST /v1/bindings/ns/web/resume?dryRun=true", READ)), 403);
    problem(send(request("GET /v1/nothing", "")), 401);
    assertThat(ok(send(request("GET /v1/objects", READ))).get("items")).isEmpty();
  }

  @Test
  void theDescriptionAndTheManualHaveTheSameRoutes() throws IOException {
    String manual =
        Files.readString(Path.of(System.getProperty("berth.project"), "docs", "api.md"));
    assertThat(
            Pattern.compile("`([A-Z]+ /\\S*)`")
                .matcher(
                    manual.substring(manual.indexOf("## Routes"), manual.indexOf("## Changing")))
                .results()
                .map(row -> row.group(1)))
        .containsExactlyInAnyOrderElementsOf(routes());
    assertThat(description.findValuesAsText("$ref"))
        .isNotEmpty()
        .allMatch(target -> description.at(target.substring(1)).isObject());
    assertThat(description.findValuesAsText("operationId")).doesNotHaveDuplicates();
  }

  @Test
  void anAddressBeyondLoopbackNeedsTokens() {
    assertThatThrownBy(
            () ->
                new Settings(InetAddress.getByAddress(new byte[4]), 0, Tokens.NONE, null, 1024, 1))
        .isInstanceOf(CommandException.class)
        .hasMessageContaining("needs --tokens");
  }

  @Test
  void aFaultyTokensFileIsRefusedWithoutShowingAToken(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("tokens"), "admin " + READ + "\nread-only short\n" + WRITE + "\n");
    assertThatThrownBy(() -> Tokens.read(file))
        .isInstanceOfSatisfying(
            BadInputException.class, bad -> assertThat(bad.problems()).hasSize(3))
        .hasMessageNotContainingAny(READ, WRITE, "short");
    assertThatThrownBy(() -> Tokens.read(Files.writeString(file, "# none yet\n")))
        .hasMessageContaining("has no token");
  }
}
