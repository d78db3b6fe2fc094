package dev.berth.api.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.condition.OS.WINDOWS;

import dev.berth.api.Cli;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@DisabledOnOs(WINDOWS)
class CompletionCommandTest {
  private static final String PRESS_TAB =
      """
      source "$0"
      COMP_LINE=$1 COMP_WORDS=($1)
      COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
      _complete_berth 2>/dev/null
      echo "${COMPREPLY[@]}"
      """;

  @ParameterizedTest
  @CsvSource({
    "berth reb, rebalance",
    "berth rules che, check",
    "berth plan --time, --time-limit",
    "berth plan -o j, json",
    "berth plan --solver th, thorough",
    "berth rebalance --goal cos, cost",
    "berth plan --library chea, cheapest-first"
  })
  void bashCompletes(String typed, String offered, @TempDir Path folder) throws Exception {
    Path script = Files.writeString(folder.resolve("script"), Cli.run("completion", "bash").out());
    Process bash = new ProcessBuilder("bash", "-c", PRESS_TAB, script.toString(), typed).start();
    assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8).strip()).isEqualTo(offered);
  }

  @Test
  void anotherShellIsRefused() {
    Cli run = Cli.run("completion", "fish");
    assertThat(run.exitCode()).isEqualTo(ExitCode.BAD_INPUT);
    assertThat(run.err()).containsIgnoringCase("zsh");
  }
}
