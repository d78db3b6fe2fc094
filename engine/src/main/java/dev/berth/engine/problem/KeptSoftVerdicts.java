package dev.berth.engine.problem;

import dev.berth.engine.verdict.Scope;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.verdict.Verdict.GroupKey;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Finds the soft verdicts that a plan has to treat as enforced in order to keep them. A fan-out
 * goes to every eligible cluster and weights split over all of them, so for those a layout that
 * keeps a soft rule is valid only while the rule binds.
 */
public final class KeptSoftVerdicts {
  private KeptSoftVerdicts() {}

  /**
   * The problem under which the layouts are valid, which is the same one if it can be.
   *
   * @param layouts what a plan gives each item; one that is not placed where it gives nothing
   */
  public static Problem under(Problem problem, Function<Item, Layout> layouts) {
    if (problem.softRules().isEmpty()) {
      return problem;
    }
    Map<Item, List<Verdict>> soft = new LinkedHashMap<>();
    Set<Item> shaped = new HashSet<>();
    Set<GroupKey> groups = new HashSet<>();
    for (Item item : problem.items()) {
      List<Verdict> verdicts = problem.rulings().soft(item.workload());
      if (verdicts.isEmpty()) {
        continue;
      }
      Layout layout = layouts.apply(item);
      // A pending member stays out of its group, so that it may be placed at a penalty.
      if (layout.size() > 0) {
        soft.put(item, verdicts);
      }
      boolean pending = !layout.placed() && item.role() == Item.Role.OPEN;
      if (!pending && shapes(item, layout) && problem.ownPenalty(item, layout) == 0) {
        shaped.add(item);
        groups.addAll(groupsOf(verdicts));
      }
    }
    Scope.Builder kept = Scope.builder();
    soft.forEach(
        (item, verdicts) ->
            verdicts.stream()
                .filter(
                    verdict ->
                        verdict instanceof Verdict.Member member
                            ? groups.contains(member.key())
                            : shaped.contains(item)
                                && !(verdict instanceof Verdict.Join
                                    || verdict instanceof Verdict.Gang))
                .forEach(verdict -> kept.add(item.workload(), verdict)));
    return shaped.isEmpty()
        ? problem
        : new Problem(
            problem.fleet(), problem.rulings().keeping(kept.build()), problem.constraints());
  }

  /** Whether keeping its soft verdicts could make a layout valid that otherwise is not. */
  public static boolean couldShape(Problem problem, Item item) {
    return !problem.softRules().isEmpty()
        && (item.followsOpenClusters() || item.retention() != null)
        && problem.softRules().stream().anyMatch(rule -> rule.judges(item));
  }

  private static boolean shapes(Item item, Layout layout) {
    return layout.size() > 0
        && (item.fanOut()
            || item.followsOpenClusters()
            || (layout.placed() && !item.allows(layout, cluster -> true)));
  }

  private static List<GroupKey> groupsOf(List<Verdict> verdicts) {
    return verdicts.stream()
        .filter(Verdict.Member.class::isInstance)
        .map(verdict -> ((Verdict.Member) verdict).key())
        .toList();
  }
}
