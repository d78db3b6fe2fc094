package dev.berth.adapters.input.document;

/** Counts a file's values as bytes of compact JSON, with aliases expanded, against the limits. */
final class ExpandedSize {
  private final Tokens tokens;
  private final long limit;
  private long written;
  private long aliased;
  private long objectStart;

  ExpandedSize(Tokens tokens, long limit) {
    this.tokens = tokens;
    this.limit = limit;
  }

  /** The bytes of text in JSON, with its quotes; -1 if it has half of a surrogate pair. */
  static long of(String text) {
    long bytes = text.length() + 2L;
    for (int i = 0; i < text.length(); i++) {
      char each = text.charAt(i);
      if (each < ' ') {
        bytes += "\b\t\n\f\r".indexOf(each) < 0 ? 5 : 1;
      } else if (each < 0x800) {
        bytes += each >= 0x80 || each == '"' || each == '\\' ? 1 : 0;
      } else if (Character.isSurrogate(each) && Character.isBmpCodePoint(text.codePointAt(i++))) {
        return -1;
      } else {
        bytes += 2;
      }
    }
    return bytes;
  }

  long total() {
    return written + aliased;
  }

  void objectEnded() {
    objectStart = total();
  }

  void addWritten(long bytes) throws UnreadableException {
    written += bytes;
    check();
  }

  void addAliased(long bytes) throws UnreadableException {
    aliased += bytes;
    if (aliased > Limits.ALIAS_SIZE + Limits.ALIAS_RATIO * written) {
      String most = (Limits.ALIAS_SIZE >> 20) + " MiB, plus " + Limits.ALIAS_RATIO + " bytes";
      throw new UnreadableException(
          tokens.line(), "aliases expand past the limit of " + most + " for each one written");
    }
    check();
  }

  private void check() throws UnreadableException {
    if (total() - objectStart > Limits.OBJECT_SIZE) {
      throw past("an object is larger than the limit of " + (Limits.OBJECT_SIZE >> 20) + " MiB");
    }
    // Without aliases, whoever gave the text has seen its size.
    if (aliased > 0 && total() > limit) {
      throw past("the objects are larger than the limit of " + limit + " bytes");
    }
  }

  private UnreadableException past(String limitReached) {
    return new UnreadableException(tokens.line(), limitReached + ", as JSON with aliases expanded");
  }
}
