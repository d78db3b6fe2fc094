package dev.berth.adapters.report;

import dev.berth.adapters.report.Page.Cell;
import dev.berth.adapters.report.Page.Tone;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.plan.Status;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What is pending, partial, suspended, drifting or advised against, grouped by cause with the
 * commonest first.
 */
final class CauseSection {
  private static final int MOST_CAUSES = 15;
  private static final int EXAMPLES = 3;

  /** A section this short lists all of its bindings. */
  private static final int FEW = 20;

  private record Finding(String heading, WorkloadId binding, String detail) {}

  private CauseSection() {}

  static void write(List<Decision> decisions, Page page, boolean everything) {
    for (Status status : List.of(Status.PENDING, Status.PARTIAL, Status.SUSPENDED)) {
      List<Finding> findings =
          decisions.stream()
              .filter(decision -> decision.status() == status)
              .map(CauseSection::finding)
              .toList();
      String title = Names.of(status) + ": " + Text.number(findings.size());
      section(new Cell(title, PlanTable.toneOf(status)), findings, page, everything);
    }
    List<Decision> drifting = decisions.stream().filter(each -> !each.drift().isEmpty()).toList();
    String title =
        "Drift: " + Text.number(drifting.size()) + " left where a rule would not put them";
    List<Finding> drift = drifting.stream().flatMap(CauseSection::drift).toList();
    section(new Cell(title, Tone.NOTICE), drift, page, everything);
    List<Finding> advisories = decisions.stream().flatMap(CauseSection::advisories).toList();
    Cell advised = new Cell("Advisories: " + Text.number(advisories.size()), Tone.NOTICE);
    section(advised, advisories, page, everything);
  }

  private static Finding finding(Decision decision) {
    String cause = decision.cause().isEmpty() ? "other causes" : decision.cause();
    String heading = decision.rule().isEmpty() ? cause : cause + " (rule " + decision.rule() + ")";
    return new Finding(heading, decision.workload().id(), decision.reason());
  }

  private static Stream<Finding> advisories(Decision decision) {
    return decision.advisories().stream()
        .map(each -> new Finding("rule " + each.source(), decision.workload().id(), each.text()));
  }

  /** One finding for each rule that the binding breaks. */
  private static Stream<Finding> drift(Decision decision) {
    Map<String, List<String>> byRule = new TreeMap<>();
    for (Obstacle obstacle : decision.drift()) {
      String where = obstacle.cluster().isEmpty() ? "" : obstacle.cluster() + ": ";
      byRule
          .computeIfAbsent(obstacle.rule(), rule -> new ArrayList<>())
          .add(where + obstacle.text());
    }
    return byRule.entrySet().stream()
        .map(
            broken ->
                new Finding(
                    broken.getKey().isEmpty() ? "other causes" : "rule " + broken.getKey(),
                    decision.workload().id(),
                    Text.some(broken.getValue(), EXAMPLES)));
  }

  private static void section(Cell title, List<Finding> findings, Page page, boolean everything) {
    if (findings.isEmpty()) {
      return;
    }
    List<List<Finding>> groups =
        findings.stream()
            .collect(Collectors.groupingBy(Finding::heading, TreeMap::new, Collectors.toList()))
            .values()
            .stream()
            .sorted(Comparator.comparingInt(group -> -group.size()))
            .toList();
    boolean whole = everything || findings.size() <= FEW;
    int shown = whole ? groups.size() : Math.min(groups.size(), MOST_CAUSES);
    page.gap();
    page.line(List.of(title));
    groups.subList(0, shown).forEach(group -> group(group, whole ? group.size() : EXAMPLES, page));
    if (shown < groups.size()) {
      int rest = groups.stream().skip(shown).mapToInt(List::size).sum();
      String causes = Text.count(groups.size() - shown, "other cause");
      page.line(Tone.FAINT, "  " + Text.number(rest) + " more, of " + causes);
    }
  }

  private static void group(List<Finding> group, int examples, Page page) {
    page.line(Tone.STRONG, "  " + Text.number(group.size()) + " x " + group.get(0).heading());
    group.stream()
        .limit(examples)
        .forEach(finding -> page.line("      " + finding.binding() + ": " + finding.detail()));
    if (group.size() > examples) {
      page.line(Tone.FAINT, "      and " + Text.number(group.size() - examples) + " more");
    }
  }
}
