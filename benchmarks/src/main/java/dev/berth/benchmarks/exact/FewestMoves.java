package dev.berth.benchmarks.exact;

import com.google.ortools.Loader;
import com.google.ortools.linearsolver.MPConstraint;
import com.google.ortools.linearsolver.MPSolver;
import com.google.ortools.linearsolver.MPVariable;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The fewest moves that place every binding, as a MIP for SCIP. Each binding or affinity group
 * stays or goes whole to one cluster, and only the clusters' totals limit it.
 */
public final class FewestMoves {
  /** The best plan's moves, and what the solver proved that no such plan goes below. */
  public record Result(int moves, int bound) {}

  private record Row(String cluster, String resource) {}

  static {
    Loader.loadNativeLibraries();
  }

  private final MPSolver solver = MPSolver.createSolver("SCIP");
  private final Fleet fleet;
  private final Map<WorkloadId, List<String>> known;
  private final Map<MPVariable, Boolean> hints = new LinkedHashMap<>();
  private final Map<Row, MPConstraint> rows = new HashMap<>();

  /**
   * The solver starts from {@code known}: the clusters of each binding in a plan that places all.
   */
  public FewestMoves(Fleet fleet, Rulings rulings, Map<WorkloadId, List<String>> known) {
    this.known = known;
    this.fleet = fleet;
    if (!fleet.quotas().isEmpty()) {
      throw new IllegalArgumentException("the model of moves knows no quotas");
    }
    fleet.workloads().stream()
        .map(workload -> new Terms(workload, rulings))
        .collect(Collectors.groupingBy(FewestMoves::group, LinkedHashMap::new, Collectors.toList()))
        .values()
        .forEach(this::add);
  }

  private static Object group(Terms terms) {
    if (terms.weighted()
        || !terms.divided
        || terms.all(Verdict.Spread.class).anyMatch(spread -> spread.min() > 1)
        || terms.all(Verdict.Member.class).anyMatch(member -> !member.together())) {
      throw new IllegalArgumentException(
          "the model of moves does not know the placement of " + terms.workload);
    }
    return terms
        .all(Verdict.Member.class)
        .<Object>map(Verdict.Member::group)
        .findFirst()
        .orElse(terms.workload.id());
  }

  /**
   * A group that runs whole stays unless it takes one of the variables. Any other must take one.
   */
  private void add(List<Terms> group) {
    boolean runs = group.stream().allMatch(terms -> terms.workload.running());
    List<String> start = known.getOrDefault(group.get(0).workload.id(), List.of());
    MPConstraint choice = solver.makeConstraint(runs ? 0 : 1, 1);
    for (Cluster target : fleet.clusters()) {
      long moves =
          group.stream()
              .filter(terms -> terms.workload.running() && terms.unitsNow(target) < terms.units)
              .count();
      if ((moves > 0 || !runs)
          && group.stream().allMatch(terms -> terms.alternatives().get(0).test(target))) {
        MPVariable goes = solver.makeBoolVar("");
        choice.setCoefficient(goes, 1);
        if (start.size() == 1) {
          hints.put(goes, start.contains(target.name()));
        }
        solver.objective().setCoefficient(goes, (double) moves);
        for (Terms terms : group) {
          charge(goes, terms.workload, target, terms.units);
          fleet.clusters().stream()
              .filter(terms.workload::runsOn)
              .forEach(home -> charge(goes, terms.workload, home, -terms.unitsNow(home)));
        }
      }
    }
  }

  private void charge(MPVariable variable, Workload workload, Cluster cluster, int units) {
    Resources unit = workload.needs().unitFootprint();
    for (String resource : unit.names()) {
      // In shares of the cluster, since bytes are too many for the solver's tolerances.
      double scale = 1e4 / Math.max(1, cluster.allocatable().quantity(resource).units(resource));
      double free = scale * Math.max(0, cluster.free().quantity(resource).units(resource));
      MPConstraint row =
          rows.computeIfAbsent(
              new Row(cluster.name(), resource),
              key -> solver.makeConstraint(-MPSolver.infinity(), free));
      row.setCoefficient(
          variable,
          row.getCoefficient(variable) + scale * units * unit.quantity(resource).units(resource));
    }
  }

  /** The limit is in processor time, so that a busy machine gives the same answer. */
  public Result solve(Duration limit) {
    solver.setHint(
        hints.keySet().toArray(MPVariable[]::new),
        hints.values().stream().mapToDouble(taken -> taken ? 1 : 0).toArray());
    solver.setSolverSpecificParametersAsString(
        "timing/clocktype = 1\nlimits/time = " + limit.toSeconds());
    MPSolver.ResultStatus status = solver.solve();
    if (status != MPSolver.ResultStatus.OPTIMAL && status != MPSolver.ResultStatus.FEASIBLE) {
      throw new IllegalStateException("SCIP found no plan that places all: " + status);
    }
    return new Result(
        (int) Math.round(solver.objective().value()),
        (int) Math.ceil(solver.objective().bestBound() - 1e-6));
  }
}
