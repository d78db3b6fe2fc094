package dev.berth.api.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.api.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code berth apply} refuses before it connects. */
class ApplyCommandTest {
  private static final String MOVE =
      "{'namespace': 'ml', 'name': 'web', 'from': [{'name': 'a'}], 'to': [{'name': 'b'}]}";
  private static final String PLAN =
      """
      {'format': 'berth-plan', 'version': 1, 'command': 'rebalance', 'rules': '0', 'solver': 'default', 'seed': 0,
       'objects': [{'kind': 'Cluster', 'name': 'b', 'digest': '0'},
                   {'kind': 'ResourceBinding', 'namespace': 'ml', 'name': 'web', 'digest': '0'}],
       'waves': [{'moves': [MOVE]}], 'bindings': [], 'policies': []}
      """;

  @TempDir Path folder;

  private String refusal(String plan) throws IOException {
    Path file = Files.writeString(folder.resolve("plan.json"), plan.replace('\'', '"'));
    Cli run = Cli.run("apply", file, "--kubeconfig", folder.resolve("absent"));
    assertThat(run.exitCode()).as(run.err()).isEqualTo(2);
    return run.err();
  }

  @Test
  void aSoundPlanGetsAsFarAsTheKubeconfigAsWindowsSavesIt() throws IOException {
    assertThat(refusal("\uFEFF" + PLAN.replace("MOVE", MOVE).replace("\n", "\r\n")))
        .contains("absent", "is no file that can be read")
        .doesNotContain("plan.json");
  }

  @ParameterizedTest(name = "{2}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          [MOVE]                    | [MOVE, MOVE]                  | moves[1]: moves ml/web a second time
          [MOVE]                    | [MOVE]}, {'moves': [MOVE]     | waves[1].moves[0].from: is not where an earlier wave leaves ml/web
          'web', 'digest'           | 'api', 'digest'               | moves ml/web, which is not among the plan's objects
          'b', 'digest'             | 'c', 'digest'                 | to[0]: names b, which is not among the plan's objects
          'version': 1              | 'version': '1'                | a version that is a whole number
          'Cluster'                 | 'Secret'                      | objects[0].kind: must be one of
          'policies': []            | 'policies': ['Policy ml/web'] | changes the weights of Policy ml/web
          'bindings': []            | 'bindings': [{'name': 'web'}] | bindings[0].evictions: is required
          """)
  void anEditedPlanIsRefusedByField(String old, String edit, String message) throws IOException {
    assertThat(refusal(PLAN.replace(old, edit).replace("MOVE", MOVE)))
        .contains("plan.json", message);
  }
}
