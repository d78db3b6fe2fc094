package dev.berth.adapters.input.document;

import java.io.IOException;

/** Text that cannot be read any further. The message never quotes it: it may be a Secret. */
public final class UnreadableException extends IOException {
  private static final long serialVersionUID = 1L;

  UnreadableException(String message) {
    super(message);
  }

  UnreadableException(int line, String message) {
    super(line > 0 ? "line " + line + ": " + message : message);
  }
}
