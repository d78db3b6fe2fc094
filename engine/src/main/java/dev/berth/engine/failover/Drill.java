package dev.berth.engine.failover;

import dev.berth.engine.model.Fleet;
import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Progress;
import dev.berth.engine.rules.RuleBook;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Rehearses the loss of clusters. It changes nothing. */
public final class Drill {
  /** With no more losses than this, there is time to search each one in full. */
  private static final int FEW_LOSSES = 3;

  /** With no more bindings times losses than this, only the searches are worth cutting short. */
  private static final int SMALL_DRILL = 1_000;

  private Drill() {}

  /**
   * Plans each loss on its own, from the fleet as it runs.
   *
   * @param options its time limit holds for the whole drill. Its progress is told how many of the
   *     losses are done, and is asked whether to stop from several threads
   * @throws BadOperationException for the Karmada baseline, whose answers prove nothing
   */
  public static DrillReport run(
      Fleet fleet, RuleBook book, List<Loss> losses, boolean adviseQuotas, PlanOptions options) {
    Failover.requireVerified(options);

    Progress progress = options.progress();
    PlanOptions started = options.started();
    boolean large = (long) fleet.workloads().size() * losses.size() > SMALL_DRILL;
    BooleanSupplier late = () -> large && started.spent();
    BooleanSupplier stop = () -> progress.stopRequested() || late.getAsBoolean();
    // A plan that is made one at a time has no limit of its own, and only a stop hurries it.
    PlanOptions quiet = started.withProgress(Progress.stoppedBy(stop));
    FleetBeforeEviction fleetBefore = new FleetBeforeEviction(fleet, book);
    progress.improved(0, losses.size());
    // Once the fleet is proved to fail the drill, no search can change the verdict.
    boolean skipHopeless =
        losses.size() > FEW_LOSSES
            && losses.stream()
                .takeWhile(loss -> !late.getAsBoolean())
                .anyMatch(loss -> new LossSimulation(fleetBefore, loss, quiet).overloads());
    try (DrillExecutor executor = new DrillExecutor(progress, late)) {
      List<LossOutcome> lossOutcomes =
          executor.each(
              losses,
              loss -> new LossSimulation(fleetBefore, loss, quiet).lossOutcome(skipHopeless),
              done -> progress.improved(done, losses.size()));
      boolean crowded = lossOutcomes.stream().anyMatch(each -> !each.crowdedOut().isEmpty());
      List<String> warnings = new ArrayList<>(warnings(fleet));
      warnings.addAll(Prerequisites.ofDrill(fleet, book.now()));
      QuotaAdvice advice =
          adviseQuotas && crowded && !stop.getAsBoolean()
              ? QuotaSearch.run(fleetBefore, lossOutcomes, executor, quiet)
              : null;
      boolean unadvised = adviseQuotas && crowded && advice == null;
      boolean cut =
          late.getAsBoolean()
              && (unadvised
                  || lossOutcomes.size() < losses.size()
                  || lossOutcomes.stream().anyMatch(each -> each.ending() != Ending.COMPLETE));
      if (cut && crowded) {
        warnings.add(
            "time ran out, so added capacity and quotas may be missing, and stranded work may count as crowded out though it is not");
      } else if (unadvised && !stop.getAsBoolean()) {
        warnings.add(
            "no quota makes every loss survivable: cluster-scoped work takes the room, and no quota covers it");
      }
      Ending ending =
          progress.stopRequested()
              ? Ending.INTERRUPTED
              : cut || lossOutcomes.stream().anyMatch(each -> each.ending() == Ending.TIME_LIMIT)
                  ? Ending.TIME_LIMIT
                  : Ending.COMPLETE;
      return new DrillReport(losses.size(), lossOutcomes, advice, warnings, ending);
    }
  }

  private static List<String> warnings(Fleet fleet) {
    List<String> warnings = new ArrayList<>(StatePreservation.policyWarnings(fleet));
    long idle =
        fleet.workloads().stream()
            .filter(
                each ->
                    each.hasPlacement()
                        && !each.running()
                        && !each.finished()
                        && !each.needs().scaledToZero())
            .count();
    if (idle > 0) {
      warnings.add("the drill leaves out the bindings that run nowhere yet (" + idle + ")");
    }
    return warnings;
  }
}
