package dev.berth.adapters.store;

/**
 * A request that does not go with what is stored, such as one with a stale {@code resourceVersion}.
 */
public final class ConflictException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public ConflictException(String message) {
    super(message);
  }
}
