package dev.berth.api.app;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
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
 */
public record RebalanceRequest(
    @JsonPropertyDescription("Most important first. The default is place-pending.")
        @Nullable List<String> goals,
    @JsonPropertyDescription("The most running bindings to change.") @Nullable Integer maxMoves,
    @JsonPropertyDescription("The most replicas of one binding that leave their cluster.")
        @Nullable Integer maxReplicasPerWorkload,
    @JsonPropertyDescription("The most moves to or from one cluster.")
        @Nullable Integer maxMovesPerCluster,
    @JsonPropertyDescription("From 0 to 100. A goal that would gain less moves nothing.")
        double minGainPercent,
    @JsonPropertyDescription("Forbids moves that stop replicas before their replacements run.")
        boolean noDowntime,
    @JsonPropertyDescription("How long improving goals leave a moved binding alone; 3600 if unset.")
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
