package dev.berth.adapters.report;

import dev.berth.adapters.report.Page.Cell;
import dev.berth.adapters.report.Page.Tone;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Advisory;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import java.util.List;
import java.util.StringJoiner;

/** Where each binding lands: all of a small input, else those that change, else only a count. */
final class BindingSection {
  private static final int MOST_BINDINGS = 50;
  private static final int MOST_CLUSTERS = 8;

  private BindingSection() {}

  static void write(List<Decision> decisions, Page page, boolean everything) {
    if (everything || decisions.size() <= MOST_BINDINGS) {
      list(decisions, page, everything ? Integer.MAX_VALUE : MOST_CLUSTERS);
      return;
    }
    List<Decision> changed = decisions.stream().filter(Decision::changed).toList();
    if (changed.size() <= MOST_BINDINGS) {
      list(changed, page, MOST_CLUSTERS);
    }
    page.gap();
    page.line(summary(decisions, changed));
    page.line(Tone.FAINT, "--all lists every binding.");
  }

  private static String summary(List<Decision> decisions, List<Decision> changed) {
    long running = changed.stream().filter(decision -> decision.workload().running()).count();
    long different = decisions.stream().filter(each -> !each.difference().isEmpty()).count();
    long held = decisions.stream().filter(each -> !dispatch(each).isEmpty()).count();
    return "Changes: "
        + Text.number(changed.size() - running)
        + " new, "
        + Text.number(running)
        + " already running."
        + (different == 0 ? "" : " Unlike Karmada's answer: " + Text.number(different) + ".")
        + (held == 0 ? "" : " Dispatch suspended: " + Text.number(held) + ".");
  }

  private static void list(List<Decision> decisions, Page page, int mostClusters) {
    if (decisions.isEmpty()) {
      return;
    }
    page.gap();
    page.table(
        List.of("BINDING", "STATUS", "CLUSTERS", "NOTES"),
        decisions.stream().map(decision -> row(decision, mostClusters)).toList());
  }

  private static List<Cell> row(Decision decision, int mostClusters) {
    String layout = layout(decision.clusters(), mostClusters);
    if (decision.changed() && decision.workload().running()) {
      layout = layout(decision.workload().clusters(), mostClusters) + " -> " + layout;
    }
    return List.of(
        Cell.of(decision.workload().id().toString()),
        new Cell(Names.of(decision.status()), PlanTable.toneOf(decision.status())),
        Cell.of(layout),
        Cell.of(notes(decision, mostClusters)));
  }

  private static String layout(List<Share> shares, int mostClusters) {
    return shares.isEmpty() ? "-" : Text.some(shares, mostClusters);
  }

  private static String notes(Decision decision, int mostClusters) {
    StringJoiner notes = new StringJoiner("; ");
    if (!decision.term().isEmpty() && !decision.clusters().isEmpty()) {
      notes.add("term " + decision.term());
    }
    if (!decision.workload().requiredBy().isEmpty()) {
      // Without a placement of its own, its clusters are those that it follows them to.
      boolean also = decision.workload().hasPlacement() && !decision.follows().isEmpty();
      notes.add(
          "follows "
              + Text.some(decision.workload().requiredBy(), 2)
              + (also ? " to " + Text.some(decision.follows(), mostClusters) : ""));
    }
    if (!dispatch(decision).isEmpty()) {
      notes.add(dispatch(decision));
    }
    if (!decision.skipped().isEmpty()) {
      notes.add("skips " + Text.some(decision.skipped(), mostClusters));
    }
    if (decision.status() == Status.KEPT && !decision.reason().isEmpty()) {
      notes.add(decision.reason());
    }
    decision.consequences().forEach(notes::add);
    if (!decision.drift().isEmpty()) {
      notes.add("drifts");
    }
    decision.advisories().stream()
        .map(Advisory::source)
        .distinct()
        .forEach(rule -> notes.add("breaks " + rule));
    if (!decision.difference().isEmpty()) {
      notes.add(decision.difference());
    }
    return notes.toString();
  }

  private static String dispatch(Decision decision) {
    Workload workload = decision.workload();
    if (workload.dispatchSuspended()) {
      return "dispatch suspended";
    }
    return workload.dispatchSuspendedOn().isEmpty()
        ? ""
        : "dispatch suspended on " + Text.some(workload.dispatchSuspendedOn(), MOST_CLUSTERS);
  }
}
