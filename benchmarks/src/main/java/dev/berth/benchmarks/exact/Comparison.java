package dev.berth.benchmarks.exact;

import dev.berth.engine.Planner;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Tier;
import dev.berth.engine.verdict.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/** Berth's plan for one small instance, beside what CP-SAT proves of it. */
public final class Comparison {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final SmallInstance instance;
  private final ExactModel model;
  private final ExactModel.Solution best;
  private final Plan plan;

  public Comparison(SmallInstance instance, PlanOptions options) {
    this.instance = instance;
    model = new ExactModel(instance.fleet(), instance.rulings());
    plan = Planner.plan(instance.fleet(), instance.rulings(), options);
    model.keepAsComplete(plan);
    best = model.solve(PATIENCE, 1, placed -> {});
    if (!best.proved()) {
      throw new IllegalStateException("CP-SAT proved no optimum in " + PATIENCE.toSeconds() + " s");
    }
  }

  private List<Integer> byPriority(ToIntFunction<Tier> figure) {
    return model.priorities().stream()
        .map(
            priority ->
                plan.tiers().stream()
                    .filter(tier -> tier.priority() == priority)
                    .mapToInt(figure)
                    .sum())
        .toList();
  }

  /** Whether it places the most, and leaves nothing partial for a lower priority. */
  public boolean matches() {
    return byPriority(Tier::placed).equals(best.placed()) && !model.couldComplete(plan, PATIENCE);
  }

  public boolean oneAtATimeMatches() {
    return byPriority(Tier::oneAtATime).equals(best.placed());
  }

  public boolean claimsOptimal() {
    return plan.optimal();
  }

  /** Whether the model agrees that Berth's plan is valid. If not, one of the two is wrong. */
  public boolean agreed() {
    return model.accepts(plan, PATIENCE);
  }

  /** Whether no valid plan beats a bound while serving each higher priority as well as Berth. */
  public boolean boundsHold() {
    List<Integer> bounds = byPriority(Tier::bound);
    for (int tier = 0; tier < bounds.size(); tier++) {
      List<Integer> beyond = new ArrayList<>(byPriority(Tier::placed).subList(0, tier));
      beyond.add(bounds.get(tier) + 1);
      if (model.reaches(beyond, PATIENCE)) {
        return false;
      }
    }
    return true;
  }

  /** The plan's bill and bound, beside {@link ExactModel#cost} and the two optima. */
  public record Costs(double said, double bound, long actual, long cheapest, long cheapestLike) {
    private static final double NOISE = 1e-6;

    public boolean billIsTrue() {
      return Math.abs(said - (double) actual) < NOISE;
    }

    public boolean boundHolds() {
      return bound < (double) cheapest + NOISE;
    }
  }

  /** Empty where the instance has no prices. */
  public Optional<Costs> costs() {
    return Optional.ofNullable(plan.cost())
        .map(
            cost ->
                new Costs(
                    cost.after(),
                    cost.bound(),
                    model.cost(plan, PATIENCE),
                    model.cheapest(byPriority(Tier::placed), PATIENCE),
                    model.cheapestLike(plan, PATIENCE)));
  }

  public String counts() {
    return "placed %s, optimum %s, bounds %s"
        .formatted(byPriority(Tier::placed), best.placed(), byPriority(Tier::bound));
  }

  /** The instance in full, with both answers. */
  public List<String> describe() {
    List<String> lines = new ArrayList<>();
    for (Cluster cluster : instance.fleet().clusters()) {
      lines.add(
          cluster + " " + cluster.zones() + " " + cluster.labels() + " free: " + cluster.free());
      cluster.nodes().forEach(node -> lines.add("    node: " + node.free()));
    }
    instance.rulings().fleetWide(Verdict.class).stream()
        .filter(
            verdict ->
                !(verdict instanceof Verdict.Capacity || verdict instanceof Verdict.FitNodes))
        .forEach(verdict -> lines.add(spell(verdict)));
    for (Decision decision : plan.decisions()) {
      Workload workload = decision.workload();
      int units = workload.needs().unitsOf(workload.replicas());
      String needs =
          workload.needs().unitParts().stream()
              .map(part -> part.replicas() * units + " x (" + part.requirements().requests() + ")")
              .collect(Collectors.joining(" + "));
      String changed = workload.placementChanged() ? ", placement changed" : "";
      String runs = workload.running() ? ", runs on " + workload.clusters() + changed : "";
      List<String> verdicts =
          instance.rulings().on(workload).stream().map(Comparison::spell).toList();
      String exact = Objects.toString(best.layouts().get(workload.id()), "not placed");
      lines.add(workload + ": " + needs + runs);
      lines.add("    " + String.join("; ", verdicts));
      lines.add(
          "    Berth: %s %s   CP-SAT: %s".formatted(decision.status(), decision.clusters(), exact));
    }
    return lines;
  }

  private static String spell(Verdict verdict) {
    return verdict.getClass().getSimpleName() + "(" + verdict.reason().text() + ")";
  }
}
