package dev.berth.api.live;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.api.Berth;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** {@code berth serve --kubeconfig} in a process of its own, under the shipped RBAC. */
final class Replica implements AutoCloseable {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final Pattern LISTENING = Pattern.compile("listening on (http://[0-9.:]+)");

  final Process process;
  private final Path log;

  Replica(Plane plane, Object... flags) throws IOException {
    log = Files.createTempFile(plane.folder, "berth", ".log");
    ProcessBuilder builder =
        new ProcessBuilder(
            Stream.concat(
                    Stream.of(
                        Path.of(System.getProperty("java.home"), "bin", "java"),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-Djava.util.concurrent.ForkJoinPool.common.parallelism=4",
                        "-Dberth.cache=" + System.getProperty("berth.cache"),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Berth.class.getName(),
                        "serve",
                        "--port=0",
                        "--kubeconfig",
                        plane.berthConfig),
                    Stream.of(flags))
                .map(String::valueOf)
                .toList());
    builder.environment().remove("KUBERNETES_SERVICE_HOST");
    process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
  }

  String log() {
    return Plane.read(log);
  }

  /** Waits until it is ready, and gives its address. */
  String ready() {
    Plane.await("berth to start", () -> !process.isAlive() || LISTENING.matcher(log()).find());
    Matcher address = LISTENING.matcher(log());
    assertThat(address.find()).as(log()).isTrue();
    return address.group(1);
  }

  static HttpResponse<String> send(String method, String address, String body) {
    return HTTP.sendAsync(
            HttpRequest.newBuilder(URI.create(address))
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .timeout(Duration.ofMinutes(2))
                .build(),
            HttpResponse.BodyHandlers.ofString())
        .join();
  }

  JsonNode call(String method, String route, String body, int status) {
    HttpResponse<String> response = send(method, ready() + route, body);
    assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
    try {
      return Plane.JSON
          .reader()
          .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .readTree(response.body());
    } catch (IOException malformed) {
      throw new UncheckedIOException(malformed);
    }
  }

  JsonNode get(String route) {
    return call("GET", route, "", 200);
  }

  boolean leads() {
    return get("/v1/status").get("leader").asBoolean();
  }

  /** Waits until it has looked at each of so many bindings. */
  void awaitIdle(int bindings) {
    Plane.eventually(
        () -> {
          JsonNode status = get("/v1/status");
          assertThat(status.get("bindings").asInt()).isEqualTo(bindings);
          assertThat(status.get("backlog").asInt()).isZero();
        });
  }

  /** Waits until it has taken in a cluster's use, reservations apart. */
  void awaitUse(String cluster, int cpu) {
    Plane.await(
        "the report of " + cluster,
        () ->
            get("/v1/status")
                .get("clusters")
                .valueStream()
                .anyMatch(
                    each ->
                        each.get("name").asText().equals(cluster)
                            && each.at("/allocatable/cpu").asInt() > 0
                            && each.at("/used/cpu").asInt() - each.at("/reserved/cpu").asInt()
                                == cpu));
  }

  /** As the kubelet stops a pod. */
  void stop() {
    process.destroy();
    Plane.await("berth to stop", () -> !process.isAlive());
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
