package dev.berth.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples of docs/install.md, compiled and run with only the engine's own dependencies. */
class LibraryExampleTest {
  private static final String IMPORTS =
      "import dev.berth.engine.plan.*; import dev.berth.engine.rules.*;\n";
  private static final String NOT_DUBLIN =
      """
      rule "not-dublin"
      when
          $workload : Workload()
          $cluster : Cluster(name == "dublin")
      then
          verdicts.deny($workload, $cluster, "not there");
      end
      """;

  @TempDir Path folder;

  @Test
  void theExamplePrintsWhatTheManualSays() throws Exception {
    assertThat(run(blocks("java").get(0))).isEqualToNormalizingNewlines(blocks("text").get(0));
  }

  @Test
  void aCallersOwnRuleCounts() throws Exception {
    String withRule =
        blocks("java")
            .get(0)
            .replace("Planner.plan(fleet)", "plan")
            .replace("for (", "String text = args[0];\n" + blocks("java").get(1) + "for (");
    assertThat(run(IMPORTS + withRule, NOT_DUBLIN)).contains("ml/train PENDING []");
  }

  private static List<String> blocks(String language) throws IOException {
    Path page = Path.of(System.getProperty("berth.project", ".."), "docs", "install.md");
    return Pattern.compile("(?ms)^```" + language + "\\R(.*?)^```")
        .matcher(Files.readString(page))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  private String run(String source, String... args) throws Exception {
    Path file = Files.writeString(folder.resolve("Example.java"), source);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", file.toString()))
        .isZero();
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream before = System.out;
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      System.setOut(new PrintStream(printed, true, UTF_8));
      loader.loadClass("Example").getMethod("main", String[].class).invoke(null, (Object) args);
    } finally {
      System.setOut(before);
    }
    return printed.toString(UTF_8);
  }
}
