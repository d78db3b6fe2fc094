package dev.berth.api.http;

import io.micronaut.http.HttpStatus;

/** A request that is answered with a problem document of this status. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  final HttpStatus status;

  public Refusal(HttpStatus status, String detail) {
    super(detail, null, false, false);
    this.status = status;
  }

  public static Refusal notFound(Object what) {
    return new Refusal(HttpStatus.NOT_FOUND, "there is no " + what);
  }
}
