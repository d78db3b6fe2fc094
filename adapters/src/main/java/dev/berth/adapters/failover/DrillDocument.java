package dev.berth.adapters.failover;

import static dev.berth.adapters.report.ListViews.mapped;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.berth.adapters.report.KubeList;
import dev.berth.engine.failover.DrillReport;
import dev.berth.engine.failover.LossOutcome;
import dev.berth.engine.failover.QuotaAdvice;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Ending;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A drill for programs to read. It holds no timing, so that equal drills give equal bytes. */
public record DrillDocument(
    int version,
    Ending ending,
    boolean survives,
    DrillSummary summary,
    List<String> warnings,
    @Nullable Recommendation recommendation,
    List<LossDocument> losses) {
  /** Raised only when a field goes or changes its meaning. */
  private static final int VERSION = 1;

  /** {@code undecided}, here and of a loss, is there only if the drill was cut short of knowing. */
  record DrillSummary(int losses, int tried, int survived, @Nullable Integer undecided) {}

  record Recommendation(List<RecommendedQuota> quotas, List<String> excess) {}

  record RecommendedQuota(String namespace, Resources overall, Resources used) {}

  record LossDocument(
      String name,
      List<String> clusters,
      int moved,
      int stranded,
      boolean joint,
      @Nullable Boolean undecided,
      @JsonProperty("short") Resources shortfall,
      Map<String, Resources> add,
      List<DisplacedDocument> workloads) {}

  public static DrillDocument of(DrillReport report) {
    QuotaAdvice advice = report.advice();
    return new DrillDocument(
        VERSION,
        report.ending(),
        report.survives(),
        new DrillSummary(
            report.losses(),
            report.lossOutcomes().size(),
            report.survived(),
            report.undecided() == 0 ? null : report.undecided()),
        report.warnings(),
        advice == null ? null : recommendation(advice),
        mapped(report.lossOutcomes(), DrillDocument::loss));
  }

  private static Recommendation recommendation(QuotaAdvice advice) {
    return new Recommendation(
        mapped(
            advice.caps(),
            cap ->
                new RecommendedQuota(cap.quota().namespace(), cap.quota().overall(), cap.used())),
        mapped(advice.excess(), WorkloadId::toString));
  }

  private static LossDocument loss(LossOutcome outcome) {
    int stranded = outcome.stranded().size();
    return new LossDocument(
        outcome.loss().name(),
        List.copyOf(outcome.loss().clusters()),
        outcome.displaced().size() - stranded,
        stranded,
        outcome.joint(),
        outcome.undecided() ? true : null,
        outcome.shortfall(),
        outcome.additions(),
        mapped(
            outcome.displaced(),
            each ->
                DisplacedDocument.of(
                    each,
                    each.stranded()
                        ? !outcome.beyondRoom().contains(each.workload().id())
                        : null)));
  }

  /** The recommended quotas as a List of FederatedResourceQuotas, which is empty without any. */
  public static KubeList quotas(DrillReport report) {
    QuotaAdvice advice = report.advice();
    return KubeList.of(
        advice == null ? List.of() : mapped(advice.caps(), cap -> quota(cap.quota())));
  }

  private static Map<String, Object> quota(Quota quota) {
    return Map.of(
        "apiVersion",
        "policy.karmada.io/v1alpha1",
        "kind",
        "FederatedResourceQuota",
        "metadata",
        Map.of("name", quota.name(), "namespace", quota.namespace()),
        "spec",
        Map.of("overall", quota.overall()));
  }
}
