package dev.berth.api.http;

import dev.berth.api.Berth;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** {@code berth serve} in a process of its own, which a test can kill. */
final class ServerProcess {
  private ServerProcess() {}

  static Process start(Path data, Path seed) throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Dberth.cache=" + System.getProperty("berth.cache"),
            "-Dorg.sqlite.tmpdir=" + data,
            "-cp",
            System.getProperty("java.class.path"),
            Berth.class.getName(),
            "serve",
            "--port",
            "0",
            "--solver",
            "fast",
            "--data",
            data.toString(),
            "-f",
            seed.toString())
        .redirectErrorStream(true)
        .start();
  }

  static URI awaitReady(Process server) throws IOException {
    BufferedReader log = server.inputReader(StandardCharsets.UTF_8);
    for (String line = log.readLine(); line != null; line = log.readLine()) {
      String message = line.startsWith("{") ? TestServer.json(line).get("message").asText() : "";
      if (message.startsWith("listening on ")) {
        return URI.create(message.substring("listening on ".length()));
      }
    }
    throw new AssertionError("the server ended before it was ready");
  }
}
