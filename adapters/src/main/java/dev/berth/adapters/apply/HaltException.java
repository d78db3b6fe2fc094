package dev.berth.adapters.apply;

import java.util.List;

/** A run stopped early, in a state from which it can be resumed or undone. */
public final class HaltException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient List<String> reasons;
  private final boolean fault;

  HaltException(String message, List<String> reasons, boolean fault) {
    super(message);
    this.reasons = List.copyOf(reasons);
    this.fault = fault;
  }

  /** A line for each object that stood in the way. */
  public List<String> reasons() {
    return reasons;
  }

  /** Whether the run was cut off, as opposed to stopped by one of its checks. */
  public boolean fault() {
    return fault;
  }
}
