package dev.berth.api.http;

import dev.berth.api.service.Tokens.Access;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Consumes;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Describes a route, once, for the guard that admits requests and for the OpenAPI description. A
 * route without it asks for an operator's read-write token.
 *
 * <p>A route with it takes a body of any declared type, since the body's own text tells JSON from
 * YAML.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@Consumes(MediaType.ALL)
@interface Api {
  /** What it does. */
  String value();

  /** What else a caller should know. */
  String details() default "";

  /** The token that it asks for. A dry run never asks for more than a read-only one. */
  Access access();

  /**
   * Whether a token that is limited to namespaces may call it. The guard then refuses another
   * {@code namespace} in the path or query, and passes a JSON answer through {@code Redaction}. The
   * route itself must list and count only what {@link Requests#caller} sees.
   */
  boolean scoped() default false;

  /** The only parameters that it takes. */
  Parameter[] query() default {};

  /** The headers that it heeds. */
  RequestHeader[] headers() default {};

  /** What its body holds, if it has one; {@code Object} for what is not Berth's own. */
  Class<?> body() default void.class;

  /** The media type of its answer. The method's return type says what a JSON answer holds. */
  String media() default MediaType.APPLICATION_JSON;

  /** The statuses that come with that answer, and not with a problem. */
  int[] status() default 200;
}
