package dev.berth.api.service;

import dev.berth.adapters.loop.Change;
import dev.berth.adapters.loop.Observer;
import dev.berth.engine.threads.Futures;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tries a waiting wave again soon after the fleet changes, and now and then in any case. */
final class RolloutWatch implements Observer, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RolloutWatch.class);
  private static final long TICK_MILLIS = 250;

  /** Room can also come with the rules or the time, and a failed write may then succeed. */
  private static final int TICKS_UNPROMPTED = 40;

  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Futures.daemons("rollout"));
  private final AtomicBoolean changed = new AtomicBoolean(true);
  private final Rollouts rollouts;
  private long ticks;

  RolloutWatch(Rollouts rollouts) {
    this.rollouts = rollouts;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A tick logs its own failure.
  void start() {
    timer.scheduleWithFixedDelay(this::tick, 0, TICK_MILLIS, TimeUnit.MILLISECONDS);
  }

  @Override
  public void changed(Change change) {
    changed.set(true);
  }

  private void tick() {
    if (changed.getAndSet(false) || ++ticks % TICKS_UNPROMPTED == 0) {
      try {
        rollouts.advance();
      } catch (RuntimeException failure) {
        LOG.error("a wave failed, and will be tried again: " + failure.getMessage());
      }
    }
  }

  /** Waits for the wave in hand, which needs the loop and the store. */
  @Override
  public void close() {
    timer.shutdown();
    try {
      timer.awaitTermination(1, TimeUnit.MINUTES);
    } catch (InterruptedException impatient) {
      Thread.currentThread().interrupt();
    }
  }
}
