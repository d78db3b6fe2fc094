package dev.berth.adapters.rules;

import static dev.berth.adapters.report.ListViews.mapped;

import dev.berth.adapters.report.Names;
import dev.berth.adapters.report.Page;
import dev.berth.adapters.report.Page.Tone;
import dev.berth.adapters.report.PlacementDocument;
import dev.berth.adapters.report.Text;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Explanation;
import dev.berth.engine.plan.Explanation.OnCluster;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.plan.QueuePlace;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** An {@link Explanation} for a terminal or a program. */
public final class ExplanationReport {
  /** Raised only when a field goes or changes its meaning. */
  private static final int VERSION = 1;

  private static final int NAMES_PER_LINE = 8;

  private ExplanationReport() {}

  /** Clusters that are ruled out in the same words are listed together. */
  public static void write(Explanation explanation, Page page) {
    Decision decision = explanation.decision();
    page.line(
        Tone.STRONG,
        decision.workload() + " (" + decision.workload().kind() + "): " + outcome(decision));
    if (decision.changed() && decision.workload().running()) {
      page.line("It now runs on " + Text.some(decision.workload().clusters(), Integer.MAX_VALUE));
    }
    QueuePlace place = explanation.queue();
    if (place != null && place.length() > 1) {
      String number = Text.number(place.position()) + " of " + Text.number(place.length());
      String behind =
          place.behind().isEmpty()
              ? ""
              : ", right behind " + Text.some(place.behind(), Integer.MAX_VALUE);
      page.line("It is number " + number + " in the queue" + behind);
    }
    section(page, "Why", explanation.why());
    section(page, "In breach", decision.drift().stream().map(ExplanationReport::placed).toList());
    section(
        page,
        "Advisories",
        decision.advisories().stream().map(each -> byRule(each.source(), each.text())).toList());
    section(
        page,
        "In the way",
        explanation.overall().stream()
            .filter(each -> !decision.drift().contains(each))
            .map(ExplanationReport::placed)
            .toList());
    section(
        page,
        "Rules that contradict each other",
        explanation.conflicts().stream().map(rules -> String.join(" + ", rules)).toList());
    section(page, "Any one of these would place it", explanation.remedies());
    section(
        page,
        "Why Karmada's answer differs",
        Stream.of(decision.difference()).filter(text -> !text.isEmpty()).toList());
    section(page, "Its clusters", clusters(explanation, true));
    section(page, "Why not elsewhere", clusters(explanation, false));
  }

  /** An explanation for programs to read. */
  public record ExplanationDocument(
      int version,
      PlacementDocument placement,
      List<String> why,
      List<ObstacleEntry> obstacles,
      List<List<String>> conflicts,
      List<String> remedies,
      List<ExplainedCluster> clusters) {}

  record ExplainedCluster(
      String name,
      boolean chosen,
      int replicas,
      List<ObstacleEntry> obstacles,
      List<String> notes) {}

  record ObstacleEntry(String rule, String reason, boolean curable) {}

  public static ExplanationDocument document(Explanation explanation) {
    return new ExplanationDocument(
        VERSION,
        PlacementDocument.of(explanation.decision(), explanation.queue()),
        explanation.why(),
        entries(explanation.overall()),
        explanation.conflicts(),
        explanation.remedies(),
        mapped(
            explanation.clusters(),
            each ->
                new ExplainedCluster(
                    each.cluster(),
                    each.chosen(),
                    each.replicas(),
                    entries(each.obstacles()),
                    each.notes())));
  }

  private static List<ObstacleEntry> entries(List<Obstacle> obstacles) {
    return mapped(obstacles, each -> new ObstacleEntry(each.rule(), each.text(), each.curable()));
  }

  static String outcome(Decision decision) {
    return Names.of(decision.status())
        + (decision.clusters().isEmpty()
            ? ""
            : " on " + Text.some(decision.clusters(), Integer.MAX_VALUE));
  }

  static String placed(Obstacle obstacle) {
    return (obstacle.cluster().isEmpty() ? "" : obstacle.cluster() + ": ")
        + byRule(obstacle.rule(), obstacle.text());
  }

  static String byRule(String rule, String text) {
    return rule.isEmpty() ? text : text + " [" + rule + "]";
  }

  private static List<String> clusters(Explanation explanation, boolean chosen) {
    Map<List<String>, List<String>> namesByGrounds = new LinkedHashMap<>();
    for (OnCluster cluster : explanation.clusters()) {
      List<String> grounds =
          Stream.concat(
                  cluster.obstacles().stream().map(each -> byRule(each.rule(), each.text())),
                  cluster.notes().stream())
              .toList();
      if (cluster.chosen() == chosen && !(chosen && grounds.isEmpty())) {
        namesByGrounds.computeIfAbsent(grounds, first -> new ArrayList<>()).add(cluster.cluster());
      }
    }
    List<String> lines = new ArrayList<>();
    namesByGrounds.forEach(
        (grounds, names) -> {
          for (int from = 0; from < names.size(); from += NAMES_PER_LINE) {
            int to = Math.min(names.size(), from + NAMES_PER_LINE);
            lines.add(String.join(", ", names.subList(from, to)) + (to < names.size() ? "," : ""));
          }
          (grounds.isEmpty() ? List.of("nothing rules it out") : grounds)
              .forEach(ground -> lines.add("    " + ground));
        });
    return lines;
  }

  private static void section(Page page, String title, List<String> lines) {
    if (!lines.isEmpty()) {
      page.gap();
      page.line(Tone.STRONG, title);
      lines.forEach(line -> page.line("  " + line));
    }
  }
}
