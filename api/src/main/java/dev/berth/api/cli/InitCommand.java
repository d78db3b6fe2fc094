package dev.berth.api.cli;

import dev.berth.adapters.report.Page;
import dev.berth.adapters.rules.RuleScaffold;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code berth rules init}. */
@Command(name = "init", description = "Write a working rule and its test.")
public final class InitCommand extends Subcommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "DIR",
      description = "Where to write them. Default: the current folder.")
  private Path folder = Path.of(".");

  @Override
  public Integer call() throws IOException {
    Page page = terminal().page();
    RuleScaffold.writeTo(folder).forEach(file -> page.line("wrote " + file));
    page.line("Next: berth rules test " + folder);
    terminal().print(page);
    return ExitCode.DONE;
  }
}
