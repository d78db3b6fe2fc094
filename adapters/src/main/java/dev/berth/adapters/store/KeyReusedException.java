package dev.berth.adapters.store;

/** An {@link IdempotencyKey} that came with another request than at first. */
public final class KeyReusedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  KeyReusedException(String message) {
    super(message);
  }
}
