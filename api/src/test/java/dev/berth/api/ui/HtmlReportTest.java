package dev.berth.api.ui;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.berth.api.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HtmlReportTest {
  private static Cli plan(String format) {
    return Cli.run("plan", "-f", Scene.FLEET, "--rules", Scene.RULES, "-o", format);
  }

  private static String between(String start, String end, String html) {
    int from = html.indexOf(start) + start.length();
    return html.substring(from, html.indexOf(end, from));
  }

  @Test
  void aReportOfAFolderTellsItsFilesFromEditedOnes(@TempDir Path folder) throws IOException {
    Files.copy(Scene.FLEET, folder.resolve("fleet.yaml"));
    Path lines = Files.writeString(folder.resolve("more.jsonl"), "");
    String first = inputOf(folder);
    Files.writeString(Files.createDirectory(folder.resolve(".github")).resolve("ci.yml"), "unread");
    assertThat(inputOf(folder)).contains("2 files in " + folder).isEqualTo(first);
    Files.writeString(lines, "\n");
    assertThat(inputOf(folder)).isNotEqualTo(first);
  }

  @Test
  void aReportNamesAFileThatSwitchesBuiltInRulesOff(@TempDir Path rules) throws IOException {
    Path empty = Files.writeString(rules.resolve("taints.drl"), "");
    String html = Cli.run("plan", "-f", Scene.FLEET, "--rules", rules, "-o", "html").out();
    assertThat(between("<dt>Rules</dt>", "</dd>", html))
        .endsWith("the built-in rules</p><p>and " + empty + "</p>");
  }

  private static String inputOf(Path folder) {
    return between("<dt>Input</dt>", "</dd>", Cli.run("plan", "-f", folder, "-o", "html").out());
  }

  @Test
  void aReportHoldsTheJsonAndTheTableAndNoMarkupOfTheUsers() throws IOException {
    String html = plan("html").out();
    assertThat(new ObjectMapper().readTree(between("data-encoding=\"plain\">", "</script>", html)))
        .isEqualTo(plan("json").json());
    assertThat(between("<pre class=\"source\">", "</pre>", html))
        .contains("3 bindings on 3 clusters", "&lt;script&gt;")
        .doesNotContain("<");
    assertThat(Pattern.compile("(?i)</?script|<!--").matcher(html).results()).hasSize(4);
    assertThat(between("Content-Security-Policy\" content=\"", "\"", html))
        .startsWith("default-src 'none';")
        .contains(
            Assets.hash(between("<script>", "</script>", html)),
            Assets.hash(between("<style>", "</style>", html)))
        .doesNotContain("unsafe");
    assertThat(plan("html").out()).isEqualTo(html);
  }
}
