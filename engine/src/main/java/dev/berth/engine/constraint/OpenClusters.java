package dev.berth.engine.constraint;

import ai.timefold.solver.core.api.score.stream.ConstraintCollectors;
import ai.timefold.solver.core.api.score.stream.ConstraintFactory;
import ai.timefold.solver.core.api.score.stream.uni.UniConstraintStream;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Group;
import dev.berth.engine.problem.GroupOccupancy;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Weights and skews are over the clusters that a binding's groups leave open, so a peer can break
 * them by moving. Counts what {@link BindingConstraint#surelyOpen} does not see.
 */
final class OpenClusters extends SharedConstraint {
  /** The dependants that are in the very same hard groups. It compares by identity. */
  private static final class Cohort {
    final List<Group> groups;
    final List<Item> dependants = new ArrayList<>();

    Cohort(List<Group> groups) {
      this.groups = groups;
    }
  }

  /** The cohorts in which each group has a say. */
  private record Cohorts(Map<Group, List<Cohort>> byGroup) {}

  /** An assignment that has a say in what is open to a cohort. */
  private record Influence(Cohort cohort, Assignment assignment, Layout layout) {}

  OpenClusters() {
    super("open clusters", List.of());
  }

  @Override
  UniConstraintStream<Breach> breaches(ConstraintFactory factory) {
    return factory
        .forEach(Assignment.class)
        .filter(each -> each.item().inHardGroup())
        .flattenLast(OpenClusters::influences)
        .groupBy(Influence::cohort, ConstraintCollectors.toList())
        .map((cohort, inside) -> new Breach.OfGroups(cohort.groups, measure(cohort, inside)));
  }

  private static List<Influence> influences(Assignment each) {
    Cohorts cohorts = each.residualCapacity().derived(Cohorts.class, OpenClusters::cohorts);
    List<Influence> influences = new ArrayList<>(0);
    for (Group group : each.item().groups()) {
      for (Cohort cohort : cohorts.byGroup.getOrDefault(group, List.of())) {
        Influence influence = new Influence(cohort, each, each.layout());
        if (!influences.contains(influence)) {
          influences.add(influence);
        }
      }
    }
    return influences;
  }

  private static Cohorts cohorts(Problem problem) {
    Map<List<Group>, Cohort> cohorts = new LinkedHashMap<>();
    for (Item item : problem.movable()) {
      if (item.dependsOnPeers()) {
        List<Group> hard = item.groups().stream().filter(Group::hard).toList();
        cohorts.computeIfAbsent(hard, Cohort::new).dependants.add(item);
      }
    }
    Map<Group, List<Cohort>> byGroup = new HashMap<>();
    for (Cohort cohort : cohorts.values()) {
      for (Group group : cohort.groups) {
        byGroup.computeIfAbsent(group, first -> new ArrayList<>()).add(cohort);
      }
    }
    return new Cohorts(byGroup);
  }

  private static long measure(Cohort cohort, List<Influence> inside) {
    ResidualCapacity residual = inside.get(0).assignment.residualCapacity();
    Map<Group, GroupOccupancy> occupancies = new HashMap<>();
    cohort.groups.forEach(group -> occupancies.put(group, residual.peers(group).outside().copy()));
    Map<Item, Layout> layouts = new HashMap<>();
    for (Influence each : inside) {
      layouts.put(each.assignment.item(), each.layout);
      count(occupancies, each.assignment.item(), each.layout, true);
    }
    long sum = 0;
    for (Item item : cohort.dependants) {
      Layout layout = layouts.getOrDefault(item, residual.outside(item));
      if (layout.placed()) {
        count(occupancies, item, layout, false);
        IntPredicate open =
            occupancies.values().stream()
                .map(peers -> peers.openTo(item))
                .reduce(IntPredicate::and)
                .orElseThrow();
        long breach = Catalogue.breach(item, layout, open);
        sum +=
            breach == 0
                ? 0
                : Math.max(
                    0, breach - Catalogue.breach(item, layout, BindingConstraint.surelyOpen(item)));
        count(occupancies, item, layout, true);
      }
    }
    return sum;
  }

  private static void count(
      Map<Group, GroupOccupancy> occupancies, Item item, Layout layout, boolean present) {
    for (Group group : item.groups()) {
      GroupOccupancy occupancy = occupancies.get(group);
      if (occupancy != null) {
        occupancy.count(item, layout, present);
      }
    }
  }

  @Override
  @Nullable Layout admit(Ledger ledger, Item item, Layout layout) {
    return ledger.groups().upsetsDependant(item, layout) ? null : layout;
  }

  @Override
  void explain(Ledger ledger, Item item, Layout layout, List<Obstacle> found) {
    blame(ledger, item, Verdict.Member.class, GroupAffinity.CLASH, found);
  }
}
