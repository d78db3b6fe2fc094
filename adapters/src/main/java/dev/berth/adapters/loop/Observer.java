package dev.berth.adapters.loop;

import dev.berth.engine.plan.Decision;
import java.time.Duration;
import java.util.List;

/** Watches the loop. It is called on the loop's thread, so it must not block. */
public interface Observer {
  /** The loop has taken in a change. */
  default void changed(Change change) {}

  /** A batch has its plan: the rules took so long, and then the search. */
  default void planned(Duration rules, Duration search) {}

  /**
   * A batch is durable.
   *
   * @param news its decisions that say something new
   */
  default void committed(List<Decision> news, int batch, Duration planning, Duration committing) {}

  /** A rule, the planner or the store failed. The loop goes on. */
  default void failed(RuntimeException failure) {}
}
