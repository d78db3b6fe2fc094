package dev.berth.adapters.report;

import static dev.berth.adapters.report.ListViews.mapped;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.berth.engine.model.Resources;
import dev.berth.engine.plan.ClusterUse;
import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.Tier;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A plan for programs to read. It holds no timing, so that equal plans give equal bytes. */
public record PlanDocument(
    int version,
    String solver,
    long seed,
    boolean verified,
    Ending ending,
    PlanSummary summary,
    @Nullable CostDocument cost,
    List<PriorityTier> priorities,
    List<String> warnings,
    List<PlannedCluster> clusters,
    List<PlacementDocument> placements) {
  /** Raised only when a field goes or changes its meaning. */
  private static final int VERSION = 1;

  record PlanSummary(
      int bindings,
      @JsonUnwrapped StatusCounts statuses,
      @Nullable Integer gain,
      @Nullable Boolean optimal,
      @Nullable Integer gap) {}

  record PriorityTier(
      int priority,
      int bindings,
      int placed,
      @Nullable Integer oneAtATime,
      @Nullable Integer bound) {}

  record PlannedCluster(
      String name,
      @Nullable Resources allocatable,
      Resources before,
      Resources after,
      @Nullable Resources growth) {}

  public static PlanDocument of(Plan plan) {
    return new PlanDocument(
        VERSION,
        plan.solver(),
        plan.seed(),
        plan.verified(),
        plan.ending(),
        new PlanSummary(
            plan.decisions().size(),
            StatusCounts.of(plan.decisions()),
            plan.verified() ? plan.gain() : null,
            plan.verified() ? plan.optimal() : null,
            plan.verified() ? plan.gap() : null),
        CostDocument.of(plan),
        mapped(plan.tiers(), tier -> tier(tier, plan.verified())),
        plan.warnings(),
        mapped(plan.clusters(), PlanDocument::cluster),
        mapped(plan.decisions(), PlacementDocument::of));
  }

  private static PriorityTier tier(Tier tier, boolean verified) {
    return new PriorityTier(
        tier.priority(),
        tier.bindings(),
        tier.placed(),
        verified ? tier.oneAtATime() : null,
        verified ? tier.bound() : null);
  }

  private static PlannedCluster cluster(ClusterUse use) {
    return new PlannedCluster(
        use.cluster().name(),
        use.cluster().capacityKnown() ? use.cluster().allocatable() : null,
        use.cluster().used(),
        use.after(),
        use.growth().names().stream().anyMatch(use.growth()::has) ? use.growth() : null);
  }
}
