package dev.berth.api.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.api.service.Tokens;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A server with an operator and two teams, each of whose tokens is its name five times. */
final class Callers implements AutoCloseable {
  static final String OPERATOR = "root";
  static final String VISION = "vision";
  static final String SPEECH = "speech";

  static final String LINES =
      line(OPERATOR, "")
          + line(VISION, "namespaces=vision teams=research")
          + line(SPEECH, "namespaces=speech");

  final Path tokens;
  final TestServer berth;

  Callers(Path data, List<Path> rules) throws IOException {
    tokens = Files.writeString(data.resolve("tokens"), LINES);
    berth = new TestServer(data, Settings.loopback(Tokens.read(tokens)), rules);
  }

  static String line(String name, String scope) {
    return "read-write %s name=%s %s\n".formatted(name.repeat(5), name, scope);
  }

  /** The route is a method and a target, and the headers are names and values by turns. */
  HttpRequest.Builder request(String caller, String route, String body, String... headers) {
    String[] parts = route.split(" ", 2);
    HttpRequest.Builder request =
        berth
            .to(parts[1])
            .method(parts[0], BodyPublishers.ofString(body))
            .header("Authorization", "Bearer " + caller.repeat(5));
    return headers.length == 0 ? request : request.headers(headers);
  }

  HttpResponse<String> send(String caller, String route, String body, String... headers) {
    return TestServer.send(request(caller, route, body, headers));
  }

  JsonNode ok(String caller, String route, String body) {
    return TestServer.ok(send(caller, route, body));
  }

  JsonNode get(String caller, String target) {
    return ok(caller, "GET " + target, "");
  }

  /** The lines of a stream that is open once this returns. */
  Stream<String> events(String caller, String query) throws IOException, InterruptedException {
    return TestServer.CLIENT
        .send(
            request(caller, "GET /v1/events" + query, "").build(),
            HttpResponse.BodyHandlers.ofLines())
        .body();
  }

  @Override
  public void close() {
    berth.close();
  }
}
