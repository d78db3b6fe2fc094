package dev.berth.adapters.report;

import dev.berth.adapters.report.Page.Cell;
import dev.berth.adapters.report.Page.Tone;
import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.Status;
import dev.berth.engine.plan.Tier;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToIntFunction;

/** A plan for a person to read: totals, clusters, bindings, then what is left and why. */
public final class PlanTable {
  private static final int MOST_PRIORITIES = 12;

  private PlanTable() {}

  /**
   * Adds the plan to a page.
   *
   * @param everything whether to list every cluster and binding, however many there are
   */
  public static void write(Plan plan, Page page, boolean everything) {
    totals(plan, page);
    if (plan.verified() && plan.tiers().stream().anyMatch(tier -> tier.bindings() > 0)) {
      page.line(gain(plan) + " " + bound(plan));
    }
    caveats(plan).forEach(caveat -> page.line(Tone.NOTICE, caveat));
    priorities(plan, page, everything);
    CostSection.write(plan, page, everything);
    ClusterSection.write(plan.clusters(), page, everything);
    BindingSection.write(plan.decisions(), page, everything);
    CauseSection.write(plan.decisions(), page, everything);
  }

  static Tone toneOf(Status status) {
    return switch (status) {
      case PLACED -> Tone.GOOD;
      case KEPT -> Tone.PLAIN;
      case PARTIAL, SUSPENDED -> Tone.NOTICE;
      case PENDING -> Tone.BAD;
    };
  }

  private static void totals(Plan plan, Page page) {
    List<Cell> line = new ArrayList<>();
    String size =
        Text.count(plan.decisions().size(), "binding")
            + " on "
            + Text.count(plan.clusters().size(), "cluster");
    line.add(new Cell(size, Tone.STRONG));
    for (Status status : Status.values()) {
      int count = plan.count(status);
      if (count > 0 || (status != Status.PARTIAL && status != Status.SUSPENDED)) {
        line.add(Cell.of(line.size() == 1 ? ": " : ", "));
        line.add(
            new Cell(
                Text.number(count) + " " + status.name().toLowerCase(Locale.ROOT),
                count > 0 ? toneOf(status) : Tone.PLAIN));
      }
    }
    page.line(line);
  }

  /** What a reader must know before trusting the plan, whatever form it is shown in. */
  public static List<String> caveats(Plan plan) {
    List<String> caveats = new ArrayList<>();
    if (!plan.verified()) {
      caveats.add(
          "Unverified: Karmada's answer, under the built-in rules only. It may break constraints.");
    }
    if (plan.ending() != Ending.COMPLETE) {
      String cut = plan.ending() == Ending.TIME_LIMIT ? "The time limit" : "Ctrl-C";
      caveats.add(
          cut + " cut the search short: this is the best plan so far, and another run may differ.");
    }
    return caveats;
  }

  private static String gain(Plan plan) {
    int gain = plan.gain();
    if (gain > 0) {
      return Text.number(gain) + " more placed than by one-at-a-time scheduling.";
    }
    Tier first =
        plan.tiers().stream()
            .filter(tier -> tier.placed() != tier.oneAtATime())
            .findFirst()
            .orElse(null);
    if (first == null) {
      return "One-at-a-time scheduling would place as many.";
    }
    return (gain == 0 ? "As many placed as" : Text.number(-gain) + " fewer placed than")
        + " by one-at-a-time scheduling, but "
        + (first.placed() > first.oneAtATime()
            ? "more of a higher priority."
            : "in the rules' order of admission.");
  }

  private static String bound(Plan plan) {
    return plan.optimal()
        ? "The count is optimal."
        : "At most " + Text.number(plan.gap()) + " more could fit.";
  }

  private static void priorities(Plan plan, Page page, boolean everything) {
    if (plan.tiers().size() < 2) {
      return;
    }
    List<List<Cell>> rows = new ArrayList<>();
    int count = plan.tiers().size();
    int step = everything ? 1 : (count + MOST_PRIORITIES - 1) / MOST_PRIORITIES;
    for (int from = 0; from < count; from += step) {
      List<Tier> range = plan.tiers().subList(from, Math.min(count, from + step));
      String last = range.size() == 1 ? "" : " to " + range.get(range.size() - 1).priority();
      rows.add(
          Cell.row(
              range.get(0).priority() + last,
              sum(range, Tier::bindings),
              sum(range, Tier::placed),
              plan.verified() ? sum(range, Tier::oneAtATime) : "",
              plan.verified() ? sum(range, Tier::bound) : ""));
    }
    page.gap();
    page.table(List.of("PRIORITY", "TO PLACE", "PLACED", "ONE AT A TIME", "AT MOST"), rows);
  }

  private static String sum(List<Tier> tiers, ToIntFunction<Tier> count) {
    return Text.number(tiers.stream().mapToInt(count).sum());
  }
}
