package dev.berth.api.cli;

/** The exit codes of every command. */
public final class ExitCode {
  /** Done, with pending bindings or without. */
  public static final int DONE = 0;

  /** A check that was asked for failed. */
  public static final int CHECK_FAILED = 1;

  /** Bad input or usage. */
  public static final int BAD_INPUT = 2;

  /** Anything else. */
  public static final int FAULT = 3;

  /** Done, and there are moves. Only with {@code --detailed-exit-code}. */
  public static final int MOVES = 4;

  private ExitCode() {}
}
