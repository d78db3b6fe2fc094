package dev.berth.api.http;

import static dev.berth.api.http.TestServer.problem;
import static dev.berth.api.http.TestServer.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.api.Cli;
import dev.berth.api.Fleets;
import dev.berth.api.cli.CommandException;
import dev.berth.api.service.Tokens;
import java.net.InetAddress;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Also the check that Micronaut, Jackson, Drools and Timefold work on one class path. */
class ServerTest {
  private static final int LARGEST_BODY = 50_000;

  private static TestServer berth;

  @BeforeAll
  static void start(@TempDir Path data) {
    berth = new TestServer(data, on(0), List.of());
  }

  private static Settings on(int port) {
    return new Settings(
        InetAddress.getLoopbackAddress(),
        port,
        Tokens.NONE,
        null,
        LARGEST_BODY,
        Settings.LONGEST_QUEUE);
  }

  @AfterAll
  static void stop() {
    berth.close();
  }

  @Test
  void isHealthy() {
    HttpResponse<String> response = send(berth.to("/health"));
    assertThat(response.statusCode()).isEqualTo(200);
    assertThat(response.body()).isEqualTo("{\"status\":\"UP\"}");
  }

  @ParameterizedTest
  @CsvSource({"default, json", "karmada, json", "fast, bindings"})
  void answersAsTheCommandLineDoes(String solver, String output) {
    Cli cli =
        Cli.runWithInput(Fleets.STRANDED, "plan", "-f", "-", "--solver", solver, "-o", output);
    assertThat(cli.out()).contains("late-job");
    assertThat(
            berth.post("/v1/plan?solver=" + solver + "&output=" + output, Fleets.STRANDED).body())
        .isEqualTo(cli.out());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "application/json",
        "application/yaml",
        "application/x-www-form-urlencoded",
        "text/plain"
      })
  void readsTheBodyWhateverTypeIsDeclared(String type) {
    HttpResponse<String> response =
        send(
            berth
                .to("/v1/plan")
                .header("Content-Type", type)
                .POST(BodyPublishers.ofString(Fleets.STRANDED)));
    assertThat(response.body()).contains("\"placed\": 2");
  }

  @Test
  void concurrentRequestsDoNotMix() {
    List<CompletableFuture<HttpResponse<String>>> answers = new ArrayList<>();
    for (int i = 0; i < 16; i++) {
      BodyPublisher body = BodyPublishers.ofString(Fleets.STRANDED.replace("late", "n" + i));
      answers.add(
          TestServer.CLIENT.sendAsync(
              berth.to("/v1/plan").POST(body).build(), HttpResponse.BodyHandlers.ofString()));
    }
    String alone = berth.post("/v1/plan", Fleets.STRANDED).body();
    for (int i = 0; i < answers.size(); i++) {
      assertThat(answers.get(i).join().body())
          .contains("Placed")
          .isEqualTo(alone.replace("late", "n" + i));
    }
  }

  @Test
  void badInputListsEveryProblem() {
    JsonNode problems = problem(berth.post("/v1/plan", Fleets.BROKEN), 400).get("problems");
    assertThat(problems.findValuesAsText("object").toString()).contains("paris", "web-job");
    assertThat(problems.findValuesAsText("field")).hasSize(2).contains("spec.replicas");
  }

  @Test
  void aSolverIsNeverAFileAndAMisspeltParameterIsRefused() {
    JsonNode refusal =
        problem(
            berth.post(
                "/v1/plan?solver=../solver-config/fast.xml&ouptut=bindings", Fleets.STRANDED),
            400);
    assertThat(refusal.findValuesAsText("field")).containsExactly("ouptut", "solver");
  }

  @Test
  void aBodyPastTheLimitIsRefusedWithOrWithoutALength() {
    String body = Fleets.STRANDED + "#".repeat(LARGEST_BODY);
    problem(berth.post("/v1/plan", body), 413);
    problem(
        send(
            berth.to("/v1/plan").POST(BodyPublishers.fromPublisher(BodyPublishers.ofString(body)))),
        413);
  }

  @Test
  void wrongRoutesAndMethodsAreProblemDocuments() {
    problem(send(berth.to("/v1/nothing")), 404);
    problem(send(berth.to("/v1/plan")), 405);
  }

  @Test
  void aPortInUseIsSaidPlainly() {
    int taken = berth.server.uri().getPort();
    assertThatThrownBy(() -> Server.start(on(taken), berth.service).close())
        .isInstanceOf(CommandException.class)
        .hasMessageContaining("cannot listen on 127.0.0.1:" + taken);
  }
}
