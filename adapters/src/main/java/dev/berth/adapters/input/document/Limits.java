package dev.berth.adapters.input.document;

/** What one file may hold. Input past a limit is refused as soon as the limit is reached. */
final class Limits {
  /** Characters after decompression. */
  static final long FILE_SIZE = 4L << 30;

  /** Characters from the end of one object to the end of the next. Kubernetes takes 3 MiB. */
  static final int OBJECT_SIZE = 32 << 20;

  static final int OBJECTS = 5_000_000;
  static final int DEPTH = 400;

  /** Aliases may add this many values, and {@link #ALIAS_RATIO} more for each value written. */
  static final long ALIAS_VALUES = 1_000_000;

  static final int ALIAS_RATIO = 100;

  private Limits() {}
}
