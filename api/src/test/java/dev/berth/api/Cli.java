package dev.berth.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.berth.api.cli.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What one {@code berth} command, run in this JVM, gave. */
public record Cli(int exitCode, String out, String err) {
  /** The root of the checkout. */
  public static final Path PROJECT = Path.of(System.getProperty("berth.project", ".."));

  public static Cli run(Object... args) {
    return runWithInput("", args);
  }

  public static Cli runWithInput(String input, Object... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    StringWriter err = new StringWriter();
    InputStream in = new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8));
    int exitCode =
        Berth.run(
            new Terminal(in, out, new PrintWriter(err, true), false, false),
            Stream.of(args).map(String::valueOf).toArray(String[]::new));
    return new Cli(exitCode, out.toString(StandardCharsets.UTF_8), err.toString());
  }

  /** Standard output of a command that succeeded, as JSON. */
  public JsonNode json() {
    assertThat(exitCode).as(err).isZero();
    try {
      return new ObjectMapper().readTree(out);
    } catch (IOException malformed) {
      throw new AssertionError("not JSON: " + out, malformed);
    }
  }
}
