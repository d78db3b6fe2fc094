package dev.berth.api.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.berth.api.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MigrateCommandTest {
  private static final Path SAMPLE = Cli.PROJECT.resolve("samples/weighted-migration");
  private static final String PATCH = "propagationpolicy_shop_shop.yaml";

  @TempDir Path folder;

  private static Cli migrate(Path clusters, Object... options) {
    Stream<Object> command =
        Stream.of(
            "migrate",
            "-f",
            clusters,
            SAMPLE.resolve("bindings.yaml"),
            SAMPLE.resolve("policies.yaml"),
            "--from",
            "frankfurt-old",
            "--to",
            "frankfurt-new",
            "--step",
            "25%");
    return Cli.run(Stream.concat(command, Stream.of(options)).toArray());
  }

  @Test
  void theSampleGivesItsExpectedWavesAndPatch() throws IOException {
    assertThat(migrate(SAMPLE.resolve("clusters.yaml"), "--patches", folder).out())
        .isEqualTo(Files.readString(SAMPLE.resolve("migration.txt")));
    assertThat(folder.resolve("wave-01").resolve(PATCH))
        .hasSameTextualContentAs(SAMPLE.resolve("wave-01.txt"));
    assertThat(migrate(SAMPLE.resolve("clusters.yaml"), "--patches", folder).err())
        .contains("must be a new or empty folder");
  }

  @Test
  void eachPatchMakesTheSchedulerDoWhatItsWaveSays() throws IOException {
    Path patches = folder.resolve("patches");
    JsonNode waves =
        migrate(SAMPLE.resolve("clusters.yaml"), "--patches", patches, "-o", "json")
            .json()
            .path("waves");
    assertThat(waves).hasSize(4);
    ObjectMapper yaml = new YAMLMapper();
    yaml.configOverride(ArrayNode.class).setMergeable(false);
    for (int wave = 0; wave < waves.size(); wave++) {
      JsonNode policy =
          yaml.readerForUpdating(yaml.readTree(SAMPLE.resolve("policies.yaml").toFile()))
              .readValue(patches.resolve("wave-0" + (wave + 1)).resolve(PATCH).toFile());
      Path patched = Files.writeString(folder.resolve("policy.json"), policy.toString());
      JsonNode plan =
          Cli.run(
                  "plan",
                  "-f",
                  SAMPLE.resolve("clusters.yaml"),
                  SAMPLE.resolve("bindings.yaml"),
                  patched,
                  "-o",
                  "json")
              .json();
      assertThat(plan.path("placements").findValues("clusters"))
          .isEqualTo(waves.get(wave).findValues("to"));
    }
  }

  @Test
  void itStopsBeforeTheWaveThatDoesNotFit() throws IOException {
    Path small =
        Files.writeString(
            folder.resolve("clusters.yaml"),
            Files.readString(SAMPLE.resolve("clusters.yaml")).replace("\"64\"", "\"20\""));
    JsonNode result = migrate(small, "-o", "json").json();
    assertThat(result.path("waves")).hasSize(2);
    assertThat(result.at("/notes/0").asText())
        .isEqualTo("The migration stops at 50%: at 75%, frankfurt-new is short of 4 cpu.");
  }

  @Test
  void anUnknownClusterIsExitTwo() {
    Cli run = Cli.run("migrate", "-f", SAMPLE, "--from", "oslo", "--to", "rome");
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("no cluster \"oslo\"", "no cluster \"rome\"");
  }
}
