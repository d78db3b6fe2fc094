package dev.berth.api.http;

import static dev.berth.api.http.Manifests.binding;
import static dev.berth.api.http.Manifests.cluster;
import static dev.berth.api.http.TestServer.eventually;
import static dev.berth.api.http.TestServer.ok;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.api.cli.CommandException;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clients that stall or leave, and a loop that dies. */
class WaitingTest {
  private static final int LARGEST = 100_000;

  @TempDir Path data;

  private TestServer server(Duration stall) {
    return new TestServer(
        data,
        new Settings(InetAddress.getLoopbackAddress(), 0, Tokens.NONE, null, LARGEST, 64, stall),
        List.of());
  }

  private static Socket begin(TestServer berth, String framing, String body) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), berth.server.uri().getPort());
    socket.setSoTimeout(120_000);
    socket
        .getOutputStream()
        .write(
            ("POST /v1/plan HTTP/1.1\r\nHost: localhost\r\n" + framing + "\r\n\r\n" + body)
                .getBytes(US_ASCII));
    return socket;
  }

  private static Socket declaring(TestServer berth, int length, String body) throws IOException {
    return begin(berth, "Content-Length: " + length, body);
  }

  private static Socket chunked(TestServer berth, int sent) throws IOException {
    return begin(
        berth,
        "Transfer-Encoding: chunked",
        Integer.toHexString(sent) + "\r\n" + "#".repeat(sent) + "\r\n");
  }

  @Test
  @SuppressWarnings("try")
  void onlyBytesThatArriveCountAndTheyNeverShutOutASmallRequest()
      throws IOException, InterruptedException {
    String large = cluster("paris", 9, 0) + "#".repeat(LARGEST / 2);
    try (TestServer berth = server(Duration.ofMinutes(10))) {
      try (Socket one = declaring(berth, LARGEST, "#");
          Socket other = declaring(berth, LARGEST, "#")) {
        ok(berth.post("/v1/objects", large));
      }
      try (Socket one = chunked(berth, LARGEST - 100);
          Socket other = chunked(berth, LARGEST - 100);
          Socket third = chunked(berth, LARGEST - 100)) {
        // Whichever comes last is refused.
        List<Socket> uploads = List.of(one, other, third);
        eventually(() -> uploads.stream().anyMatch(WaitingTest::answered));
        Socket refused = uploads.stream().filter(WaitingTest::answered).findFirst().orElseThrow();
        assertThat(new String(refused.getInputStream().readNBytes(12), US_ASCII)).endsWith("429");
        ok(berth.post("/v1/schedule", binding("ns", "small", 1, "")));
      }
      eventually(() -> berth.post("/v1/objects", large).statusCode() == 200);
    }
  }

  private static boolean answered(Socket socket) {
    try {
      return socket.getInputStream().available() > 0;
    } catch (IOException closed) {
      return true;
    }
  }

  @Test
  void aStalledUploadIsAnsweredAndItsConnectionClosed() throws IOException {
    try (TestServer berth = server(Duration.ofMillis(100));
        Socket declared = declaring(berth, 500, "#");
        Socket endless = chunked(berth, 10)) {
      for (Socket each : List.of(declared, endless)) {
        assertThat(new String(each.getInputStream().readAllBytes(), US_ASCII))
            .startsWith("HTTP/1.1 408")
            .contains("the body has stalled");
      }
    }
  }

  @Test
  void noBodyMayOutgrowTheHeap() {
    Settings generous =
        new Settings(InetAddress.getLoopbackAddress(), 0, Tokens.NONE, null, Integer.MAX_VALUE, 1);

    assertThat((long) generous.largestBody())
        .isLessThanOrEqualTo(Runtime.getRuntime().maxMemory() / 8);
  }

  @Test
  void aDeadLoopEndsTheServer() throws InterruptedException {
    Service service = TestServer.service(data, List.of());
    FutureTask<Boolean> serving =
        new FutureTask<>(
            () -> {
              Serving.run(Settings.loopback(Tokens.NONE), service, List.of());
              return true;
            });
    new Thread(serving).start();
    eventually(service::ready);

    var unused =
        service
            .loop()
            .commitReviewed(
                (fleet, rules) -> {
                  throw new StackOverflowError("on purpose");
                });

    assertThatThrownBy(serving::get)
        .cause()
        .hasMessageContaining("on purpose")
        .isInstanceOf(CommandException.class);
  }

  @Test
  void aPlanEndsWithItsClientAndHoldsUpNoDryRunMeanwhile()
      throws IOException, InterruptedException {
    String body = cluster("paris", 9, 0) + binding("ns", "web", 1, "");
    int threads = Math.max(2, Runtime.getRuntime().availableProcessors());
    CompletableFuture<Boolean> gate = new CompletableFuture<>();
    try (TestServer berth = server(Duration.ofMinutes(10))) {
      ok(berth.post("/v1/objects", cluster("paris", 9, 0)));
      try {
        for (int i = 0; i < threads; i++) {
          berth.server.bean(Requests.class).bodyPlanners().execute(gate::join);
        }
        try (Socket client = declaring(berth, body.length(), body)) {
          ok(berth.post("/v1/schedule?dryRun=true", binding("ns", "web", 1, "")));
          client.shutdownOutput();
          assertThat(client.getInputStream().read())
              .as("the server has seen it leave")
              .isEqualTo(-1);
        }
      } finally {
        gate.complete(true);
      }
      eventually(
          () -> berth.get("/metrics").body().contains("route=\"POST /v1/plan\",status=\"408\""));
    }
  }
}
