package dev.berth.api.cli;

/** A failure whose message is all that the user needs. */
public final class CommandException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int exitCode;

  /** The code is one of {@link ExitCode}'s. */
  public CommandException(int exitCode, String message) {
    super(message);
    this.exitCode = exitCode;
  }

  public static CommandException badInput(String message) {
    return new CommandException(ExitCode.BAD_INPUT, message);
  }

  /** Refuses the command's input or usage if it is wrong. */
  public static void refuseIf(boolean wrong, String message) {
    if (wrong) {
      throw badInput(message);
    }
  }

  /** The same, for a condition that must hold. */
  public static void require(boolean holds, String complaint) {
    refuseIf(!holds, complaint);
  }

  int exitCode() {
    return exitCode;
  }
}
