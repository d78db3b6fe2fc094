package dev.berth.engine.plan;

import java.util.function.BooleanSupplier;

/** Watches a search and can stop it. It is asked often, and from more than one thread. */
public interface Progress {
  Progress NONE = new Progress() {};

  /** Watches nothing, and only stops the search. */
  static Progress stoppedBy(BooleanSupplier stop) {
    return new Progress() {
      @Override
      public boolean stopRequested() {
        return stop.getAsBoolean();
      }
    };
  }

  /**
   * The best plan so far places {@code placed} of the {@code total} bindings that need a decision.
   */
  default void improved(int placed, int total) {}

  /** Once this is true, planning ends soon with the best valid plan so far. */
  default boolean stopRequested() {
    return false;
  }

  /**
   * Once this is true, nobody wants even that plan, and planning may end with a {@link
   * java.util.concurrent.CancellationException}.
   */
  default boolean abandoned() {
    return false;
  }
}
