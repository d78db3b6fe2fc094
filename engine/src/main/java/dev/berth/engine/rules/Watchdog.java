package dev.berth.engine.rules;

import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * Waits for a {@link RuleThread} and stops it at its limits. They are in processor time, so that
 * neither a busy machine nor a long garbage collection fails an honest rule.
 */
final class Watchdog {
  private static final long POLL_MILLIS = 50;

  /** Management beans are slow to load, so a step is measured only once it has lasted this long. */
  private static final int POLLS_BEFORE_MEASURING = 4;

  /** A thread that waits uses no processor time. It is given this many times its limit. */
  private static final int WALL_FACTOR = 10;

  private static final long GRACE_MILLIS = 1000;

  private final RuleThread thread;
  private final Limits limits;
  private final long started = System.nanoTime();
  private final Map<String, Integer> pollsByRule = new TreeMap<>();
  private long step = -1;
  private int pollsInStep;
  private long cpuAtStep;
  private long bytesAtStep;

  private Watchdog(RuleThread thread, Limits limits) {
    this.thread = thread;
    this.limits = limits;
  }

  /** Starts the thread and returns once it has ended or been given up. Keeps an interrupt. */
  static void supervise(RuleThread thread, Limits limits) {
    Watchdog watchdog = new Watchdog(thread, limits);
    thread.start();
    boolean interrupted = false;
    while (thread.isAlive() && thread.runaway() == null) {
      interrupted |= await(thread, POLL_MILLIS);
      if (thread.isAlive()) {
        watchdog.poll();
      }
    }
    interrupted |= await(thread, GRACE_MILLIS);
    if (thread.isAlive()) {
      // It is inside library code. As a daemon it holds nothing up, and ends at its next
      // checkpoint.
      thread.interrupt();
      interrupted |= await(thread, GRACE_MILLIS);
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void poll() {
    long now = thread.steps();
    String rule = thread.rule();
    pollsByRule.merge(rule, 1, Integer::sum);
    pollsInStep = now == step ? pollsInStep + 1 : 0;
    step = now;
    if (pollsInStep == POLLS_BEFORE_MEASURING) {
      cpuAtStep = cpu();
      bytesAtStep = allocated();
    } else if (pollsInStep > POLLS_BEFORE_MEASURING && !rule.isEmpty()) {
      if (cpu() - cpuAtStep > limits.step().toNanos()) {
        stop(rule, "ran for more than " + seconds(limits.step()) + " on one match; does it loop?");
      } else if (allocated() - bytesAtStep > limits.stepBytes()) {
        long mebibytes = limits.stepBytes() >> 20;
        stop(rule, "allocated more than " + mebibytes + " MiB on one match; does it loop?");
      }
    }
    long wall = System.nanoTime() - started;
    Duration allowed = limits.totalAfter(thread.firingsInSlices());
    long total = allowed.toNanos();
    if (wall > total && (wall > WALL_FACTOR * total || cpu() > total)) {
      stop(
          Collections.max(pollsByRule.entrySet(), Map.Entry.comparingByValue()).getKey(),
          "took most of the "
              + seconds(allowed)
              + " that the rules have for this input; narrow its patterns, or join them with ==");
    }
  }

  private void stop(String rule, String complaint) {
    thread.askToStop(new RuleThread.Runaway(rule, complaint));
  }

  private long cpu() {
    var threads = ManagementFactory.getThreadMXBean();
    return threads.isThreadCpuTimeSupported()
        ? threads.getThreadCpuTime(thread.getId())
        : System.nanoTime() - started;
  }

  private long allocated() {
    return ManagementFactory.getThreadMXBean() instanceof com.sun.management.ThreadMXBean threads
            && threads.isThreadAllocatedMemorySupported()
        ? threads.getThreadAllocatedBytes(thread.getId())
        : 0;
  }

  /** Returns whether the wait was interrupted. */
  private static boolean await(Thread thread, long millis) {
    try {
      thread.join(millis);
      return false;
    } catch (InterruptedException interrupted) {
      return true;
    }
  }

  private static String seconds(Duration limit) {
    return BigDecimal.valueOf(limit.toMillis() / 100, 1).stripTrailingZeros().toPlainString()
        + " s";
  }
}
