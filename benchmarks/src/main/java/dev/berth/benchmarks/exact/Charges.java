package dev.berth.benchmarks.exact;

import com.google.ortools.sat.IntVar;
import com.google.ortools.sat.LinearArgument;
import com.google.ortools.sat.LinearExpr;
import com.google.ortools.sat.LinearExprBuilder;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.List;

/**
 * A plan's bill under the cost verdicts and {@code prefer}. It takes whole prices and amounts, and
 * work that runs on at most one cluster.
 */
final class Charges {
  private static final long MOST = 1_000_000;

  private final List<Tenant> tenants;
  private final Logic logic;
  private final LinearExprBuilder bill = LinearExpr.newBuilder();

  private Charges(List<Tenant> tenants, Logic logic) {
    this.tenants = tenants;
    this.logic = logic;
  }

  static LinearExpr total(
      List<Tenant> tenants, List<Cluster> clusters, Rulings rulings, Logic logic) {
    Charges charges = new Charges(tenants, logic);
    charges.room(rulings);
    for (Tenant tenant : tenants) {
      charges.preferences(tenant, clusters);
      charges.moves(tenant, rulings.fleetWide(Verdict.PriceRoute.class));
    }
    return charges.bill.build();
  }

  private void room(Rulings rulings) {
    for (Verdict.Price each : rulings.fleetWide(Verdict.Price.class)) {
      bill.addTerm(taken(each.cluster(), each.resource()), whole(each.price()));
    }
    for (Verdict.PriceAbove each : rulings.fleetWide(Verdict.PriceAbove.class)) {
      LinearExpr over =
          LinearExpr.affine(
              taken(each.cluster(), each.resource()), 1, -units(each.level(), each.resource()));
      bill.addTerm(positive(over), whole(each.price()));
    }
    for (Verdict.PriceStranded each : rulings.fleetWide(Verdict.PriceStranded.class)) {
      LinearExprBuilder lacking =
          LinearExpr.newBuilder()
              .addTerm(free(each.cluster(), each.first()), whole(each.ratio()))
              .addTerm(free(each.cluster(), each.second()), -1);
      bill.addTerm(positive(lacking), whole(each.price()));
    }
  }

  private LinearExpr taken(Cluster cluster, String resource) {
    LinearExprBuilder sum = LinearExpr.newBuilder();
    for (Tenant tenant : tenants) {
      long each = units(tenant.terms.workload.requests().amount(resource), resource);
      tenant.slots.stream()
          .filter(slot -> slot.cluster().matches(cluster))
          .forEach(slot -> sum.addTerm(slot.units(), each));
    }
    return sum.build();
  }

  private LinearExpr free(Cluster cluster, String resource) {
    return LinearExpr.affine(
        taken(cluster, resource), -1, units(cluster.allocatable().amount(resource), resource));
  }

  private void preferences(Tenant tenant, List<Cluster> clusters) {
    long best = clusters.stream().mapToLong(each -> liking(tenant, each)).max().orElse(0);
    tenant.slots.forEach(slot -> bill.addTerm(slot.units(), best - liking(tenant, slot.cluster())));
  }

  private static long liking(Tenant tenant, Cluster cluster) {
    return tenant
        .terms
        .all(Verdict.Prefer.class)
        .filter(each -> each.cluster().matches(cluster))
        .mapToLong(each -> whole(each.weight() / 1000.0))
        .sum();
  }

  /** The replicas that leave go to the clusters that gain some, in their order. */
  private void moves(Tenant tenant, List<Verdict.PriceRoute> routes) {
    for (Tenant.Slot from : tenant.slots) {
      if (!tenant.terms.workload.runsOn(from.cluster())) {
        continue;
      }
      IntVar leaving =
          positive(LinearExpr.affine(from.units(), -1, tenant.terms.unitsNow(from.cluster())));
      LinearExprBuilder moved = LinearExpr.newBuilder();
      for (Tenant.Slot to : tenant.slots) {
        if (!to.equals(from)) {
          IntVar units = logic.model.newIntVar(0, MOST, "");
          logic.model.addMinEquality(
              units,
              new LinearArgument[] {
                to.units(), LinearExpr.newBuilder().add(leaving).addTerm(moved, -1)
              });
          moved.add(units);
          routes.stream()
              .filter(
                  route -> route.from().matches(from.cluster()) && route.to().matches(to.cluster()))
              .forEach(route -> bill.addTerm(units, whole(route.price())));
        }
      }
      tenant
          .terms
          .all(Verdict.PriceMove.class)
          .forEach(move -> bill.addTerm(logic.atLeast(moved, 1), whole(move.price())));
    }
  }

  private IntVar positive(LinearArgument value) {
    IntVar result = logic.model.newIntVar(0, MOST, "");
    logic.model.addMaxEquality(result, new LinearArgument[] {value, LinearExpr.constant(0)});
    return result;
  }

  private static long units(double amount, String resource) {
    return whole(resource.equals("memory") ? amount / (1 << 30) : amount);
  }

  private static long whole(double value) {
    if (value != Math.rint(value)) {
      throw new IllegalArgumentException("the exact model takes whole numbers, not " + value);
    }
    return (long) value;
  }
}
