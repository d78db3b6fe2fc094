package dev.berth.api.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.api.Cli;
import dev.berth.api.Fleets;
import dev.berth.engine.plan.InvalidPlanException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailuresTest {
  @TempDir Path folder;

  private static void assertRefused(Cli run, String... mentions) {
    assertThat(run.err())
        .startsWith("error: ")
        .contains(mentions)
        .doesNotContain("\tat ", "Exception");
    assertThat(run.exitCode()).isEqualTo(ExitCode.BAD_INPUT);
    assertThat(run.out()).isEmpty();
  }

  @ParameterizedTest(name = "berth {0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          plna                          | Did you mean plan?
          plan                          | give -f
          plan -f - --sead 1            | Did you mean --seed?
          plan -f -o json               | -f needs a file
          plan -f=a.yaml b -f c.yaml    | a.yaml
          plan -f - -o xml              | BINDINGS
          plan -f - --seed x            | --seed
          plan -f - --time-limit 10     | with a unit
          plan -f - --time-limit 0s     | between 1ms and a year
          plan -f - --solver quick      | none of fast, default, thorough, karmada
          plan -f no-such-file.yaml     | no-such-file.yaml
          plan -f - --rules no-such-dir | no-such-dir
          plan -f - --library nothing   | nothing
          serve --port 70000            | between 0 and 65535
          """)
  void misuseIsExitTwoAndSaysWhatToDo(String arguments, String mention) {
    assertRefused(Cli.runWithInput(Fleets.STRANDED, (Object[]) arguments.split(" ", -1)), mention);
  }

  @Test
  void noCommandListsTheCommands() {
    assertRefused(Cli.run(), "plan", "serve");
  }

  @Test
  void anEmptyPathIsNotTheCurrentFolder() {
    assertRefused(Cli.run("plan", "-f", ""), "empty path");
  }

  @Test
  void badInputListsEveryProblemWithFileObjectAndField() throws IOException {
    Path file = Files.writeString(folder.resolve("fleet.yaml"), Fleets.BROKEN);
    assertRefused(
        Cli.run("plan", "-f", file), "fleet.yaml", "paris", "cpu", "web-job", "spec.replicas");
  }

  @Test
  void aRuleThatDoesNotCompileIsNamedByItsFile() throws IOException {
    Files.writeString(folder.resolve("typo.drl"), Fleets.DENY_PARIS.replace("name ==", "nmae =="));
    assertRefused(
        Cli.runWithInput(Fleets.STRANDED, "plan", "-f", "-", "--rules", folder),
        "typo.drl",
        "nmae");
  }

  @Test
  void otherFailuresAreExitThreeWithNoStackTrace() {
    assertThat(faultOf(new IllegalStateException("\033boom")))
        .contains("a fault in Berth", "\\u001bboom");
    assertThat(faultOf(new InvalidPlanException(List.of("paris is over"))))
        .contains("verifier", "paris");
    assertThat(faultOf(new CompletionException(new OutOfMemoryError()))).contains("-Xmx");
    assertThat(faultOf(new IOException("No space left on device"))).contains("No space left");
    assertThat(faultOf(new UncheckedIOException(new IOException("Broken pipe")))).isEmpty();
  }

  private static String faultOf(Throwable failure) {
    StringWriter err = new StringWriter();
    Terminal terminal =
        new Terminal(
            InputStream.nullInputStream(),
            OutputStream.nullOutputStream(),
            new PrintWriter(err),
            false,
            false);
    assertThat(Failures.report(failure, terminal)).isEqualTo(ExitCode.FAULT);
    assertThat(err.toString()).doesNotContain("\tat ");
    return err.toString();
  }
}
