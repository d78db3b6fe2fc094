package dev.berth.api.service;

import dev.berth.adapters.apply.Review;
import dev.berth.adapters.apply.Rollout;
import dev.berth.adapters.saved.SavedPlan;
import dev.berth.engine.rebalance.Goal;
import dev.berth.engine.rebalance.RebalanceOptions;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * A rollout as the service keeps it.
 *
 * @param id that of its job, if it had one
 * @param wanted what its rebalance was asked for; an undo has no goals
 * @param replaces the rollout that it undoes, or whose remainder it is; else empty
 * @param cordoned the clusters that its approval cordoned or, for an undo, uncordons
 */
public record StoredRollout(
    String id,
    Instant created,
    SavedPlan plan,
    RebalanceOptions wanted,
    String replaces,
    List<String> cordoned,
    Rollout progress) {

  boolean undoes() {
    return plan.command().equals(Review.UNDO);
  }

  Set<String> drained() {
    return wanted.goals().stream()
        .filter(goal -> goal.kind() == Goal.Kind.DRAIN)
        .map(Goal::argument)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  StoredRollout with(Rollout next) {
    return new StoredRollout(id, created, plan, wanted, replaces, cordoned, next);
  }

  StoredRollout withCordoned(List<String> clusters) {
    return new StoredRollout(id, created, plan, wanted, replaces, clusters, progress);
  }
}
