package dev.berth.engine.search;

import ai.timefold.solver.core.api.solver.SolverConfigOverride;
import ai.timefold.solver.core.api.solver.SolverFactory;
import ai.timefold.solver.core.config.solver.termination.TerminationConfig;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.plan.SolverConfigException;
import dev.berth.engine.threads.Futures;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/** Timefold under one solver configuration. It takes a while to set up, so it is kept. */
public final class Timefold {
  private static final Map<String, CompletableFuture<Timefold>> BY_CONFIGURATION =
      new ConcurrentHashMap<>();

  private final SolverFile file;
  private final Effort effort;
  private final boolean ownMovesOnly;
  private final Map<Boolean, SolverFactory<Batch>> byDescent = new ConcurrentHashMap<>();

  private Timefold(String xml, boolean descentFirst) {
    file = new SolverFile(xml);
    // Some faults of a configuration show only when a solver is built from it.
    factory(descentFirst).buildSolver();
    effort = file.effort();
    ownMovesOnly = file.ownMovesOnly();
  }

  private SolverFactory<Batch> factory(boolean descent) {
    return byDescent.computeIfAbsent(
        descent, key -> SolverFactory.create(descent ? file.hillClimbing() : file.config()));
  }

  /** Starts setting up on another thread, unless that has been done. */
  public static CompletableFuture<Timefold> prepare(SolverChoice choice) {
    return prepare(choice, false);
  }

  /** The same for an operation that may need nothing but {@link #descend}. */
  public static CompletableFuture<Timefold> prepareToDescend(SolverChoice choice) {
    return prepare(choice, choice.packaged());
  }

  private static CompletableFuture<Timefold> prepare(SolverChoice choice, boolean descentFirst) {
    return BY_CONFIGURATION.computeIfAbsent(
        choice.xml(),
        xml -> Futures.inBackground("timefold-setup", () -> new Timefold(xml, descentFirst)));
  }

  /**
   * Waits until it is set up.
   *
   * @throws SolverConfigException if Timefold cannot use the configuration
   */
  public static Timefold of(SolverChoice choice) {
    try {
      return prepare(choice).join();
    } catch (CompletionException failure) {
      Throwable cause = failure;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw new SolverConfigException(
          "the solver configuration " + choice.name() + " cannot be used: " + cause.getMessage(),
          failure);
    }
  }

  /** A user's configuration is refused even where the fleet at hand would not need it. */
  public static void check(SolverChoice choice) {
    if (!choice.packaged()) {
      of(choice);
    }
  }

  Effort effort() {
    return effort;
  }

  /** Runs the configuration, and leaves the best valid plan that it meets on the working plan. */
  public void solve(Subproblem subproblem, Deadline deadline) {
    MoveStream moves = new MoveStream(subproblem, effort, deadline);
    if (ownMovesOnly ? moves.hasNext() : !subproblem.items().isEmpty()) {
      TerminationConfig either =
          new TerminationConfig().withSpentLimit(Duration.ofMillis(deadline.left().toMillis() + 1));
      TerminationConfig own = file.config().getTerminationConfig();
      if (own != null && own.isConfigured()) {
        either.setTerminationConfigList(List.of(own));
      }
      new SolverRun(subproblem, moves)
          .solve(
              factory(false)
                  .buildSolver(new SolverConfigOverride<Batch>().withTerminationConfig(either)));
    }
  }

  /** Offers each of the subproblem's own moves once, and takes those that lose nothing. */
  public void descend(Subproblem subproblem, BooleanSupplier stop) {
    MoveStream moves = new MoveStream(subproblem, effort, stop);
    if (moves.hasNext()) {
      new SolverRun(subproblem, moves).descend(factory(true).buildSolver());
    }
  }
}
