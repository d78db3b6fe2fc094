package dev.berth.benchmarks.exact;

import com.google.ortools.Loader;
import com.google.ortools.sat.CpModel;
import com.google.ortools.sat.CpSolver;
import com.google.ortools.sat.CpSolverSolutionCallback;
import com.google.ortools.sat.CpSolverStatus;
import com.google.ortools.sat.LinearExpr;
import com.google.ortools.sat.LinearExprBuilder;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.Status;
import dev.berth.engine.verdict.Rulings;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Every valid plan of a fleet, as a CP-SAT model. It counts, and with prices it also bills. */
public final class ExactModel {
  /**
   * The best plan found.
   *
   * @param placed by priority, highest first
   * @param layouts of the workloads that it places
   */
  public record Solution(
      List<Integer> placed, boolean proved, Map<WorkloadId, List<Share>> layouts) {}

  static {
    Loader.loadNativeLibraries();
  }

  private final Logic logic = new Logic();
  private final List<Tenant> tenants;
  private final List<List<Tenant>> tiers;
  private final Supplier<LinearExpr> charges;
  private @Nullable LinearExpr bill;

  public ExactModel(Fleet fleet, Rulings rulings) {
    tenants =
        fleet.workloads().stream()
            .map(workload -> new Tenant(new Terms(workload, rulings), fleet.clusters(), logic))
            .toList();
    Groups groups = new Groups(tenants, logic);
    tenants.forEach(tenant -> Splits.require(tenant, groups, logic));
    Room.require(tenants, rulings, logic);
    charges = () -> Charges.total(tenants, fleet.clusters(), rulings, logic);
    tiers =
        List.copyOf(
            tenants.stream()
                .filter(tenant -> tenant.terms.needsDecision())
                .collect(
                    Collectors.groupingBy(
                        tenant -> tenant.terms.priority, TreeMap::new, Collectors.toList()))
                .descendingMap()
                .values());
  }

  /** The priorities that have a binding to place, highest first. */
  public List<Integer> priorities() {
    return tiers.stream().map(tier -> tier.get(0).terms.priority).toList();
  }

  /**
   * Places the most, priority by priority.
   *
   * @param onImproved told the total placed by each better plan
   */
  public Solution solve(Duration limit, int workers, IntConsumer onImproved) {
    CpModel model = logic.model.getClone();
    LinearExprBuilder objective = LinearExpr.newBuilder();
    long weight = 1;
    for (int tier = tiers.size() - 1; tier >= 0; tier--) {
      objective.addTerm(placed(tier), weight);
      weight = Math.multiplyExact(weight, tiers.get(tier).size() + 1);
    }
    model.maximize(objective);
    LinearExpr total = Logic.sum(IntStream.range(0, tiers.size()).mapToObj(this::placed));
    CpSolver solver = solver(limit, workers);
    CpSolverStatus status =
        solver.solve(
            model,
            new CpSolverSolutionCallback() {
              @Override
              public void onSolutionCallback() {
                onImproved.accept((int) value(total));
              }
            });
    if (status == CpSolverStatus.UNKNOWN) {
      return new Solution(Collections.nCopies(tiers.size(), 0), false, Map.of());
    }
    if (status != CpSolverStatus.OPTIMAL && status != CpSolverStatus.FEASIBLE) {
      throw new IllegalStateException(
          "leaving all as it is should be valid, yet CP-SAT says "
              + status
              + " "
              + model.validate());
    }
    return new Solution(
        IntStream.range(0, tiers.size())
            .mapToObj(tier -> (int) solver.value(placed(tier)))
            .toList(),
        status == CpSolverStatus.OPTIMAL,
        layouts(solver));
  }

  /**
   * From now on, no binding above the lowest priority lacks more than it does in the plan, so that
   * no count is bought by making a higher priority partial. {@link #couldComplete} checks the other
   * half.
   */
  public void keepAsComplete(Plan plan) {
    for (int at : outranking()) {
      Tenant tenant = tenants.get(at);
      List<Share> layout = plan.decisions().get(at).clusters();
      if (tenant.terms.mayExtend()) {
        logic.model.addGreaterOrEqual(
            Logic.sum(tenant.slots.stream().map(Tenant.Slot::present)), layout.size());
      } else {
        boolean pending = plan.decisions().get(at).status() == Status.PENDING;
        logic.order(
            tenant.lacking(),
            LinearExpr.constant(pending ? 0 : tenant.lacking(layout)),
            tenant.placed);
      }
    }
  }

  /** Whether a partial binding could have more at the expense of lower priorities alone. */
  public boolean couldComplete(Plan plan, Duration limit) {
    for (int at : outranking()) {
      Tenant tenant = tenants.get(at);
      Decision decision = plan.decisions().get(at);
      // An earlier alternative is better even if it is the less complete.
      if (decision.status() == Status.PARTIAL && tenant.terms.alternatives().size() == 1) {
        CpModel model = logic.model.getClone();
        for (int other = 0; other < tenants.size(); other++) {
          Terms terms = tenants.get(other).terms;
          if (other == at
              || (terms.needsDecision()
                  && terms.priority >= tenant.terms.priority
                  && plan.decisions().get(other).status() != Status.PENDING)) {
            model.addEquality(tenants.get(other).placed, 1);
          }
        }
        model.addLessThan(tenant.lacking(), tenant.lacking(decision.clusters()));
        if (feasible(model, limit)) {
          return true;
        }
      }
    }
    return false;
  }

  /** The positions of the tenants that may be partial, and have a lower priority to decide. */
  private int[] outranking() {
    int lowest = priorities().stream().min(Integer::compare).orElse(Integer.MAX_VALUE);
    return IntStream.range(0, tenants.size())
        .filter(
            at -> tenants.get(at).terms.mayBePartial() && tenants.get(at).terms.priority > lowest)
        .toArray();
  }

  /** Whether some valid plan places at least this many of each of the first priorities. */
  public boolean reaches(List<Integer> counts, Duration limit) {
    return feasible(placing(counts), limit);
  }

  private CpModel placing(List<Integer> counts) {
    CpModel model = logic.model.getClone();
    for (int tier = 0; tier < counts.size(); tier++) {
      model.addGreaterOrEqual(placed(tier), counts.get(tier));
    }
    return model;
  }

  /** Whether the plan is one of those that the model holds to be valid. */
  public boolean accepts(Plan plan, Duration limit) {
    for (int at = 0; at < tenants.size(); at++) {
      Decision decision = plan.decisions().get(at);
      List<String> known =
          tenants.get(at).slots.stream().map(slot -> slot.cluster().name()).toList();
      if (decision.changed()
          && !decision.clusters().stream().map(Share::cluster).allMatch(known::contains)) {
        return false;
      }
    }
    return feasible(following(plan, terms -> true), limit);
  }

  /** What the plan costs. */
  public long cost(Plan plan, Duration limit) {
    return leastCost(() -> following(plan, terms -> true), limit);
  }

  /** The least that any valid plan costs which places as many of each priority. */
  public long cheapest(List<Integer> counts, Duration limit) {
    return leastCost(() -> placing(counts), limit);
  }

  /**
   * The same among the plans that equal this one in what comes before cost: the same bindings are
   * placed, as completely, and what runs or has alternatives is where it is.
   */
  public long cheapestLike(Plan plan, Duration limit) {
    return leastCost(
        () -> following(plan, terms -> terms.workload.running() || terms.alternatives().size() > 1),
        limit);
  }

  /** The plans that place what this one does, no less of it, and the fixed ones just as it does. */
  private CpModel following(Plan plan, Predicate<Terms> fixed) {
    CpModel model = logic.model.getClone();
    for (int at = 0; at < tenants.size(); at++) {
      Tenant tenant = tenants.get(at);
      Decision decision = plan.decisions().get(at);
      Map<String, Integer> shares = new HashMap<>();
      decision.clusters().forEach(share -> shares.put(share.cluster(), share.replicas()));
      long total = 0;
      for (Tenant.Slot slot : tenant.slots) {
        Integer replicas = shares.get(slot.cluster().name());
        int units = replicas == null ? 0 : decision.workload().needs().unitsOf(replicas);
        total += units;
        if (fixed.test(tenant.terms)) {
          model.addEquality(slot.present(), replicas == null ? 0 : 1);
          model.addEquality(slot.units(), units);
        }
      }
      model.addGreaterOrEqual(tenant.total(), total);
      if (tenant.terms.needsDecision()) {
        model.addEquality(tenant.placed, decision.status() == Status.PENDING ? 0 : 1);
      }
    }
    return model;
  }

  /** The bill is added at its first use, so that the model of a large fleet only counts. */
  private long leastCost(Supplier<CpModel> plans, Duration limit) {
    bill = bill == null ? charges.get() : bill;
    LinearExpr total = bill;
    CpModel model = plans.get();
    model.minimize(total);
    CpSolver solver = solver(limit, 1);
    CpSolverStatus status = solver.solve(model);
    if (status != CpSolverStatus.OPTIMAL) {
      throw new IllegalStateException("CP-SAT proved no least cost: " + status);
    }
    return solver.value(total);
  }

  private static boolean feasible(CpModel model, Duration limit) {
    CpSolverStatus status = solver(limit, 1).solve(model);
    return switch (status) {
      case OPTIMAL, FEASIBLE -> true;
      case INFEASIBLE -> false;
      default -> throw new IllegalStateException("CP-SAT gave no answer: " + status);
    };
  }

  private static CpSolver solver(Duration limit, int workers) {
    CpSolver solver = new CpSolver();
    solver
        .getParameters()
        .setMaxTimeInSeconds(limit.toMillis() / 1000.0)
        .setNumWorkers(workers)
        .setCatchSigintSignal(false);
    return solver;
  }

  private LinearExpr placed(int tier) {
    return Logic.sum(tiers.get(tier).stream().map(tenant -> tenant.placed));
  }

  private Map<WorkloadId, List<Share>> layouts(CpSolver solver) {
    Map<WorkloadId, List<Share>> layouts = new TreeMap<>();
    for (Tenant tenant : tenants) {
      if (solver.booleanValue(tenant.placed)) {
        boolean set = tenant.terms.workload.needs().wholeSet();
        layouts.put(
            tenant.terms.workload.id(),
            tenant.slots.stream()
                .filter(slot -> solver.booleanValue(slot.present()))
                .map(
                    slot ->
                        new Share(
                            slot.cluster().name(), set ? 0 : (int) solver.value(slot.units())))
                .toList());
      }
    }
    return layouts;
  }
}
