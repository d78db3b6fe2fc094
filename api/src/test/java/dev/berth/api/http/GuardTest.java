package dev.berth.api.http;

import static dev.berth.api.http.Manifests.binding;
import static dev.berth.api.http.Manifests.cluster;
import static dev.berth.api.http.TestServer.eventually;
import static dev.berth.api.http.TestServer.ok;
import static dev.berth.api.http.TestServer.problem;
import static dev.berth.api.http.TestServer.send;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.api.service.Tokens;
import dev.berth.engine.plan.Decision;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server with no tokens, and a queue of two. */
class GuardTest {
  private TestServer berth;

  @BeforeEach
  void start(@TempDir Path data) {
    berth =
        new TestServer(
            data,
            new Settings(InetAddress.getLoopbackAddress(), 0, Tokens.NONE, null, 4096, 2),
            List.of());
  }

  @AfterEach
  void stop() {
    berth.close();
  }

  @Test
  void aPageOfAnotherOriginCannotCall() throws IOException {
    Function<String, HttpResponse<String>> from =
        origin ->
            send(
                berth
                    .to("/v1/objects")
                    .header("Origin", origin)
                    .POST(BodyPublishers.ofString(cluster("paris", 1, 0))));
    Stream.of("https://other.example", "http://localhost:1", "null")
        .forEach(origin -> problem(from.apply(origin), 403));
    problem(send(berth.to("/v1/export").header("Sec-Fetch-Site", "cross-site")), 403);
    try (Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), berth.server.uri().getPort())) {
      socket
          .getOutputStream()
          .write(
              "GET /v1/export HTTP/1.1\r\nHost: localhost.other.example\r\nConnection: close\r\n\r\n"
                  .getBytes(StandardCharsets.US_ASCII));
      assertThat(new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
          .startsWith("HTTP/1.1 403");
    }
    assertThat(ok(from.apply(berth.server.uri().toString())).at("/objects/0/result").asText())
        .isEqualTo("created");

    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
      out.write("#".repeat(5000).getBytes(StandardCharsets.US_ASCII));
    }
    problem(
        send(berth.to("/v1/objects").POST(BodyPublishers.ofByteArray(packed.toByteArray()))), 413);
  }

  @Test
  void aFaultOfBerthsOwnIsAProblemThatTellsNothingOfTheCode() {
    berth.server.bean(Requests.class).workers().shutdown();

    assertThat(problem(berth.get("/v1/fleet"), 500).get("detail").asText())
        .isEqualTo("A fault in Berth. The server's log has the cause.");
  }

  @Test
  void aFullQueueIsRefusedAtOnceAndStoppingAnswersWhatIsInIt() throws InterruptedException {
    ok(berth.post("/v1/objects", cluster("paris", 9, 0)));
    CompletableFuture<List<Decision>> gate = new CompletableFuture<>();
    var held = berth.service.loop().commitReviewed((fleet, rules) -> gate.join());
    List<CompletableFuture<HttpResponse<String>>> queued = new ArrayList<>();
    CompletableFuture<Void> stopped;
    try {
      Stream.of("a", "b")
          .forEach(name -> queued.add(berth.postAsync("/v1/schedule", binding("ns", name, 1, ""))));
      eventually(() -> berth.service.store().objects().size() == 3);
      HttpResponse<String> refused = berth.post("/v1/schedule", binding("ns", "c", 1, ""));
      problem(refused, 429);
      assertThat(refused.headers().firstValue("Retry-After")).isPresent();
      ok(berth.get("/health"));

      stopped = CompletableFuture.runAsync(berth.server::close, work -> new Thread(work).start());
      eventually(() -> berth.get("/health/ready").statusCode() == 503);
      ok(berth.get("/health/live"));
      problem(berth.post("/v1/schedule", binding("ns", "c", 1, "")), 503);
    } finally {
      gate.complete(List.of());
    }
    assertThat(queued)
        .extracting(answer -> ok(answer.join()).get("status").asText())
        .containsExactly("Placed", "Placed");
    held.thenCombine(stopped, (decisions, nothing) -> decisions).join();
  }
}
