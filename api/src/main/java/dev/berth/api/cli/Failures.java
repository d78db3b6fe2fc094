package dev.berth.api.cli;

import dev.berth.adapters.input.BadInputException;
import dev.berth.adapters.kube.ControlPlaneException;
import dev.berth.adapters.report.Text;
import dev.berth.engine.plan.InvalidPlanException;
import dev.berth.engine.plan.SolverConfigException;
import dev.berth.engine.rebalance.BadOperationException;
import dev.berth.engine.rules.RuleException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletionException;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The one place where a failure becomes a message and an exit code. */
public final class Failures {
  private Failures() {}

  /** Tells the user what went wrong, and gives the exit code. */
  public static int report(Throwable thrown, Terminal terminal) {
    Throwable failure = unwrap(thrown);
    if (System.getenv("BERTH_DEBUG") != null) {
      failure.printStackTrace(terminal.err());
    }
    if (failure instanceof ParameterException misuse) {
      return usage(misuse, terminal);
    }
    if (failure instanceof BadInputException bad) {
      bad.problems().forEach(problem -> terminal.note("error: " + problem));
      return ExitCode.BAD_INPUT;
    }
    if (failure instanceof RuleException
        || failure instanceof BadOperationException
        || failure instanceof SolverConfigException) {
      error(failure, terminal);
      return ExitCode.BAD_INPUT;
    }
    if (failure instanceof CommandException known) {
      error(known, terminal);
      return known.exitCode();
    }
    if (failure instanceof ControlPlaneException) {
      error(failure, terminal);
    } else if (failure instanceof IOException) {
      // A reader such as head that has seen enough needs no message.
      if (!"Broken pipe".equals(failure.getMessage())) {
        terminal.note("error: reading or writing failed: " + failure.getMessage());
      }
    } else if (failure instanceof OutOfMemoryError) {
      terminal.note(
          "error: out of memory at "
              + Text.number(Runtime.getRuntime().maxMemory() >> 20)
              + " MiB; allow more with BERTH_JAVA_OPTS=-Xmx<size>");
    } else {
      Object what = failure instanceof InvalidPlanException ? failure.getMessage() : failure;
      terminal.note("error: a fault in Berth: " + what);
      terminal.note("Run again with BERTH_DEBUG=1 for a stack trace to report.");
    }
    return ExitCode.FAULT;
  }

  private static Throwable unwrap(Throwable thrown) {
    Throwable cause = thrown.getCause();
    boolean wrapper =
        thrown instanceof CompletionException
            || thrown instanceof UncheckedIOException
            || thrown instanceof CommandLine.ExecutionException;
    return wrapper && cause != null ? unwrap(cause) : thrown;
  }

  private static void error(Throwable failure, Terminal terminal) {
    ("error: " + failure.getMessage()).lines().forEach(terminal::note);
  }

  private static int usage(ParameterException misuse, Terminal terminal) {
    terminal.note("error: " + misuse.getMessage());
    CommandLine command = misuse.getCommandLine();
    if (misuse instanceof UnmatchedArgumentException unknown
        && !unknown.getSuggestions().isEmpty()) {
      terminal.note("Did you mean " + unknown.getSuggestions().get(0) + "?");
    }
    if (command.getSubcommands().isEmpty()) {
      terminal.note("See " + command.getCommandSpec().qualifiedName() + " --help.");
    } else {
      command.usage(terminal.err(), CommandLine.Help.Ansi.OFF);
    }
    return ExitCode.BAD_INPUT;
  }
}
