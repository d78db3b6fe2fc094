package dev.berth.engine.constraint;

import dev.berth.engine.model.Share;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the catalogue's constraints say against a cluster or a layout, for one lifted item. */
public final class Obstacles {
  private final Ledger ledger;
  private final Item item;

  public Obstacles(Ledger ledger, Item item) {
    this.ledger = ledger;
    this.item = item;
  }

  /** The item's own verdicts that keep it from having that many units on the cluster. */
  public List<Obstacle> policy(int cluster, int units) {
    return onCluster(Catalogue.OWN, cluster, units);
  }

  /** The groups that close the cluster, each with a peer that is the cause. */
  public List<Obstacle> groups(int cluster) {
    return onCluster(Catalogue.SHARED, cluster, 0).stream()
        .filter(each -> !each.curable())
        .toList();
  }

  /** Each resource, limit or node size that keeps that many units off the cluster. */
  public List<Obstacle> room(int cluster, int units) {
    return onCluster(Catalogue.SHARED, cluster, units).stream().filter(Obstacle::curable).toList();
  }

  private List<Obstacle> onCluster(
      List<? extends PlanConstraint> constraints, int cluster, int units) {
    List<Obstacle> found = new ArrayList<>();
    constraints.forEach(each -> each.explainCluster(ledger, item, cluster, units, found));
    return found;
  }

  /** The first reason why the layout cannot be booked now. */
  public Obstacle firstAgainst(Layout layout) {
    List<Obstacle> found = breaches(layout);
    for (int i = 0; found.isEmpty() && i < layout.size(); i++) {
      found.addAll(onCluster(Catalogue.SHARED, layout.clusters()[i], layout.units()[i]));
    }
    for (SharedConstraint constraint : Catalogue.SHARED) {
      if (found.isEmpty() && constraint.admit(ledger, item, layout) == null) {
        constraint.explain(ledger, item, layout, found);
      }
    }
    return found.isEmpty() ? new Obstacle("", "", "it is not valid", false) : found.get(0);
  }

  /** The ceilings that one more copy of a duplicate would break. */
  public List<Obstacle> ofOneMoreCopy(Layout layout, int cluster) {
    List<Obstacle> found = new ArrayList<>();
    if (item.cappedCopies() && layout.size() > 0) {
      int[] wider =
          IntStream.concat(Arrays.stream(layout.clusters()), IntStream.of(cluster)).toArray();
      new DomainCeiling()
          .explain(ledger, item, Layout.duplicated(wider, item.units(), layout.term()), found);
    }
    String name = PlanConstraint.nameOf(ledger, cluster);
    return found.stream()
        .map(each -> new Obstacle(name, each.rule(), "with a copy here, " + each.text(), false))
        .toList();
  }

  /** The first reason why the groups that the item has joined refuse the layout. */
  public Obstacle ofJoinedGroups(Layout layout) {
    List<Obstacle> found = new ArrayList<>();
    Catalogue.SHARED.stream()
        .filter(JoinedGroupConstraint.class::isInstance)
        .forEach(each -> each.explain(ledger, item, layout, found));
    return found.isEmpty() ? firstAgainst(layout) : found.get(0);
  }

  /** What the layout breaks of the item's own verdicts. */
  private List<Obstacle> breaches(Layout layout) {
    List<Obstacle> found = new ArrayList<>();
    for (int i = 0; i < layout.size(); i++) {
      found.addAll(policy(layout.clusters()[i], layout.units()[i]));
    }
    IntPredicate open = ledger.groups().openTo(item);
    boolean runs = layout.sameAs(item.current().under(layout.term()));
    for (BindingConstraint each : Catalogue.OWN) {
      if ((runs ? each.measureDrift(item, layout, open) : each.measure(item, layout, open)) > 0) {
        each.explain(ledger, item, layout, found);
      }
    }
    return found;
  }

  /** What a running item breaks under the layout, though no plan would be blamed for it. */
  public List<Obstacle> drift(Layout layout) {
    List<Obstacle> found = driftWithinCaps(layout);
    Catalogue.SHARED.forEach(each -> each.explainExceeded(ledger, item, layout, found));
    return found;
  }

  /** The same, but for the caps that it exceeds together with others. */
  public List<Obstacle> driftWithinCaps(Layout layout) {
    List<Obstacle> found = new ArrayList<>();
    if (!layout.placed()) {
      for (Share share : item.workload().clusters()) {
        if (ledger.problem().clusterIndex().indexOf(share.cluster()) < 0) {
          found.add(new Obstacle(share.cluster(), "", "the cluster is not in the input", false));
        }
      }
      List<Layout> byTerm =
          IntStream.range(0, item.profile().terms().size()).mapToObj(layout::under).toList();
      if (layout.size() > 0 && byTerm.stream().allMatch(this::drifts)) {
        found.addAll(breaches(Collections.min(byTerm, Comparator.comparingLong(this::ineligible))));
      }
    }
    List<Obstacle> shared = new ArrayList<>();
    Catalogue.SHARED.forEach(each -> each.explainDrift(ledger, item, layout, shared));
    found.addAll(new LinkedHashSet<>(shared));
    return found;
  }

  private boolean drifts(Layout layout) {
    IntPredicate open = ledger.groups().openTo(item);
    return Catalogue.OWN.stream().anyMatch(each -> each.measureDrift(item, layout, open) > 0);
  }

  private long ineligible(Layout layout) {
    return Arrays.stream(layout.clusters())
        .filter(cluster -> !item.eligible(layout.term(), cluster))
        .count();
  }

  /** What the verdict means for the item, as the constraint that reads it says; or null. */
  public @Nullable String effect(Verdict verdict) {
    return Catalogue.ALL.stream()
        .filter(each -> each.reads(verdict))
        .map(each -> each.effect(verdict, item))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  public static String listed(List<?> things) {
    return things.stream().map(Object::toString).collect(Collectors.joining(", "));
  }
}
