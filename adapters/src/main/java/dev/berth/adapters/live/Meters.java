package dev.berth.adapters.live;

import java.time.Duration;

/** What karmada-scheduler's metrics count. It is called on any thread, and must not block. */
public interface Meters {
  Meters NONE = new Meters() {};

  /** A binding is to be decided, for one of karmada-scheduler's events such as BindingAdd. */
  default void queued(String event) {}

  /** The outcome of an attempt has been written. */
  default void attempted(boolean scheduled, boolean scaling, Duration took) {}

  /** The code is 0 where there was no answer. */
  default void requested(String method, int code) {}
}
