package dev.berth.adapters.loop;

import org.jspecify.annotations.Nullable;

/** The store cannot be opened, read or written. Its message says why, for the operator. */
public final class StoreException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public StoreException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
