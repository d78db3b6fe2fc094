package dev.berth.api.cli;

import dev.berth.api.app.RebalanceRequest;
import dev.berth.engine.rebalance.RebalanceOptions;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that limit a rebalance. */
final class BudgetOptions {
  @Option(
      names = "--max-moves",
      paramLabel = "N",
      description =
          "Change at most this many running bindings. Without it, level, consolidate, cost and survive change a tenth of them, or 10 if that is more.")
  private @Nullable Integer moves;

  @Option(
      names = "--max-replicas-per-workload",
      paramLabel = "N",
      description = "Move at most this many replicas of any one binding.")
  private @Nullable Integer replicasPerWorkload;

  @Option(
      names = "--max-moves-per-cluster",
      paramLabel = "N",
      description = "Make at most this many moves to or from any one cluster.")
  private @Nullable Integer movesPerCluster;

  @Option(
      names = "--min-gain",
      paramLabel = "PERCENT",
      converter = Percentages.class,
      description = "Move nothing for a goal whose measure would fall by less, such as 10%%.")
  private double minGain;

  @Option(
      names = "--no-downtime",
      description = "Make no move that stops replicas before their replacements run.")
  private boolean noDowntime;

  @Option(
      names = "--cooldown",
      paramLabel = "DURATION",
      converter = Durations.OrZero.class,
      description =
          "Have level, consolidate, cost and survive leave alone what was scheduled this recently. Default: 1h; 0 for none.")
  private @Nullable Duration cooldown;

  RebalanceOptions toward(List<String> goals) {
    // Bindings record whole seconds, so a part of one counts as one.
    Integer seconds = cooldown == null ? null : (int) cooldown.plusMillis(999).toSeconds();
    return new RebalanceRequest(
            goals, moves, replicasPerWorkload, movesPerCluster, minGain, noDowntime, seconds)
        .checked();
  }

  boolean given() {
    return !toward(List.of()).equals(new BudgetOptions().toward(List.of()));
  }
}
