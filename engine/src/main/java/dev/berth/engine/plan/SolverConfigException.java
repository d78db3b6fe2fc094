package dev.berth.engine.plan;

/** A solver configuration that Timefold cannot use. This is bad input. */
public final class SolverConfigException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public SolverConfigException(String message, Throwable cause) {
    super(message, cause);
  }
}
