package dev.berth.api.cli;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command or a group of its options. Picocli tells it which command line it is part of. */
public abstract class CommandPart {
  /** The topmost command, which has the terminal for all below it. */
  public interface Root {
    Terminal terminal();
  }

  @Spec private @Nullable CommandSpec spec;

  /** The command that is being run, with the options of all its parts. */
  protected final CommandSpec command() {
    return Objects.requireNonNull(spec).commandLine().getCommandSpec();
  }

  protected final Terminal terminal() {
    return ((Root) command().root().userObject()).terminal();
  }
}
