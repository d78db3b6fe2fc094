package dev.berth.api.service;

/** A limit on waiting work is reached. The same request may succeed later. */
public final class BusyException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public BusyException(String message) {
    super(message, null, false, false);
  }
}
