package dev.berth.api;

import dev.berth.api.cli.ApplyCommand;
import dev.berth.api.cli.CommandPart;
import dev.berth.api.cli.CompletionCommand;
import dev.berth.api.cli.DrillCommand;
import dev.berth.api.cli.ExplainCommand;
import dev.berth.api.cli.FailoverCommand;
import dev.berth.api.cli.Failures;
import dev.berth.api.cli.MigrateCommand;
import dev.berth.api.cli.OnboardCommand;
import dev.berth.api.cli.PlanCommand;
import dev.berth.api.cli.RebalanceCommand;
import dev.berth.api.cli.RulesCommand;
import dev.berth.api.cli.SimulateCommand;
import dev.berth.api.cli.SnapshotCommand;
import dev.berth.api.cli.StatusCommand;
import dev.berth.api.cli.Terminal;
import dev.berth.api.http.ServeCommand;
import dev.berth.api.mcp.McpCommand;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ScopeType;

/** The {@code berth} command. */
@Command(
    name = "berth",
    description = "Places workloads on a fleet of Kubernetes clusters, by rules and jointly.",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Berth.Version.class,
    sortOptions = false,
    usageHelpWidth = 100)
public final class Berth implements CommandPart.Root {
  private static final List<Class<?>> COMMANDS =
      List.of(
          PlanCommand.class,
          RebalanceCommand.class,
          MigrateCommand.class,
          FailoverCommand.class,
          DrillCommand.class,
          SimulateCommand.class,
          OnboardCommand.class,
          StatusCommand.class,
          ExplainCommand.class,
          RulesCommand.class,
          SnapshotCommand.class,
          ApplyCommand.class,
          ServeCommand.class,
          McpCommand.class,
          CompletionCommand.class);

  private final Terminal terminal;

  private Berth(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Terminal terminal() {
    return terminal;
  }

  public static void main(String[] args) {
    if (args.length == 0 || !args[0].equals("serve")) {
      silenceLogging();
    }
    System.exit(run(Terminal.ofProcess(), args));
  }

  /** Only the server logs, and the other commands start sooner with no logger to set up. */
  static void silenceLogging() {
    System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
    System.setProperty("slf4j.internal.verbosity", "WARN");
  }

  /** Runs one command and gives its exit code. */
  public static int run(Terminal terminal, String... args) {
    try {
      CommandLine line = new CommandLine(new Berth(terminal));
      commandsFor(args).forEach(line::addSubcommand);
      line.setOut(terminal.outWriter())
          .setErr(terminal.err())
          .setColorScheme(
              CommandLine.Help.defaultColorScheme(terminal.colour() ? Ansi.ON : Ansi.OFF))
          .setExpandAtFiles(false)
          .setCaseInsensitiveEnumValuesAllowed(true)
          .setParameterExceptionHandler((failure, given) -> Failures.report(failure, terminal))
          .setExecutionExceptionHandler(
              (failure, command, parsed) -> Failures.report(failure, terminal));
      // The launcher sets this when it is called as kubectl-berth.
      if (Boolean.getBoolean("berth.plugin")) {
        line.setCommandName("kubectl berth");
      }
      return line.execute(args);
    } catch (RuntimeException | Error failure) {
      return Failures.report(failure, terminal);
    }
  }

  /** Reading every command's options takes a tenth of a short run, so only the named one is. */
  private static List<Class<?>> commandsFor(String... args) {
    return COMMANDS.stream()
        .filter(each -> args.length > 0 && each.getAnnotation(Command.class).name().equals(args[0]))
        .filter(each -> each != CompletionCommand.class)
        .findFirst()
        .<List<Class<?>>>map(List::of)
        .orElse(COMMANDS);
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Berth.class.getPackage().getImplementationVersion();
      return new String[] {"berth " + Objects.requireNonNullElse(version, "(not packaged)")};
    }
  }
}
