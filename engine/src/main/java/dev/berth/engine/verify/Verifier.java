package dev.berth.engine.verify;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Parallel;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says everything that is wrong with a plan. */
public final class Verifier {
  private final Map<String, Cluster> clusters = new LinkedHashMap<>();
  private final List<ProposalWithVerdicts> plan;
  private final Fleet fleet;
  private final Rulings rulings;

  private Verifier(Fleet fleet, Rulings rulings, List<Proposal> proposals) {
    this.fleet = fleet;
    this.rulings = rulings;
    fleet.clusters().forEach(cluster -> clusters.put(cluster.name(), cluster));
    plan =
        Parallel.stream(proposals)
            .map(each -> new ProposalWithVerdicts(each, clusters, rulings))
            .toList();
  }

  /** The violations; empty for a valid plan. There is one proposal for each workload, in order. */
  public static List<String> violations(Fleet fleet, Rulings rulings, List<Proposal> proposals) {
    return new Verifier(fleet, rulings, proposals).check(true, true);
  }

  /** As {@link #violations}, for a batch whose bindings all contend for room by priority. */
  public static List<String> ofBatch(Fleet fleet, Rulings rulings, List<Proposal> proposals) {
    Verifier verifier = new Verifier(fleet, rulings, proposals);
    List<String> violations = verifier.check(true, true);
    return violations.isEmpty()
        ? new PriorityCheck(verifier.plan, verifier.clusters, rulings).violations()
        : violations;
  }

  /**
   * The violations of a plan of which only some waves have run. Room, and clusters that a group
   * leaves open, may then be waiting for a later wave, so nobody is blamed for not using them.
   * Joined groups are not checked.
   */
  public static List<String> betweenWaves(Fleet fleet, Rulings rulings, List<Proposal> proposals) {
    return new Verifier(fleet, rulings, proposals).check(false, false);
  }

  /** The same with joined groups, for the end of a plan that need not use all the room. */
  public static List<String> afterLastWave(Fleet fleet, Rulings rulings, List<Proposal> proposals) {
    return new Verifier(fleet, rulings, proposals).check(false, true);
  }

  /** The shares of use that a whole plan breaks, or makes worse. */
  public static List<String> ofShares(Fleet fleet, Rulings rulings, List<Proposal> proposals) {
    Verifier verifier = new Verifier(fleet, rulings, proposals);
    return ShareCheck.violations(verifier.plan, verifier.clusters, rulings);
  }

  /** What is overfilled while moving workloads run on their old and their new clusters at once. */
  public static List<String> duringWave(Fleet fleet, Rulings rulings, List<Proposal> running) {
    Verifier verifier = new Verifier(fleet, rulings, running);
    List<String> violations = new ArrayList<>();
    new RoomCheck(verifier.plan, verifier.clusters, rulings).checkClusters(violations::add);
    return violations;
  }

  private List<String> check(boolean finished, boolean last) {
    if (!plan.stream().map(each -> each.workload).toList().equals(fleet.workloads())) {
      return List.of("the plan does not have exactly the fleet's workloads");
    }
    NodeCheck nodes = new NodeCheck(rulings);
    Supplier<List<String>> onNodes = Parallel.ahead(() -> checkNodes(nodes), plan.size());
    return Stream.concat(checkClusters(nodes, finished, last).stream(), onNodes.get().stream())
        .toList();
  }

  private List<String> checkNodes(NodeCheck nodes) {
    List<String> violations = new ArrayList<>();
    plan.stream()
        .filter(each -> each.changed)
        .forEach(each -> nodes.seat(each, against(each, violations)));
    nodes.check(violations::add);
    return violations;
  }

  private List<String> checkClusters(NodeCheck nodes, boolean finished, boolean last) {
    Supplier<RoomCheck> room =
        Parallel.ahead(() -> new RoomCheck(plan, clusters, rulings), plan.size());
    GroupCheck groups = new GroupCheck(plan);
    JoinedGroupCheck joined = new JoinedGroupCheck(plan, rulings);
    CostCheck cost = new CostCheck(rulings);
    PreemptionCheck preemption = new PreemptionCheck(plan, rulings);
    List<String> all =
        Parallel.stream(plan)
            .flatMap(
                each -> {
                  List<String> violations = new ArrayList<>();
                  Consumer<String> violation = against(each, violations);
                  if (each.changed) {
                    checkStability(each, violation);
                    groups.check(each, violation);
                  }
                  if (PreemptionCheck.stopped(each)) {
                    preemption.check(each, violation);
                    RetentionCheck.checkPreempted(each, violation);
                  } else if (each.changed || each.proposal.placed()) {
                    Predicate<Cluster> hasRoom =
                        cluster ->
                            finished
                                && !nodes.covers(cluster.name())
                                && !joined.requiresOthers(each)
                                && !cost.binds(each)
                                && room.get().hasRoom(each, cluster.name(), each.copy());
                    new LayoutCheck(each, groups, finished, hasRoom)
                        .violations()
                        .forEach(violation);
                  }
                  return violations.stream();
                })
            .collect(Collectors.toCollection(ArrayList::new));
    room.get().check(all::add);
    cost.check(plan, all::add);
    GangCheck.check(plan, all::add);
    if (last) {
      joined.check(all::add);
    }
    return all;
  }

  private static Consumer<String> against(ProposalWithVerdicts each, List<String> violations) {
    return text -> violations.add(each.workload + " " + text);
  }

  private static void checkStability(ProposalWithVerdicts each, Consumer<String> violation) {
    Verdict.Replan replan = Prevailing.replan(each.verdicts);
    if (!each.workload.hasPlacement() || each.has(Verdict.Hold.class)) {
      violation.accept("is held, but changes");
    } else if (each.workload.running()
        && (replan == null || replan.mode() == Verdict.Mode.EXTEND)) {
      boolean onlyGains =
          !each.divided && each.after.entrySet().containsAll(each.before.entrySet());
      if (replan == null || !onlyGains) {
        violation.accept("is settled, but changes");
      }
    }
  }
}
