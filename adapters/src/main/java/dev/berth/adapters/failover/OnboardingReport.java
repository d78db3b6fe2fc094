package dev.berth.adapters.failover;

import static dev.berth.adapters.report.ListViews.mapped;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.berth.adapters.report.BindingName;
import dev.berth.adapters.report.OperationDocument;
import dev.berth.adapters.report.Page;
import dev.berth.adapters.report.Page.Tone;
import dev.berth.adapters.report.ShareDocument;
import dev.berth.adapters.report.Text;
import dev.berth.engine.failover.OnboardingPlan;
import dev.berth.engine.model.WorkloadId;
import java.util.ArrayList;
import java.util.List;

/** What lands on new clusters, for a person or for a program. */
public final class OnboardingReport {
  private OnboardingReport() {}

  public static void write(OnboardingPlan plan, Page page, boolean everything) {
    int arrivals = plan.waves().stream().mapToInt(List::size).sum();
    String clusters = String.join(", ", plan.clusters());
    page.line(
        Tone.STRONG,
        arrivals == 0
            ? "Nothing lands on " + clusters + "."
            : Text.count(arrivals, "object")
                + (arrivals == 1 ? " lands on " : " land on ")
                + clusters
                + ", in "
                + Text.count(plan.waves().size(), "wave")
                + ".");
    for (int wave = 0; wave < plan.waves().size(); wave++) {
      Rows.table(
          page,
          List.of("WAVE " + (wave + 1), "KIND", "ON", "AFTER", "NEEDED BY"),
          plan.waves().get(wave),
          everything,
          each ->
              Rows.of(
                  each.workload(),
                  each.workload().kind(),
                  Rows.shares(each.shares()),
                  Rows.names(each.after(), everything),
                  Rows.names(each.requiredBy(), everything)));
    }
    Rows.table(
        page,
        List.of("LEFT OUT", "REASON"),
        plan.leftOut(),
        everything,
        each -> Rows.of(new Page.Cell(each.workload().toString(), Tone.BAD), each.reason()));
    Rows.table(
        page,
        List.of("CLUSTER", "USE AFTERWARDS", "ALLOCATABLE"),
        plan.operation().plan().clusters().stream()
            .filter(use -> plan.clusters().contains(use.cluster().name()))
            .toList(),
        everything,
        use -> Rows.of(use.cluster(), use.after(), use.cluster().allocatable()));
  }

  /** An onboarding for programs to read, with an operation's fields. */
  public record OnboardingDocument(
      List<String> newClusters,
      List<ArrivalEntry> arrivals,
      List<LeftOutEntry> leftOut,
      @JsonUnwrapped OperationDocument operation) {}

  record ArrivalEntry(
      int wave,
      @JsonUnwrapped BindingName binding,
      List<ShareDocument> clusters,
      List<String> after,
      List<String> requiredBy) {}

  record LeftOutEntry(@JsonUnwrapped BindingName binding, String reason) {}

  public static OnboardingDocument document(OnboardingPlan plan) {
    List<ArrivalEntry> arrivals = new ArrayList<>();
    for (int wave = 0; wave < plan.waves().size(); wave++) {
      for (OnboardingPlan.Arrival arrival : plan.waves().get(wave)) {
        arrivals.add(
            new ArrivalEntry(
                wave + 1,
                BindingName.of(arrival.workload().id()),
                ShareDocument.of(arrival.shares()),
                mapped(arrival.after(), WorkloadId::toString),
                mapped(arrival.requiredBy(), WorkloadId::toString)));
      }
    }
    return new OnboardingDocument(
        plan.clusters(),
        arrivals,
        mapped(
            plan.leftOut(),
            each -> new LeftOutEntry(BindingName.of(each.workload()), each.reason())),
        OperationDocument.of(plan.operation()));
  }
}
