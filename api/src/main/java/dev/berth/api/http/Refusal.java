package dev.berth.api.http;

import io.micronaut.http.HttpStatus;

/** A request that is answered with a problem document of this status. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  final HttpStatus status;

  Refusal(HttpStatus status, String detail) {
    super(detail, null, false, false);
    this.status = status;
  }

  static Refusal notFound(Object what) {
    return new Refusal(HttpStatus.NOT_FOUND, "there is no " + what);
  }
}
