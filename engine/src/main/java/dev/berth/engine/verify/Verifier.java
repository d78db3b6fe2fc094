package dev.berth.engine.verify;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Says everything that is wrong with a plan. */
public final class Verifier {
  private Verifier() {}

  /** The violations; empty for a valid plan. There is one proposal for each workload, in order. */
  public static List<String> violations(Fleet fleet, Rulings rulings, List<Proposal> proposals) {
    return violations(fleet, rulings, proposals, true, true);
  }

  /** As {@link #violations}, for a batch whose bindings all contend for room by priority. */
  public static List<String> ofBatch(Fleet fleet, Rulings rulings, List<Proposal> proposals) {
    List<String> violations = violations(fleet, rulings, proposals);
    return violations.isEmpty()
        ? new PriorityCheck(fleet, rulings, proposals).violations()
        : violations;
  }

  /**
   * The violations of a plan of which only some waves have run. Room, and clusters that a group
   * leaves open, may then be waiting for a later wave, so nobody is blamed for not using them.
   * Joined groups are not checked.
   */
  public static List<String> betweenWaves(Fleet fleet, Rulings rulings, List<Proposal> proposals) {
    return violations(fleet, rulings, proposals, false, false);
  }

  /** The same with joined groups, for the end of a plan that need not use all the room. */
  public static List<String> afterLastWave(Fleet fleet, Rulings rulings, List<Proposal> proposals) {
    return violations(fleet, rulings, proposals, false, true);
  }

  /** What is overfilled while moving workloads run on their old and their new clusters at once. */
  public static List<String> duringWave(Fleet fleet, Rulings rulings, List<Proposal> running) {
    Map<String, Cluster> clusters = new LinkedHashMap<>();
    fleet.clusters().forEach(cluster -> clusters.put(cluster.name(), cluster));
    List<ProposalWithVerdicts> plan =
        running.stream().map(proposal -> new ProposalWithVerdicts(proposal, rulings)).toList();
    List<String> violations = new ArrayList<>();
    new RoomCheck(plan, clusters, rulings).checkClusters(violations::add);
    return violations;
  }

  private static List<String> violations(
      Fleet fleet, Rulings rulings, List<Proposal> proposals, boolean finished, boolean last) {
    if (!proposals.stream().map(Proposal::workload).toList().equals(fleet.workloads())) {
      return List.of("the plan does not have exactly the fleet's workloads");
    }
    Map<String, Cluster> clusters = new LinkedHashMap<>();
    fleet.clusters().forEach(cluster -> clusters.put(cluster.name(), cluster));
    List<ProposalWithVerdicts> plan =
        proposals.stream().map(proposal -> new ProposalWithVerdicts(proposal, rulings)).toList();
    GroupCheck groups = new GroupCheck(plan, clusters);
    RoomCheck room = new RoomCheck(plan, clusters, rulings);
    JoinedGroupCheck joined = new JoinedGroupCheck(plan, clusters, rulings);
    NodeCheck nodes = new NodeCheck(rulings);
    PreemptionCheck preemption = new PreemptionCheck(plan, rulings);
    List<String> violations = new ArrayList<>();
    for (ProposalWithVerdicts each : plan) {
      Consumer<String> violation = text -> violations.add(each.workload + " " + text);
      boolean changed = each.proposal.changed();
      if (changed) {
        checkStability(each, violation);
        groups.check(each, violation);
        nodes.seat(each, violation);
      }
      if (PreemptionCheck.stopped(each)) {
        preemption.check(each, violation);
        RetentionCheck.checkPreempted(each, violation);
      } else if (changed || each.proposal.placed()) {
        int copy = each.workload.needs().unitsOf(each.workload.replicas());
        new LayoutCheck(
                each,
                clusters,
                groups,
                finished,
                cluster ->
                    finished
                        && !nodes.covers(cluster.name())
                        && !joined.requiresOthers(each)
                        && room.hasRoom(each, cluster.name(), copy))
            .violations()
            .forEach(violation);
      }
    }
    room.check(violations::add);
    nodes.check(violations::add);
    if (last) {
      joined.check(violations::add);
    }
    return violations;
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
