package dev.berth.api.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.berth.adapters.rules.RuleLoader;
import dev.berth.api.Cli;
import dev.berth.api.Fleets;
import dev.berth.api.cli.CommandException;
import dev.berth.engine.plan.PlanOptions;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Also the check that Micronaut, Jackson, Drools and Timefold work on one class path. */
class ServerTest {
  private static final int LARGEST_BODY = 50_000;
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private static PlanService service;
  private static Server server;

  @BeforeAll
  static void start() throws IOException {
    service = new PlanService(RuleLoader.load(List.of(), List.of()), false, PlanOptions.defaults());
    service.warmUp();
    server = Server.start(0, LARGEST_BODY, service);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static HttpRequest.Builder to(String target) {
    return HttpRequest.newBuilder(server.uri().resolve(target)).timeout(Duration.ofSeconds(60));
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) {
    return CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
  }

  private static HttpResponse<String> post(String target, String body) {
    return send(to(target).POST(BodyPublishers.ofString(body)));
  }

  private static JsonNode problem(HttpResponse<String> response, int status) throws IOException {
    assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
    assertThat(response.headers().firstValue("Content-Type")).contains("application/problem+json");
    JsonNode document = new ObjectMapper().readTree(response.body());
    assertThat(document.get("status").asInt()).isEqualTo(status);
    return document;
  }

  @Test
  void isHealthy() {
    HttpResponse<String> response = send(to("/health"));
    assertThat(response.statusCode()).isEqualTo(200);
    assertThat(response.body()).isEqualTo("{\"status\":\"UP\"}");
  }

  @ParameterizedTest
  @CsvSource({"default, json", "karmada, json", "fast, bindings"})
  void answersAsTheCommandLineDoes(String solver, String output) {
    Cli cli =
        Cli.runWithInput(Fleets.STRANDED, "plan", "-f", "-", "--solver", solver, "-o", output);
    assertThat(cli.out()).contains("late-job");
    assertThat(post("/v1/plan?solver=" + solver + "&output=" + output, Fleets.STRANDED).body())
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
            to("/v1/plan")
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
          CLIENT.sendAsync(
              to("/v1/plan").POST(body).build(), HttpResponse.BodyHandlers.ofString()));
    }
    String alone = post("/v1/plan", Fleets.STRANDED).body();
    for (int i = 0; i < answers.size(); i++) {
      assertThat(answers.get(i).join().body())
          .contains("Placed")
          .isEqualTo(alone.replace("late", "n" + i));
    }
  }

  @Test
  void badInputListsEveryProblem() throws IOException {
    JsonNode problems = problem(post("/v1/plan", Fleets.BROKEN), 400).get("problems");
    assertThat(problems.findValuesAsText("object").toString()).contains("paris", "web-job");
    assertThat(problems.findValuesAsText("field")).hasSize(2).contains("spec.replicas");
  }

  @Test
  void aSolverIsNeverAFileAndAMisspeltParameterIsRefused() throws IOException {
    JsonNode refusal =
        problem(
            post("/v1/plan?solver=../solver-config/fast.xml&ouptut=bindings", Fleets.STRANDED),
            400);
    assertThat(refusal.findValuesAsText("field")).containsExactly("ouptut", "solver");
  }

  @Test
  void aBodyPastTheLimitIsRefusedWithOrWithoutALength() throws IOException {
    String body = Fleets.STRANDED + "#".repeat(LARGEST_BODY);
    problem(post("/v1/plan", body), 413);
    problem(
        send(to("/v1/plan").POST(BodyPublishers.fromPublisher(BodyPublishers.ofString(body)))),
        413);
  }

  @Test
  void wrongRoutesAndMethodsAreProblemDocuments() throws IOException {
    problem(send(to("/v1/nothing")), 404);
    problem(send(to("/v1/plan")), 405);
  }

  @Test
  void aPortInUseIsSaidPlainly() {
    int taken = server.uri().getPort();
    assertThatThrownBy(() -> Server.start(taken, LARGEST_BODY, service).close())
        .isInstanceOf(CommandException.class)
        .hasMessageContaining("cannot listen on 127.0.0.1:" + taken);
  }
}
