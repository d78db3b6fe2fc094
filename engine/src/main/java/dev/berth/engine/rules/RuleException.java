package dev.berth.engine.rules;

import java.util.List;
import java.util.stream.Collectors;

/** Rules that cannot be read or compiled, or one that failed or ran away. There is no plan. */
public final class RuleException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient List<RuleProblem> problems;

  /** The message has one line for each problem. */
  public RuleException(List<RuleProblem> problems) {
    super(problems.stream().map(RuleProblem::toString).collect(Collectors.joining("\n")));
    this.problems = List.copyOf(problems);
  }

  public RuleException(RuleProblem problem) {
    this(List.of(problem));
  }

  public static void throwIfAny(List<RuleProblem> problems) {
    if (!problems.isEmpty()) {
      throw new RuleException(problems);
    }
  }

  public List<RuleProblem> problems() {
    return problems;
  }
}
