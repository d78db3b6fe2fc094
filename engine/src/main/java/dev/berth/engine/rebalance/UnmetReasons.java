package dev.berth.engine.rebalance;

import dev.berth.engine.constraint.Obstacles;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.Status;
import dev.berth.engine.problem.Group;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Verdict;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Says why an item that a goal would need to change does not. */
record UnmetReasons(RebalancePlan working, Plan plan, Goal goal, GoalObjective objective) {
  /** What ended the search before it came to an item. */
  enum Limit {
    NONE("", ""),
    BUDGET("budget", "the budget does not cover the moves that it needs"),
    MIN_GAIN("min-gain", "the goal would gain less than the minimum"),
    TIME("time-limit", "the search was stopped early");

    private final String rule;
    private final String reason;

    Limit(String rule, String reason) {
      this.rule = rule;
      this.reason = reason;
    }
  }

  Outcome.Staying of(Item item, Limit limit) {
    Reason restraint = objective.movesTheRemaining() ? restraint(item) : null;
    if (restraint != null) {
      return Outcome.Staying.of(item, restraint);
    }
    WorkloadId id = item.workload().id();
    Decision decision = plan.decisions().get(item.index());
    Item pods = podsLeft(item);
    if (pods != null) {
      return new Outcome.Staying(id, "", "its pods stay: " + pods);
    }
    if (limit != Limit.NONE) {
      return new Outcome.Staying(id, limit.rule, limit.reason);
    }
    if (decision.status() == Status.PENDING && !goal.improves()) {
      return new Outcome.Staying(id, decision.rule(), decision.reason());
    }
    if (goal.kind() == Goal.Kind.FIX_DRIFT && !decision.drift().isEmpty()) {
      Obstacle drift = decision.drift().get(0);
      return new Outcome.Staying(id, drift.rule(), drift.text() + "; " + objective.obstacle);
    }
    Verdict fixed =
        Prevailing.first(
            working.problem().rulings().binding(item.workload()), Verdict.FixedCount.class);
    return fixed != null && item.divided() && objective.movesTheRemaining()
        ? Outcome.Staying.of(item, fixed.reason())
        : new Outcome.Staying(id, "", objective.obstacle);
  }

  /** For a Service, pods that are on a cluster which it would have to leave. */
  private @Nullable Item podsLeft(Item service) {
    return working.services().podsOf(service).stream()
        .filter(
            pods ->
                goal.kind() == Goal.Kind.DRAIN
                    && working
                        .layout(pods)
                        .has(working.problem().clusterIndex().indexOf(goal.argument())))
        .findFirst()
        .orElse(null);
  }

  /** Its own, or else that of a peer without which it cannot go. */
  private @Nullable Reason restraint(Item item) {
    Reason own = ownRestraint(item);
    if (own != null) {
      return own;
    }
    for (Group group : item.groups()) {
      for (Item peer : group.hard() && group.together() ? group.members() : List.<Item>of()) {
        Reason theirs = peer.workload().running() ? ownRestraint(peer) : null;
        if (theirs != null) {
          return new Reason(
              theirs.rule(),
              theirs.builtIn(),
              "it goes only with %s: %s",
              List.of(peer, theirs.text()));
        }
      }
    }
    return item.joined().isEmpty() ? null : joinedRestraint(item);
  }

  /** Null unless the groups that it has joined refuse it on every other cluster that it may use. */
  private @Nullable Reason joinedRestraint(Item item) {
    Layout layout = working.layout(item);
    int[] others =
        IntStream.range(0, working.clusterCount())
            .filter(cluster -> !layout.has(cluster) && item.mayUse(cluster))
            .toArray();
    if (layout.size() != 1
        || others.length == 0
        || Arrays.stream(others)
            .anyMatch(cluster -> working.ledger().groups().acceptAlone(item, cluster))) {
      return null;
    }
    Obstacle first =
        new Obstacles(working.ledger(), item)
            .ofJoinedGroups(Layout.single(others[0], layout.units()[0], Layout.UNPLACED));
    return new Reason(first.rule(), false, "%s", List.of(first.text()));
  }

  private @Nullable Reason ownRestraint(Item item) {
    Reason reason = working.limits().restraint(item, objective::concerns);
    if (reason == null && goal.improves() && working.cooling(item)) {
      return new Reason("cooldown", true, "it was scheduled too recently", List.of());
    }
    return reason;
  }
}
