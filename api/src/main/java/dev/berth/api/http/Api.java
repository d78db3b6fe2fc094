package dev.berth.api.http;

import dev.berth.api.service.Tokens.Access;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Describes a route, once, for the guard that admits requests and for the OpenAPI description. A
 * route without it asks for a read-write token.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@interface Api {
  /** What it does. */
  String value();

  /** The token that it asks for. A dry run never asks for more than a read-only one. */
  Access access();

  /** The only parameters that it takes. */
  Parameter[] query() default {};

  /** The schema of its body, if it has one. */
  String body() default "";

  /** The schema of its answer, or else the answer's media type. */
  String answer() default "";

  int status() default 200;
}
