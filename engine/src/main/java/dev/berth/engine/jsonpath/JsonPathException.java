package dev.berth.engine.jsonpath;

/** A template that is malformed, or that does not fit the data. */
public final class JsonPathException extends Exception {
  private static final long serialVersionUID = 1L;

  JsonPathException(String message) {
    super(message);
  }
}
