package dev.berth.engine.rebalance;

/** An operation was asked for with a goal, cluster or figure that makes no sense: bad input. */
public final class BadOperationException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public BadOperationException(String message) {
    super(message);
  }
}
