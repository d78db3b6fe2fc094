package dev.berth.api.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.api.Cli;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Team;
import dev.berth.engine.model.Workload;
import dev.berth.engine.needs.Template;
import dev.berth.engine.rules.Data;
import dev.berth.engine.verdict.Clusters;
import dev.berth.engine.verdict.Verdicts;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the examples of the reference pages, and checks that they leave nothing out. */
class ReferenceTest {
  private static final String REFERENCE = "rules-reference.md";

  /** Public for Java's or the engine's sake. */
  private static final Set<String> PLUMBING =
      Set.of("equals", "hashCode", "toString", "builder", "toBuilder", "matches", "mismatch");

  @TempDir Path folder;

  static Stream<Arguments> examples() throws IOException {
    List<Arguments> examples = new ArrayList<>();
    for (String page : List.of(REFERENCE, "rules-testing.md")) {
      String rules = "";
      for (Markdown.Block block : Markdown.blocks(page)) {
        if (block.language().equals("yaml")) {
          examples.add(Arguments.of(rules, block.text()));
          rules = "";
        } else {
          assertThat(rules).as("a rule with no test").isEmpty();
          rules = block.text();
        }
      }
      assertThat(rules).as("a rule with no test").isEmpty();
    }
    return examples.stream();
  }

  @ParameterizedTest(name = "example {index}")
  @MethodSource("examples")
  void anExamplePassesItsTest(String rules, String test) throws IOException {
    Files.writeString(folder.resolve("example.drl"), rules);
    Files.writeString(folder.resolve("example.test.yaml"), test);

    Cli result = Cli.run("rules", "test", folder, "--strict");

    assertThat(result.exitCode()).as(result.out() + result.err()).isZero();
  }

  @Test
  void everyConditionInTheTableCompiles() throws IOException {
    String table = section("## Writing conditions");
    StringBuilder rules = new StringBuilder();
    for (String row : table.lines().filter(line -> line.startsWith("| `")).toList()) {
      for (Matcher code =
              Pattern.compile("`([^`]+)`").matcher(row.substring(0, row.indexOf("` | ") + 1));
          code.find(); ) {
        String written = code.group(1);
        String pattern =
            written.matches(".*\\b[A-Z]\\w+\\(.*")
                ? written
                : (written.startsWith("zones") ? "Cluster(" : "Workload(") + written + ")";
        rules.append(
            "rule \"r%d\" when %s %s then end\n"
                .formatted(
                    rules.length(), pattern.startsWith("$w ") ? "" : "$w : Workload()", pattern));
      }
    }
    Files.writeString(folder.resolve("conditions.drl"), rules);

    assertThat(Cli.run("rules", "check", folder).out())
        .matches("\\d\\d+ rules in 1 file: no errors\n");
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        Workload.class,
        Cluster.class,
        Placement.class,
        ResourceType.class,
        Quota.class,
        Team.class,
        Data.class,
        Template.class
      })
  void everyFieldOfAFactIsListed(Class<?> fact) throws IOException {
    assertListed(fact, section("### " + fact.getSimpleName()));
  }

  @ParameterizedTest
  @ValueSource(classes = {Verdicts.class, Clusters.class})
  void everyVerdictAndSetOfClustersIsListed(Class<?> vocabulary) throws IOException {
    assertListed(vocabulary, section("## Verdicts"));
  }

  private static void assertListed(Class<?> type, String text) {
    assertThat(
            Arrays.stream(type.getMethods())
                .filter(method -> method.getDeclaringClass() != Object.class)
                .map(Method::getName))
        .filteredOn(
            name ->
                !PLUMBING.contains(name)
                    && !Pattern.compile("[`.]" + name + "[`(]").matcher(text).find())
        .as("what docs/%s does not say of %s", REFERENCE, type.getSimpleName())
        .isEmpty();
  }

  private static String section(String heading) throws IOException {
    String page = Markdown.page(REFERENCE);
    String rest = page.substring(page.indexOf("\n" + heading + "\n") + heading.length());
    return rest.split("\n#{2," + heading.indexOf(' ') + "} ", 2)[0];
  }
}
