package dev.berth.api.service;

/** A request that is beyond its caller's scope. */
public final class ForbiddenException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public ForbiddenException(String message) {
    super(message, null, false, false);
  }
}
