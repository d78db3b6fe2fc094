package dev.berth.engine.verify;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Parallel;
import dev.berth.engine.model.Share;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Checks that no workload is partial for lack of room that the plan gives to a lower priority. It
 * objects only where that is certain, so it leaves out groups, cost limits, and clusters whose
 * nodes are known.
 */
final class PriorityCheck {
  private final Map<String, Cluster> clusters;
  private final List<ProposalWithVerdicts> plan;
  private final Rulings rulings;
  private final SortedMap<Integer, List<ProposalWithVerdicts>> byPriority;
  private final GroupCheck noGroups = new GroupCheck(List.of());
  private final NodeCheck nodes;

  PriorityCheck(List<ProposalWithVerdicts> plan, Map<String, Cluster> clusters, Rulings rulings) {
    this.plan = plan;
    this.clusters = clusters;
    this.rulings = rulings;
    byPriority =
        Parallel.stream(plan)
            .filter(each -> each.proposal.placed() || each.changed)
            .filter(each -> !each.has(Verdict.Member.class) && !each.has(Verdict.Join.class))
            .filter(each -> !each.has(Verdict.Gang.class))
            .filter(Predicate.not(new CostCheck(rulings)::binds))
            .collect(
                Collectors.groupingBy(
                    each -> Prevailing.priority(each.verdicts), TreeMap::new, Collectors.toList()));

    nodes = new NodeCheck(rulings);
  }

  /** For a plan that is valid in every other way. */
  List<String> violations() {
    if (byPriority.size() < 2
        || byPriority.tailMap(byPriority.firstKey() + 1).values().stream()
            .flatMap(List::stream)
            .noneMatch(this::mayBePartial)) {
      return List.of();
    }
    RoomCheck asPlanned = new RoomCheck(plan, clusters, rulings);
    List<String> violations = undoing(PriorityCheck::onlyGrows, asPlanned);
    return violations.isEmpty() && !plan.stream().allMatch(PriorityCheck::onlyGrows)
        ? undoing(each -> true, asPlanned)
        : violations;
  }

  /** From the lowest priority up, sees what each could gain if the chosen below it had waited. */
  private List<String> undoing(Predicate<ProposalWithVerdicts> chosen, RoomCheck asPlanned) {
    List<String> violations = new ArrayList<>();
    RoomCheck without = new RoomCheck(plan, clusters, rulings);
    for (List<ProposalWithVerdicts> tier : byPriority.values()) {
      List<ProposalWithVerdicts> partial = tier.stream().filter(this::mayBePartial).toList();
      if (!partial.isEmpty() && !overdrawn(without)) {
        for (ProposalWithVerdicts each : partial) {
          int more = each.divided ? 1 : each.copy();
          Predicate<Cluster> freed =
              cluster ->
                  !nodes.covers(cluster.name())
                      && !asPlanned.hasRoom(each, cluster.name(), more)
                      && without.hasRoom(each, cluster.name(), more);
          boolean deprived =
              each.divided
                  ? clusters.values().stream().filter(freed).anyMatch(on -> couldGain(each, on))
                  : !valid(each, freed);
          if (deprived) {
            violations.add(each.workload + " is partial, and a lower priority takes its room");
          }
        }
      }
      tier.stream().filter(chosen).forEach(each -> without.book(each, -1));
    }
    return violations;
  }

  /** A workload that leaves a cluster cannot have waited if others take its room there. */
  private static boolean overdrawn(RoomCheck room) {
    List<String> overdrafts = new ArrayList<>();
    room.check(overdrafts::add);
    return !overdrafts.isEmpty();
  }

  private static boolean onlyGrows(ProposalWithVerdicts each) {
    return each.before.keySet().stream()
        .allMatch(cluster -> each.after.containsKey(cluster) && each.added(cluster) >= 0);
  }

  private boolean mayBePartial(ProposalWithVerdicts each) {
    return !each.after.isEmpty()
        && (each.divided
            ? each.total() < each.workload.replicas()
            : !each.has(Verdict.Spread.class) && each.after.size() < clusters.size());
  }

  private boolean couldGain(ProposalWithVerdicts each, Cluster cluster) {
    Map<String, Integer> replicas = new TreeMap<>(each.after);
    replicas.merge(cluster.name(), 1, Integer::sum);
    List<Share> shares = new ArrayList<>();
    replicas.forEach((name, count) -> shares.add(new Share(name, count)));
    Proposal larger = new Proposal(each.workload, shares, true, List.of());
    return valid(new ProposalWithVerdicts(larger, clusters, rulings), other -> false);
  }

  private boolean valid(ProposalWithVerdicts each, Predicate<Cluster> hasRoom) {
    return new LayoutCheck(each, noGroups, true, hasRoom).violations().isEmpty();
  }
}
