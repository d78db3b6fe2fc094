package dev.berth.api.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.condition.OS.WINDOWS;

import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;

class SearchProgressTest {
  private static Terminal terminal(StringWriter err) {
    return new Terminal(
        InputStream.nullInputStream(),
        OutputStream.nullOutputStream(),
        new PrintWriter(err),
        false,
        false);
  }

  @Test
  void drawsOnOneLineAndWipesIt() {
    StringWriter err = new StringWriter();
    SearchProgress watch = new SearchProgress(terminal(err), "placed");
    watch.improved(1200, 3000);
    watch.draw();
    watch.close();
    watch.draw();
    assertThat(err.toString())
        .contains("1,200 of 3,000 placed")
        .doesNotContain("\n")
        .endsWith("\r\033[K");
  }

  /** A search that ends only when it is asked to. */
  static final class EndlessSearch {
    private EndlessSearch() {}

    public static void main(String[] args) throws InterruptedException {
      try (SearchProgress watch = new SearchProgress(terminal(new StringWriter()), "placed")) {
        System.out.println("searching");
        while (!watch.stopRequested()) {
          Thread.sleep(5);
        }
        System.out.println("stopping");
        Thread.sleep(60_000);
      }
    }
  }

  @Test
  @Timeout(60)
  @DisabledOnOs(WINDOWS)
  void theFirstCtrlCStopsTheSearchAndTheSecondTheProcess() throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    // A build run in the background inherits an ignored SIGINT, which a shell cannot restore.
    Process search =
        new ProcessBuilder(
                "perl",
                "-e",
                "$SIG{INT} = 'DEFAULT'; exec @ARGV",
                java,
                "-cp",
                System.getProperty("java.class.path"),
                EndlessSearch.class.getName())
            .start();
    try (var out = search.inputReader(StandardCharsets.UTF_8)) {
      assertThat(out.readLine()).isEqualTo("searching");
      pressCtrlC(search);
      assertThat(out.readLine()).isEqualTo("stopping");
      pressCtrlC(search);
      assertThat(search.waitFor(30, TimeUnit.SECONDS)).isTrue();
      assertThat(search.exitValue()).isEqualTo(130);
    } finally {
      search.destroyForcibly();
    }
  }

  private static void pressCtrlC(Process process) throws Exception {
    new ProcessBuilder("sh", "-c", "kill -INT " + process.pid()).start().waitFor();
  }
}
