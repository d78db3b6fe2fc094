package dev.berth.adapters.store;

/** What came of a request that may be a retry. */
public sealed interface Written {
  /**
   * A change that is yet to be answered.
   *
   * @param earlier whether a first try made it, whose answer is not known
   */
  record Unanswered(Applied applied, boolean earlier) implements Written {}

  /** The answer that its first try got. */
  record Answered(byte[] answer) implements Written {}
}
