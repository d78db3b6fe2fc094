package dev.berth.engine.failover;

import dev.berth.engine.plan.Ending;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The result of a drill.
 *
 * @param losses how many were asked for
 * @param lossOutcomes one for each loss in the order asked for; fewer if the drill was stopped
 * @param advice null if none was asked for or needed, or if the drill was stopped
 */
public record DrillReport(
    int losses,
    List<LossOutcome> lossOutcomes,
    @Nullable QuotaAdvice advice,
    List<String> warnings,
    Ending ending) {
  public DrillReport {
    lossOutcomes = List.copyOf(lossOutcomes);
    warnings = List.copyOf(warnings);
  }

  /** How many losses strand nothing. */
  public int survived() {
    return (int) lossOutcomes.stream().filter(each -> each.stranded().isEmpty()).count();
  }

  /** How many losses were not tried, or not for long enough to tell. */
  public int undecided() {
    return losses - (int) lossOutcomes.stream().filter(each -> !each.undecided()).count();
  }

  /** How many losses are known to strand something. */
  public int failed() {
    return losses - survived() - undecided();
  }

  /** Whether every loss was tried, and none strands anything. */
  public boolean survives() {
    return survived() == losses;
  }

  /** The same, with these warnings ahead of its own. */
  public DrillReport warning(List<String> earlier) {
    return new DrillReport(
        losses,
        lossOutcomes,
        advice,
        Stream.concat(earlier.stream(), warnings.stream()).toList(),
        ending);
  }
}
