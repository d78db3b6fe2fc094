package dev.berth.engine.search;

import dev.berth.engine.layout.LayoutRequest;
import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Progress;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Problem;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

/** Tells the search when to stop early, and remembers why it did. */
public final class Deadline implements BooleanSupplier {
  /** In a batch of no more than this, what every binding gets is too quick to be worth cutting. */
  private static final int SMALL_BATCH = 1_000;

  private final long start = System.nanoTime();
  private final Duration limit;
  private final Progress progress;
  private volatile Ending ending = Ending.COMPLETE;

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

  /** Whether even those steps end, and leave the remaining bindings as they are. */
  boolean overdue(Problem problem) {
    return System.nanoTime() - start > limit.plus(PlanOptions.GRACE).toNanos() && hurries(problem);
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
