package dev.berth.engine.constraint;

import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Advisory;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.UnenforcedRule;
import dev.berth.engine.verdict.Verdict;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a finished plan breaks of the rules that are soft or only warn. */
public final class Advisories {
  /** The parts of one binding's breach that are counted in one unit. */
  private static final class Parts {
    final Set<String> reasons = new LinkedHashSet<>();
    final Set<String> clusters = new TreeSet<>();
    double size;

    void add(String reason, String cluster) {
      reasons.add(reason);
      if (!cluster.isEmpty()) {
        clusters.add(cluster);
      }
    }
  }

  private static final int MOST_REASONS = 3;

  private final UnenforcedRule rule;
  private final Ledger ledger;
  private final Map<Integer, String> splitGangs;

  private Advisories(UnenforcedRule rule, Ledger plan) {
    this.rule = rule;
    splitGangs = WholeGangs.splitUnder(rule, plan);
    ledger = new Ledger(rule.asEnforced());
  }

  /** By item, in the order of the rules' names. An item that breaks none has no entry. */
  public static Map<Item, List<Advisory>> of(Ledger plan) {
    Problem problem = plan.problem();
    Map<Item, List<Advisory>> found = new HashMap<>();
    for (String name : problem.rulings().unenforcedRules()) {
      // What a share allows is known only now that the plan is.
      boolean shares = !problem.rulings().of(name).fleetWide(Verdict.ShareLimit.class).isEmpty();
      UnenforcedRule rule =
          problem.softRules().stream()
              .filter(each -> each.name().equals(name) && !shares)
              .findFirst()
              .orElseGet(
                  () ->
                      new UnenforcedRule(
                          problem, name, caps -> shares ? caps.fitting(clustersIn(plan)) : caps));
      new Advisories(rule, plan).addAll(plan, found);
    }
    return found;
  }

  private static Function<Workload, List<Share>> clustersIn(Ledger plan) {
    Map<WorkloadId, List<Share>> clusters = new HashMap<>();
    for (Item item : plan.problem().items()) {
      Layout layout = plan.layout(item);
      clusters.put(
          item.workload().id(),
          layout.size() == 0 ? List.of() : plan.problem().sharesOf(item, layout));
    }
    return workload -> clusters.getOrDefault(workload.id(), List.of());
  }

  /** Books the bindings one by one, so that a cap is blamed on those that it would have refused. */
  private void addAll(Ledger plan, Map<Item, List<Advisory>> found) {
    List<Item> items = plan.problem().inOrderOfBlame(plan);
    for (Item item : items) {
      ledger.lift(rule.counterpart(item));
      ledger.groups().spread().move(rule.counterpart(item), plan.layout(item));
      ledger.groups().beside().move(rule.counterpart(item), plan.layout(item));
    }
    boolean seats =
        !plan.problem().rulings().of(rule.name()).fleetWide(Verdict.FitNodes.class).isEmpty();
    for (Item item : items) {
      Layout layout = plan.layout(item).seated(List.of());
      for (Advisory advisory : layout.size() == 0 ? List.<Advisory>of() : of(item, layout)) {
        found.computeIfAbsent(item, first -> new ArrayList<>(1)).add(advisory);
      }
      Layout seated = seats && layout.placed() ? ledger.seat(rule.counterpart(item), layout) : null;
      ledger.land(rule.counterpart(item), seated == null ? layout : seated);
    }
  }

  private List<Advisory> of(Item item, Layout layout) {
    Map<String, Parts> byUnit = new LinkedHashMap<>();
    Function<String, Parts> parts = unit -> byUnit.computeIfAbsent(unit, first -> new Parts());
    if (rule.judges(item)) {
      Catalogue.OWN.forEach(constraint -> addOwn(constraint, item, layout, parts));
      addHold(item, layout, parts);
    }
    String split = splitGangs.get(item.index());
    if (split != null) {
      parts.apply(WholeGangs.UNIT).size = 1;
      parts.apply(WholeGangs.UNIT).add(split, "");
    }
    SharedConstraint.Excess excess =
        (before, after, unit, reason, cluster) -> {
          if (after > before) {
            parts.apply(unit).size += after - before;
            parts
                .apply(unit)
                .add(reason.text(), cluster < 0 ? "" : PlanConstraint.nameOf(ledger, cluster));
          }
        };
    if (rule.shared()) {
      Catalogue.SHARED.forEach(
          each -> each.advise(rule, ledger, rule.counterpart(item), layout, excess));
    }
    return byUnit.entrySet().stream()
        .map(each -> advisory(each.getKey(), each.getValue()))
        .toList();
  }

  private void addOwn(
      BindingConstraint constraint, Item item, Layout layout, Function<String, Parts> byUnit) {
    long size = constraint.sizeUnder(rule, item, layout);
    if (size == 0) {
      return;
    }
    Item bound = rule.counterpart(item);
    List<Obstacle> found = new ArrayList<>();
    for (int i = 0; i < layout.size(); i++) {
      constraint.explainCluster(ledger, bound, layout.clusters()[i], layout.units()[i], found);
    }
    constraint.explain(
        ledger, bound, layout.under(BindingConstraint.nearestTerm(bound, layout)), found);
    found.removeIf(each -> !each.rule().equals(rule.name()));
    if (found.isEmpty()) {
      own(item).filter(constraint::reads).limit(1).map(constraint::obstacle).forEach(found::add);
    }
    Parts parts = byUnit.apply(constraint.unit());
    parts.size += (double) size;
    found.forEach(each -> parts.add(each.text(), each.cluster()));
  }

  /** A hold is no constraint of the catalogue, since a plan never looks at what is held. */
  private void addHold(Item item, Layout layout, Function<String, Parts> byUnit) {
    if (rule.givesAny(List.of(Verdict.Hold.class))
        && !layout.under(Layout.UNPLACED).sameAs(item.current())) {
      own(item)
          .filter(Verdict.Hold.class::isInstance)
          .forEach(
              hold -> {
                byUnit.apply("change").size = 1;
                byUnit.apply("change").add(hold.reason().text(), "");
              });
    }
  }

  private Stream<Verdict> own(Item item) {
    return rule.asEnforced().rulings().binding(item.workload()).stream()
        .filter(verdict -> rule.gave(verdict.reason()));
  }

  private Advisory advisory(String unit, Parts parts) {
    String reason = parts.reasons.stream().limit(MOST_REASONS).collect(Collectors.joining("; "));
    int more = parts.reasons.size() - MOST_REASONS;
    return new Advisory(
        rule.name(),
        rule.mode().enforcement(),
        more > 0 ? reason + "; and " + more + " more" : reason,
        List.copyOf(parts.clusters),
        BigDecimal.valueOf(parts.size)
            .round(new MathContext(12))
            .setScale(3, RoundingMode.UP)
            .doubleValue(),
        unit);
  }
}
