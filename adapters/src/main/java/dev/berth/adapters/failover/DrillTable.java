package dev.berth.adapters.failover;

import dev.berth.adapters.report.Page;
import dev.berth.adapters.report.Page.Cell;
import dev.berth.adapters.report.Page.Tone;
import dev.berth.adapters.report.Text;
import dev.berth.engine.failover.Displaced;
import dev.berth.engine.failover.DrillReport;
import dev.berth.engine.failover.LossOutcome;
import dev.berth.engine.failover.QuotaAdvice;
import dev.berth.engine.model.WorkloadId;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A drill for a person to read. */
public final class DrillTable {
  /** With more losses than this, only the worst is shown workload by workload. */
  private static final int MOST_IN_DETAIL = 5;

  private static final int MOST_CAUSES = 2;
  private static final int MOST_NAMED = 5;

  private DrillTable() {}

  public static void write(DrillReport report, Page page, boolean everything) {
    Tone unlessSurvived = report.failed() > 0 ? Tone.BAD : Tone.NOTICE;
    page.line(report.survives() ? Tone.GOOD : unlessSurvived, headline(report));
    Rows.table(
        page,
        List.of("LOSS", "MOVED", "STRANDED", "SHORT OF", "CAUSES"),
        report.lossOutcomes(),
        true,
        DrillTable::row);
    long hasty = report.lossOutcomes().stream().filter(each -> !each.joint()).count();
    if (hasty > 0) {
      page.line(
          Tone.FAINT,
          Text.number(hasty)
              + " of these were only placed one at a time; --lose NAME places one jointly.");
    }
    boolean all = everything || report.lossOutcomes().size() <= MOST_IN_DETAIL;
    List<LossOutcome> detailed =
        all
            ? report.lossOutcomes()
            : report.lossOutcomes().stream()
                .filter(each -> !each.stranded().isEmpty())
                .max(Comparator.comparingInt(each -> each.stranded().size()))
                .stream()
                .toList();
    for (LossOutcome outcome : detailed) {
      if (!outcome.displaced().isEmpty()) {
        page.gap();
        page.line(
            Tone.STRONG,
            "Losing "
                + outcome.loss().name()
                + (all ? "" : ", the worst (--lose NAME or --all shows the others)"));
        Rows.displaced(page, outcome.displaced(), false, everything);
        Rows.table(
            page,
            List.of("ADD TO", "CAPACITY"),
            List.copyOf(outcome.additions().entrySet()),
            everything,
            addition -> Rows.of(addition.getKey(), addition.getValue()));
      }
    }
    advice(report, page, everything);
  }

  /** The verdict in one sentence. */
  public static String headline(DrillReport report) {
    String cut =
        switch (report.ending()) {
          case COMPLETE -> "";
          case TIME_LIMIT ->
              report.lossOutcomes().size() < report.losses()
                  ? " The time limit ended the drill after " + report.lossOutcomes().size() + "."
                  : " The time limit cut a search short, so fewer may be stranded.";
          case INTERRUPTED -> " The drill was stopped after " + report.lossOutcomes().size() + ".";
        };
    long advised =
        report.lossOutcomes().stream()
            .filter(
                loss ->
                    loss.displaced().stream()
                        .anyMatch(each -> !each.decision().advisories().isEmpty()))
            .count();
    return verdict(report)
        + (advised == 0 ? "" : " Advisories arise in " + Text.count(advised, "case") + ".")
        + cut;
  }

  private static String verdict(DrillReport report) {
    String all = Text.number(report.losses()) + (report.losses() == 1 ? " loss" : " losses");
    return report.undecided() == 0
        ? "The fleet survives " + Text.number(report.survived()) + " of " + all + "."
        : "Of %s: %s survived, %s not survived, %s undecided."
            .formatted(
                all,
                Text.number(report.survived()),
                Text.number(report.failed()),
                Text.number(report.undecided()));
  }

  private static List<Cell> row(LossOutcome outcome) {
    List<Displaced> stranded = outcome.stranded();
    List<String> causes =
        stranded.stream()
            .collect(
                Collectors.groupingBy(
                    each -> each.decision().cause(), TreeMap::new, Collectors.counting()))
            .entrySet()
            .stream()
            .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
            .map(cause -> cause.getKey() + " (" + cause.getValue() + ")")
            .toList();
    return Rows.of(
        outcome.loss().name(),
        Text.number(outcome.displaced().size() - stranded.size()),
        outcome.undecided()
            ? new Cell("at most " + Text.number(stranded.size()), Tone.NOTICE)
            : new Cell(Text.number(stranded.size()), stranded.isEmpty() ? Tone.PLAIN : Tone.BAD),
        outcome.shortfall(),
        Text.some(causes, MOST_CAUSES));
  }

  private static void advice(DrillReport report, Page page, boolean everything) {
    int named = everything ? Integer.MAX_VALUE : MOST_NAMED;
    QuotaAdvice advice = report.advice();
    if (advice != null) {
      page.gap();
      page.line(
          Tone.STRONG,
          "Under these quotas, no loss strands anything for want of room (-o quotas writes them):");
      Rows.table(
          page,
          List.of("NAMESPACE", "QUOTA", "USED TODAY"),
          advice.caps(),
          everything,
          cap -> Rows.of(cap.quota().namespace(), cap.quota().overall(), cap.used().roundedUp()));
      page.gap();
      page.line(
          "That was checked with "
              + Text.count(advice.excess().size(), "workload")
              + " stopped, which a quota does not do by itself: "
              + Text.some(advice.excess(), named)
              + ".");
    }
    List<WorkloadId> beyondRoom =
        report.lossOutcomes().stream()
            .flatMap(each -> each.beyondRoom().stream())
            .distinct()
            .sorted()
            .toList();
    if (!beyondRoom.isEmpty()) {
      page.gap();
      page.line(
          Tone.NOTICE,
          "No quota helps "
              + Text.count(beyondRoom.size(), "workload")
              + ", stranded even with all other work stopped: "
              + Text.some(beyondRoom, named)
              + ".");
    }
  }
}
