package dev.berth.adapters.failover;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.berth.adapters.report.OperationDocument;
import dev.berth.adapters.report.Page;
import dev.berth.adapters.report.Page.Tone;
import dev.berth.adapters.report.Text;
import dev.berth.engine.failover.OnboardingPlan;
import java.io.IOException;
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

  /** Writes the onboarding's fields, an operation's among them, into an open object. */
  public static void writeFields(OnboardingPlan plan, JsonGenerator out) throws IOException {
    Json.strings("newClusters", plan.clusters(), out);
    out.writeArrayFieldStart("arrivals");
    for (int wave = 0; wave < plan.waves().size(); wave++) {
      for (OnboardingPlan.Arrival arrival : plan.waves().get(wave)) {
        out.writeStartObject();
        out.writeNumberField("wave", wave + 1);
        Json.identity(arrival.workload().id(), out);
        Json.shares("clusters", arrival.shares(), out);
        Json.strings("after", arrival.after(), out);
        Json.strings("requiredBy", arrival.requiredBy(), out);
        out.writeEndObject();
      }
    }
    out.writeEndArray();
    Json.objects(
        "leftOut",
        plan.leftOut(),
        out,
        each -> {
          Json.identity(each.workload(), out);
          out.writeStringField("reason", each.reason());
        });
    OperationDocument.writeFields(plan.operation(), out);
  }
}
