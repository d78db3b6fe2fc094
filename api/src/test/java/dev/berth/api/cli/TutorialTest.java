package dev.berth.api.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.api.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Follows the guides as a reader would, and compares what is printed with what they show. */
class TutorialTest {
  private static final Pattern SAVE = Pattern.compile("(Save this as|Add this to) `([^`]+)`");
  private static final Pattern CHANGE = Pattern.compile("Change `([^`]+)` to `([^`]+)`");

  @TempDir Path home;

  @Test
  void everyStepGivesWhatThePageShows() throws IOException {
    Path edited = home;
    for (Markdown.Block block : Markdown.blocks("rules-tutorial.md")) {
      Matcher change = CHANGE.matcher(block.prose());
      if (change.find()) {
        Files.writeString(
            edited, Files.readString(edited).replace(change.group(1), change.group(2)));
      }
      if (block.language().equals("console")) {
        runAll(block);
        continue;
      }
      Matcher save = SAVE.matcher(block.prose());
      assertThat(save.find()).as("the page says where this goes:%n%s", block.text()).isTrue();
      edited = home.resolve(save.group(2));
      Files.writeString(
          edited,
          block.text(),
          save.group(1).startsWith("Add")
              ? StandardOpenOption.APPEND
              : StandardOpenOption.CREATE_NEW);
    }

    Path sample = Cli.PROJECT.resolve("samples/payments/rules/payments.drl");
    assertThat(Files.readAllLines(sample))
        .hasSizeLessThanOrEqualTo(25)
        .containsSubsequence(Files.readAllLines(home.resolve("policy/payments.drl")));
    assertThat(Cli.run("rules", "test", sample.getParent(), "--strict").exitCode()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"../README.md", "rebalancing.md"})
  void everyCommandPrintsWhatThePageShows(String page) throws IOException {
    List<Markdown.Block> sessions =
        Markdown.blocks(page).stream().filter(block -> block.language().equals("console")).toList();
    assertThat(sessions).isNotEmpty();
    for (Markdown.Block session : sessions) {
      runAll(session);
    }
  }

  private void runAll(Markdown.Block session) throws IOException {
    for (String step : session.text().substring("$ ".length()).split("(?m)^\\$ ", -1)) {
      run(step.lines().toList());
    }
  }

  private void run(List<String> step) throws IOException {
    List<String> words = List.of(step.get(0).split(" ", -1));
    List<Object> arguments = words.stream().skip(1).map(this::located).toList();
    if (words.get(0).equals("rm")) {
      for (Object file : arguments) {
        Files.delete((Path) file);
      }
      return;
    }
    Cli result = Cli.run(arguments.toArray());
    String shown =
        step.stream()
            .skip(1)
            .map(line -> line.equals("...") ? ".*" : Pattern.quote(line + "\n"))
            .collect(Collectors.joining());
    assertThat(result.out().replace(home + home.getFileSystem().getSeparator(), ""))
        .as("%s%n%s", step.get(0), result.err())
        .matches("(?s)" + shown);
    assertThat(result.exitCode()).isEqualTo(step.get(1).matches("(error|FAIL).*") ? 1 : 0);
  }

  private Object located(String word) {
    if (word.startsWith("policy") || word.endsWith(".json")) {
      return home.resolve(word);
    }
    return word.startsWith("samples/") ? Cli.PROJECT.resolve(word) : word;
  }
}
