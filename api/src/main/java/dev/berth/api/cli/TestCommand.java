package dev.berth.api.cli;

import static dev.berth.api.cli.CommandException.badInput;

import dev.berth.adapters.report.Page;
import dev.berth.adapters.rules.RuleTests;
import dev.berth.adapters.rules.TestReport;
import dev.berth.engine.rules.RuleException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code berth rules test}. */
@Command(
    name = "test",
    description = "Run the cases in the .test.yaml files beside some rules.",
    footer = {
      "%nExits with 1 if a case fails, if there is no test, or if no case fires a rule "
          + "of the folder. A case's own clusters replace its file's, its data replaces the "
          + ".data.yaml of that name, and its files are relative to the test file. --now is "
          + "the time of the cases that set none."
    })
public final class TestCommand extends Subcommand {
  private static final long WATCH_MILLIS = 250;

  @Mixin private final FolderOptions rules = new FolderOptions();
  @Mixin private final NowOption time = new NowOption();

  @Option(
      names = {"-v", "--verbose"},
      description = "List the cases that pass too.")
  private boolean verbose;

  @Option(names = "--strict", description = "Fail if there is a rule that no case fires.")
  private boolean strict;

  @Option(
      names = "--junit",
      paramLabel = "FILE",
      description = "Also write the results as JUnit XML.")
  private @Nullable Path junit;

  @Option(names = "--watch", description = "Run again whenever a file changes, until Ctrl-C.")
  private boolean watch;

  @Override
  public Integer call() throws IOException {
    if (junit != null) {
      InputGuard.check(command(), "--junit", junit);
    }
    List<Path> folders = rules.folders();
    String seen = RuleTests.stamp(folders);
    int exitCode = runOnce(folders);
    try {
      while (watch) {
        terminal().note("Watching for changes. Ctrl-C stops.");
        seen = awaitChange(folders, seen);
        try {
          exitCode = runOnce(folders);
        } catch (RuleException unlisted) {
          exitCode = Failures.report(unlisted, terminal());
        }
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
    return exitCode;
  }

  /** Polls, since file events do not cross the mounts of containers and network drives. */
  private static String awaitChange(List<Path> folders, String seen) throws InterruptedException {
    String last = seen;
    while (true) {
      Thread.sleep(WATCH_MILLIS);
      String now = RuleTests.stamp(folders);
      // Two equal looks in a row mean that the editor has finished saving.
      if (!now.equals(seen) && now.equals(last)) {
        return now;
      }
      last = now;
    }
  }

  private int runOnce(List<Path> folders) throws IOException {
    RuleTests.TestRun report =
        RuleTests.run(folders, rules.library(), rules.modes(), time.orPresent());
    Page page = terminal().page();
    TestReport.write(report, page, verbose);
    terminal().print(page);
    if (junit != null) {
      writeJUnit(report, junit);
    }
    return report.passed() && (!strict || report.unfired().isEmpty())
        ? ExitCode.DONE
        : ExitCode.CHECK_FAILED;
  }

  private static void writeJUnit(RuleTests.TestRun report, Path file) {
    try {
      Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
      try (OutputStream out = Files.newOutputStream(file)) {
        TestReport.writeJUnit(report, out);
      }
    } catch (IOException unwritable) {
      throw badInput(
          "--junit " + file + " cannot be written (" + unwritable.getClass().getSimpleName() + ")");
    }
  }
}
