package dev.berth.api.http;

import dev.berth.adapters.input.BadInputException;
import dev.berth.adapters.input.Problem;
import dev.berth.engine.plan.SolverChoice;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The query of {@code POST /v1/plan}.
 *
 * @param solver null for the server's own. It is only ever a name: no request may name a file.
 */
record PlanQuery(@Nullable SolverChoice solver, boolean bindings) {
  private static final String SOLVER = "solver";
  private static final String OUTPUT = "output";
  private static final Map<String, List<String>> CHOICES =
      Map.of(SOLVER, SolverChoice.NAMES, OUTPUT, List.of("json", "bindings"));

  /** Refuses unknown parameters too, since a misspelt one would give another plan silently. */
  static PlanQuery parse(Map<String, List<String>> parameters) {
    List<Problem> problems = new ArrayList<>();
    new TreeMap<>(parameters)
        .forEach(
            (name, values) -> {
              String fault = fault(CHOICES.get(name), values);
              if (!fault.isEmpty()) {
                problems.add(new Problem("query", "", name, fault));
              }
            });
    if (!problems.isEmpty()) {
      throw new BadInputException(problems);
    }
    List<String> solver = parameters.get(SOLVER);
    return new PlanQuery(
        solver == null ? null : SolverChoice.named(solver.get(0)),
        List.of("bindings").equals(parameters.get(OUTPUT)));
  }

  private static String fault(@Nullable List<String> choices, List<String> values) {
    if (choices == null) {
      return "unknown parameter; there are " + SOLVER + " and " + OUTPUT;
    }
    if (values.size() != 1) {
      return "give it once";
    }
    return choices.contains(values.get(0))
        ? ""
        : "\"" + values.get(0) + "\" is none of " + String.join(", ", choices);
  }
}
