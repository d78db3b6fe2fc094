package dev.berth.adapters.rules;

import dev.berth.engine.rules.RuleException;
import dev.berth.engine.rules.RuleProblem;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Gathers problems, so that one run reports them all. */
final class Problems {
  private final Set<RuleProblem> found = new LinkedHashSet<>();

  void add(Path file, int line, String message) {
    found.add(new RuleProblem(file.toString(), line, "", message));
  }

  void addAll(Collection<RuleProblem> problems) {
    found.addAll(problems);
  }

  /** The step's result, or nothing if it throws a {@link RuleException}. */
  <T> Optional<T> attempt(Supplier<T> step) {
    try {
      return Optional.of(step.get());
    } catch (RuleException faulty) {
      found.addAll(faulty.problems());
      return Optional.empty();
    }
  }

  /** By file and line. */
  List<RuleProblem> list() {
    return found.stream()
        .sorted(Comparator.comparing(RuleProblem::file).thenComparingInt(RuleProblem::line))
        .toList();
  }

  void throwIfAny() {
    RuleException.throwIfAny(list());
  }
}
