package dev.berth.engine.rules;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The thread that runs the rules. It counts their work, and stops at a checkpoint when asked. */
final class RuleThread extends Thread {
  /** An error, so that neither Drools nor a rule's own catch block takes it for a fault. */
  static final class Stopped extends Error {
    private static final long serialVersionUID = 1L;

    Stopped() {
      super(null, null, false, false);
    }
  }

  /** Why the rules were stopped, and which one is to blame. */
  record Runaway(String rule, String complaint) {}

  private final Runnable work;
  private final long maxMatches;
  private final AtomicLong steps = new AtomicLong();
  private final Map<String, long[]> countsByRule = new HashMap<>();
  private long matches;
  private long firings;
  private String counted = "";
  private long[] counts = new long[2];

  /** Read by the watchdog after {@link #steps}, which publishes it. */
  private String rule = "";

  private volatile @Nullable Runaway runaway;
  private volatile @Nullable Throwable failure;

  RuleThread(Runnable work, long maxMatches) {
    super("berth-rules");
    this.work = work;
    this.maxMatches = maxMatches;
    setDaemon(true);
  }

  static RuleThread current() {
    return (RuleThread) Thread.currentThread();
  }

  @Override
  public void run() {
    try {
      work.run();
    } catch (Throwable thrown) {
      failure = thrown;
    }
  }

  /** A new session holds nothing of the last one. */
  void beginSession() {
    matches = 0;
    firings = 0;
    counted = "";
    countsByRule.clear();
  }

  void step(String name) {
    rule = name;
    steps.lazySet(steps.getPlain() + 1);
    stopIfAsked();
  }

  void matched(String name) {
    countsOf(name)[0]++;
    if (++matches > maxMatches) {
      stopBusiest(0, "makes more than %,d matches; narrow its patterns, or join them with ==");
    }
  }

  void firing(String name) {
    step(name);
    countsOf(name)[1]++;
    if (++firings > maxMatches) {
      stopBusiest(1, "fires more than %,d times; does it insert or update a fact that it matches?");
    }
  }

  /** A rule's events come in long runs, and its name is then the same object. */
  @SuppressWarnings("ReferenceEquality")
  private long[] countsOf(String name) {
    if (name != counted) {
      counted = name;
      counts = countsByRule.computeIfAbsent(name, first -> new long[2]);
    }
    return counts;
  }

  private void stopBusiest(int count, String complaint) {
    String busiest =
        Collections.max(
                new TreeMap<>(countsByRule).entrySet(),
                Comparator.comparingLong(entry -> entry.getValue()[count]))
            .getKey();
    askToStop(new Runaway(busiest, String.format(Locale.ROOT, complaint, maxMatches)));
    stopIfAsked();
  }

  void askToStop(Runaway why) {
    runaway = why;
  }

  void stopIfAsked() {
    if (runaway != null) {
      throw new Stopped();
    }
  }

  long steps() {
    return steps.get();
  }

  String rule() {
    return rule;
  }

  @Nullable Runaway runaway() {
    return runaway;
  }

  @Nullable Throwable failure() {
    return failure;
  }
}
