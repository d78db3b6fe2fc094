package dev.berth.api.cli;

import dev.berth.engine.rebalance.Operation;
import picocli.CommandLine.Option;

/** The {@code --detailed-exit-code} option. */
public final class DetailedExitCode {
  @Option(
      names = "--detailed-exit-code",
      description =
          "Exit with 4 if the plan moves or starts anything, and with 0 if there is nothing to do.")
  private boolean wanted;

  /** The exit code of a command that yielded this operation and failed no check. */
  public int of(Operation operation) {
    boolean moves = operation.waves().stream().anyMatch(wave -> !wave.moves().isEmpty());
    return wanted && moves ? ExitCode.MOVES : ExitCode.DONE;
  }
}
