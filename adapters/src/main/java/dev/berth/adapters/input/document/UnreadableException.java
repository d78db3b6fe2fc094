package dev.berth.adapters.input.document;

import java.io.IOException;

/** Text that cannot be read any further. The message never quotes it: it may be a Secret. */
public final class UnreadableException extends IOException {
  private static final long serialVersionUID = 1L;

  private static final String TOO_MANY =
      "has more than the limit of " + Limits.OBJECTS + " objects";

  public static UnreadableException tooManyObjects() {
    return new UnreadableException(TOO_MANY);
  }

  /** Whether so much has been read that looking for further problems would take long. */
  public boolean endsReading() {
    return TOO_MANY.equals(getMessage());
  }

  UnreadableException(String message) {
    super(message);
  }

  UnreadableException(int line, String message) {
    super(line > 0 ? "line " + line + ": " + message : message);
  }

  UnreadableException(int line, int column, String message) {
    super("line " + line + ", column " + column + ": " + message);
  }
}
