package dev.berth.adapters.input.document;

/**
 * What input may hold, wherever it comes from. It is refused as soon as a limit is reached. Sizes
 * count both for the text as written and for its values as compact JSON with aliases expanded,
 * which is what a store keeps.
 */
public final class Limits {
  /** Bytes of one file, after decompression. */
  public static final long FILE_SIZE = 4L << 30;

  /** Bytes of one object, and so of any key or string. Kubernetes takes 3 MiB. */
  public static final int OBJECT_SIZE = 32 << 20;

  /** In one file, and among all files but for Nodes and their Pods. */
  public static final int OBJECTS = 2_000_000;

  static final int DEPTH = 400;

  /** Aliases may add this many bytes, and {@link #ALIAS_RATIO} more for each byte written. */
  static final long ALIAS_SIZE = 8 << 20;

  static final int ALIAS_RATIO = 100;

  private Limits() {}
}
