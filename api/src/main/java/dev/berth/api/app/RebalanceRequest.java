package dev.berth.api.app;

import dev.berth.engine.rebalance.Budget;
import dev.berth.engine.rebalance.Cooldown;
import dev.berth.engine.rebalance.Goal;
import dev.berth.engine.rebalance.RebalanceOptions;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Few, safe moves of running work that reach some goals. The components are the fields of a job's
 * body and a tool's arguments, and null stands for one that is left out.
 *
 * @param goals most important first. The default is place-pending
 * @param maxMoves the most running bindings to change
 * @param maxReplicasPerWorkload the most replicas of one binding that leave their cluster
 * @param maxMovesPerCluster the most moves to or from one cluster
 * @param minGainPercent a goal that would gain less moves nothing
 * @param noDowntime forbids moves that stop replicas before their replacements run
 * @param cooldownSeconds how long the goals that only improve leave a moved binding alone. The
 *     default is an hour
 */
public record RebalanceRequest(
    @Nullable List<String> goals,
    @Nullable Integer maxMoves,
    @Nullable Integer maxReplicasPerWorkload,
    @Nullable Integer maxMovesPerCluster,
    double minGainPercent,
    boolean noDowntime,
    @Nullable Integer cooldownSeconds) {
  /** With its defaults filled in and its goals and budget checked, as a rollout stores it. */
  public RebalanceOptions checked() {
    return new RebalanceOptions(
        goals == null || goals.isEmpty()
            ? List.of(new Goal(Goal.Kind.PLACE_PENDING, ""))
            : goals.stream().map(Goal::parse).toList(),
        new Budget(
            maxMoves,
            Objects.requireNonNullElse(maxReplicasPerWorkload, Budget.ANY),
            Objects.requireNonNullElse(maxMovesPerCluster, Budget.ANY),
            minGainPercent,
            noDowntime),
        cooldownSeconds == null
            ? Cooldown.DEFAULT
            : new Cooldown(Duration.ofSeconds(cooldownSeconds), null));
  }
}
