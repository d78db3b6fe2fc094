package dev.berth.api.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.adapters.input.Source;
import dev.berth.adapters.report.Json;
import dev.berth.adapters.report.PlacementDocument;
import dev.berth.api.Cli;
import dev.berth.api.service.Service;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The service does what its manual says, and what the command line does. */
class ManualTest {
  private static final Path PROJECT = Path.of(System.getProperty("berth.project"));

  /** A command with its indented lines, and the part of its answer under it. */
  private static final Pattern EXAMPLE = Pattern.compile("(?m)^\\$ (.*\\n(?: .*\\n)*)([^$`].*)?");

  private static final String BETWEEN = "=====";

  @TempDir Path data;

  @ParameterizedTest
  @ValueSource(strings = {"docs/calling-the-service.md", "docs/api.md"})
  void theCurlExamplesGiveTheAnswersShown(String page) throws IOException, InterruptedException {
    assumeTrue(
        new ProcessBuilder("sh", "-c", "command -v curl").start().waitFor() == 0,
        "curl is not installed");
    List<MatchResult> examples =
        EXAMPLE.matcher(Files.readString(PROJECT.resolve(page))).results().toList();
    assertThat(examples).hasSizeGreaterThan(5);
    try (TestServer berth = new TestServer(data)) {
      String script =
          examples.stream()
              .map(each -> each.group(1) + "echo " + BETWEEN + "\n")
              .collect(Collectors.joining());
      Path output = data.resolve("output");
      ProcessBuilder shell =
          new ProcessBuilder("sh", "-ec", script)
              .directory(PROJECT.toFile())
              .redirectErrorStream(true)
              .redirectOutput(output.toFile());
      shell.environment().putAll(Map.of("BERTH", berth.server.uri().toString(), "no_proxy", "*"));
      Process run = shell.start();
      run.waitFor(2, TimeUnit.MINUTES);
      run.destroyForcibly();
      String[] answers = Files.readString(output).split(BETWEEN, -1);
      for (int at = 0; at < examples.size(); at++) {
        assertThat(answers[at])
            .as(examples.get(at).group(1))
            .contains(Objects.requireNonNullElse(examples.get(at).group(2), ""));
      }
    }
  }

  static List<Path> samples() throws IOException {
    try (Stream<Path> folders = Files.list(PROJECT.resolve("samples"))) {
      return folders.filter(Files::isDirectory).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("samples")
  void aSampleGetsTheSamePlanAsFromTheCommandLineAndItsExportIsSettled(Path sample)
      throws IOException {
    List<Path> rules = Stream.of(sample.resolve("rules")).filter(Files::exists).toList();
    List<String> arguments =
        new ArrayList<>(List.of("plan", "-o", "json", "-f", sample.toString()));
    rules.forEach(folder -> arguments.addAll(List.of("--rules", folder.toString())));
    JsonNode planned = TestServer.json(Cli.run(arguments.toArray()).out()).get("placements");
    assertThat(planned).isNotEmpty();
    try (Service service = TestServer.service(data, rules)) {
      service.start(List.of(Source.of(sample)));
      List<JsonNode> served =
          service.loop().state().bindings().values().stream()
              .map(
                  entry ->
                      TestServer.json(
                          new String(
                              Json.bytes(PlacementDocument.of(entry.latest())),
                              StandardCharsets.UTF_8)))
              .toList();
      assertThat(served)
          .extracting(ManualTest::outcome)
          .containsExactlyElementsOf(planned.valueStream().map(ManualTest::outcome).toList());

      arguments.set(4, "-");
      String export =
          service.store().export().stream()
              .flatMap(row -> row.manifests().stream())
              .map(each -> new String(each, StandardCharsets.UTF_8))
              .collect(Collectors.joining("\n"));
      JsonNode again =
          TestServer.json(Cli.runWithInput(export, arguments.toArray()).out()).get("placements");
      assertThat(again.findValues("clusters")).isEqualTo(planned.findValues("clusters"));
    }
  }

  /** Looking at a binding again turns Placed into Kept, and may change the numbers of a reason. */
  private static List<String> outcome(JsonNode placement) {
    return Stream.of("namespace", "name", "status", "clusters", "rule")
        .map(field -> placement.path(field).toString().replace("Kept", "Placed"))
        .toList();
  }
}
