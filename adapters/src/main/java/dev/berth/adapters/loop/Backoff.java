package dev.berth.adapters.loop;

import java.time.Duration;

/** When to try failed work again: soon at first, and less often while it keeps failing. */
public final class Backoff {
  private static final long SHORTEST = Duration.ofMillis(250).toNanos();
  private static final long LONGEST = Duration.ofSeconds(5).toNanos();

  private long delay = SHORTEST;
  private long due;
  private boolean owed;

  public void failed() {
    if (!owed) {
      owed = true;
      due = System.nanoTime() + delay;
      delay = Math.min(LONGEST, 2 * delay);
    }
  }

  /** The work is being tried again. */
  public void begin() {
    owed = false;
  }

  public void succeeded() {
    if (!owed) {
      delay = SHORTEST;
    }
  }

  /** Until the next try is due; the largest long if nothing has failed. */
  public long nanosLeft() {
    return owed ? due - System.nanoTime() : Long.MAX_VALUE;
  }
}
