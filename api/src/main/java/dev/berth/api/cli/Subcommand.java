package dev.berth.api.cli;

import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Progress;
import java.util.concurrent.Callable;
import java.util.function.Function;

/** A command of {@code berth}. Calling it gives one of {@link ExitCode}'s codes. */
public abstract class Subcommand extends CommandPart implements Callable<Integer> {
  /** Runs a search that a person can watch, and stop with Ctrl-C. */
  final <T> T watching(PlanOptions options, Function<PlanOptions, T> search) {
    return watching("placed", progress -> search.apply(options.withProgress(progress)));
  }

  /** The same, for work that counts something else. */
  final <T> T watching(String counted, Function<Progress, T> work) {
    try (SearchProgress progress = new SearchProgress(terminal(), counted)) {
      return work.apply(progress);
    }
  }
}
