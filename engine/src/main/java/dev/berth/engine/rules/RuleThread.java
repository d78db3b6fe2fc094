package dev.berth.engine.rules;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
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

  private static final int MATCHES = 0;
  private static final int FIRINGS = 1;

  /** Enough firings of a rule that changes facts to blame it for what other rules then redo. */
  private static final int SUSPECT_FIRINGS = 1000;

  private final Runnable work;
  private final long maxMatches;
  private final Set<String> changers;
  private final AtomicLong steps = new AtomicLong();
  private final AtomicLong firingsInSlices = new AtomicLong();
  private final Map<String, long[]> countsByRule = new HashMap<>();
  private long matches;
  private long firings;
  private String counted = "";
  private long[] counts = new long[2];

  /** Read by the watchdog after {@link #steps}, which publishes it. */
  private String rule = "";

  private volatile @Nullable Runaway runaway;
  private volatile @Nullable Throwable failure;

  /** Takes the names of the rules that update or delete facts. */
  RuleThread(Runnable work, long maxMatches, Set<String> changers) {
    super("berth-rules");
    this.changers = changers;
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

  /**
   * A new slice holds no match of the last one.
   *
   * @param afterAnother whose firings are bounded by its size, and so earn the rules more time
   */
  void beginSlice(boolean afterAnother) {
    firingsInSlices.addAndGet(afterAnother ? firings : 0);
    matches = 0;
    firings = 0;
    counted = "";
    countsByRule.clear();
  }

  long firingsInSlices() {
    return firingsInSlices.get();
  }

  void step(String name) {
    rule = name;
    steps.lazySet(steps.getPlain() + 1);
    stopIfAsked();
  }

  void matched(String name) {
    countsOf(name)[MATCHES]++;
    if (++matches > maxMatches) {
      stopBusiest(
          MATCHES, "makes more than %,d matches; narrow its patterns, or join them with ==");
    }
  }

  void firing(String name) {
    step(name);
    countsOf(name)[FIRINGS]++;
    if (++firings > maxMatches) {
      stopBusiest(FIRINGS, "fires more than %,d times; does it insert a fact that it matches?");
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
    String blamed = busiest(count, countsByRule.keySet());
    String changer = busiest(FIRINGS, changers);
    if (!changer.isEmpty() && countsOf(changer)[FIRINGS] > SUSPECT_FIRINGS) {
      blamed = changer;
      complaint = "keeps changing facts, so that rules match more than %,d times";
    }
    askToStop(new Runaway(blamed, String.format(Locale.ROOT, complaint, maxMatches)));
    stopIfAsked();
  }

  private String busiest(int count, Set<String> rules) {
    return new TreeSet<>(rules)
        .stream().max(Comparator.comparingLong(name -> countsOf(name)[count])).orElse("");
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
