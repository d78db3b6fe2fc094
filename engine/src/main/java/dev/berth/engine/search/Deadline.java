package dev.berth.engine.search;

import dev.berth.engine.layout.LayoutRequest;
import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Progress;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Problem;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

/** Tells the search when to stop early, and remembers why it did. */
public final class Deadline implements BooleanSupplier {
  /** In a batch of no more than this, what every binding gets is too quick to be worth cutting. */
  private static final int SMALL_BATCH = 1_000;

  /** However busy the machine is, the grace lasts no more than this many times as long. */
  private static final int BUSIEST = 20;

  private final long searcher = Thread.currentThread().getId();
  private final long start = System.nanoTime();
  private final Duration limit;
  private final Progress progress;
  private volatile Ending ending = Ending.COMPLETE;
  private long usedWhenLate = Long.MAX_VALUE;

  /** At the least. Reading the processor time is a system call, too slow for every binding. */
  private long graceLastsUntil;

  public Deadline(PlanOptions options) {
    limit =
        options.left().compareTo(Duration.ofDays(365)) > 0 ? Duration.ofDays(365) : options.left();
    progress = options.progress();
  }

  @Override
  public boolean getAsBoolean() {
    if (ending == Ending.COMPLETE && (progress.stopRequested() || progress.abandoned())) {
      ending = Ending.INTERRUPTED;
    } else if (ending == Ending.COMPLETE && System.nanoTime() - start >= limit.toNanos()) {
      ending = Ending.TIME_LIMIT;
    }
    return ending != Ending.COMPLETE;
  }

  /**
   * The effort for a step that every binding gets, however late it is. A limit of zero asks for
   * those steps alone, and so does not hurry them.
   */
  int effortFor(Item item, int usual) {
    boolean hurried = usual > LayoutRequest.QUICK && !item.profile().spreads().isEmpty() && late();
    return hurried ? LayoutRequest.QUICK : usual;
  }

  /** Whether those steps take their quickest way. */
  boolean hurries(Problem problem) {
    return problem.movable().size() > SMALL_BATCH && late();
  }

  /**
   * Whether even those steps end, and leave the remaining bindings as they are. The grace is in
   * processor time, so that a busy machine gives a late plan and not an empty one.
   */
  synchronized boolean overdue(Problem problem) {
    long elapsed = System.nanoTime() - start;
    if (!hurries(problem) || elapsed < graceLastsUntil) {
      return false;
    }
    long used = ManagementFactory.getThreadMXBean().getThreadCpuTime(searcher);
    usedWhenLate = Math.min(usedWhenLate, used);
    long grace = PlanOptions.GRACE.toNanos();
    long left =
        Math.min(grace - (used - usedWhenLate), limit.toNanos() + BUSIEST * grace - elapsed);
    graceLastsUntil = elapsed + left;
    return left < 0;
  }

  private boolean late() {
    return (!limit.isZero() || progress.stopRequested()) && getAsBoolean();
  }

  void throwIfAbandoned() {
    if (progress.abandoned()) {
      throw new CancellationException("nobody waits for the plan");
    }
  }

  public Duration left() {
    return Duration.ofNanos(Math.max(0, limit.toNanos() - (System.nanoTime() - start)));
  }

  public Ending ending() {
    return ending;
  }
}
