package dev.berth.adapters.replay;

import java.time.Instant;
import java.time.InstantSource;

/** A clock that moves only when it is set. */
final class VirtualClock implements InstantSource {
  private final Instant origin;
  private long time;

  VirtualClock(Instant origin, long time) {
    this.origin = origin;
    this.time = time;
  }

  /** Milliseconds on the trace's clock. */
  long time() {
    return time;
  }

  void set(long later) {
    time = later;
  }

  @Override
  public Instant instant() {
    return origin.plusMillis(time);
  }
}
