package dev.berth.adapters.report;

import dev.berth.adapters.report.Page.Cell;
import dev.berth.adapters.report.Page.Tone;
import dev.berth.engine.plan.Cost;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.rebalance.Operation;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The bill for a person to read: its total, its largest parts, and what more moves would save. */
final class CostSection {
  private static final int MOST_LINES = 5;
  private static final int MOST_POINTS = 5;
  private static final int LONGEST_BAR = 24;

  /** A wider gap says more as the bound itself. */
  private static final double WIDEST_GAP = 0.1;

  private static final double NARROWEST_GAP = 0.0001;

  private CostSection() {}

  static void write(Plan plan, Page page, boolean everything) {
    write(plan, "", page, everything);
  }

  static void write(Operation operation, Page page, boolean everything) {
    write(operation.plan(), " in this budget", page, everything);
    Cost cost = operation.plan().cost();
    if (cost != null && cost.curve().size() > 1) {
      writeCurve(cost.curve(), new Cost.Point(operation.moves(), cost.after()), page, everything);
    }
  }

  private static void write(Plan plan, String among, Page page, boolean everything) {
    Cost cost = plan.cost();
    if (cost == null) {
      return;
    }
    page.gap();
    String totals = Cost.text(cost.before()) + " before, " + Cost.text(cost.after()) + " after";
    String claim = plan.verified() ? nearness(cost, among) : "";
    page.line(List.of(new Cell("Cost", Tone.STRONG), Cell.of(": " + totals + claim + ".")));
    List<List<Cell>> rows = new ArrayList<>();
    rows.addAll(largest("rule", cost.byRule(), everything));
    rows.addAll(largest("cluster", cost.byCluster(), everything));
    rows.addAll(largest("namespace", cost.byNamespace(), everything));
    if (!rows.isEmpty()) {
      page.table(List.of("COST BY", "NAME", "BEFORE", "AFTER"), rows);
    }
  }

  /** Both figures are rounded against the plan, so that the claim stays proved. */
  private static String nearness(Cost cost, String among) {
    String cheapest = "the cheapest possible" + among;
    if (cost.gap() == 0) {
      return ", " + cheapest;
    }
    if (cost.gap() > WIDEST_GAP) {
      BigDecimal bound = BigDecimal.valueOf(cost.bound()).setScale(2, RoundingMode.FLOOR);
      return "; none costs less than " + Cost.text(bound.doubleValue()) + among;
    }
    BigDecimal percent =
        BigDecimal.valueOf(Math.max(NARROWEST_GAP, cost.gap()))
            .movePointRight(2)
            .round(new MathContext(2, RoundingMode.CEILING));
    return ", within " + percent.stripTrailingZeros().toPlainString() + "% of " + cheapest;
  }

  private static List<List<Cell>> largest(String by, List<Cost.Line> all, boolean everything) {
    List<Cost.Line> lines = new ArrayList<>(all);
    lines.sort(
        Comparator.comparingDouble(
            line -> -Math.max(Math.abs(line.before()), Math.abs(line.after()))));
    if (!everything && lines.size() > MOST_LINES + 1) {
      List<Cost.Line> rest = lines.subList(MOST_LINES, lines.size());
      Cost.Line sum =
          new Cost.Line(
              "and " + Text.number(rest.size()) + " more",
              rest.stream().mapToDouble(Cost.Line::before).sum(),
              rest.stream().mapToDouble(Cost.Line::after).sum());
      rest.clear();
      lines.add(sum);
    }
    return lines.stream().map(line -> row(line.equals(lines.get(0)) ? by : "", line)).toList();
  }

  private static List<Cell> row(String by, Cost.Line line) {
    return List.of(
        Cell.of(by),
        Cell.of(line.name().isEmpty() ? "-" : line.name()),
        Cell.of(Cost.text(line.before())),
        new Cell(Cost.text(line.after()), line.after() < line.before() ? Tone.GOOD : Tone.PLAIN));
  }

  /**
   * Savings count from the first point, where the goal began. Markdown gets them as a bar chart.
   */
  private static void writeCurve(
      List<Cost.Point> curve, Cost.Point planned, Page page, boolean everything) {
    boolean chart = page instanceof MarkdownPage;
    int last = curve.size() - 1;
    int points = everything ? last : Math.min(last, chart ? 2 * MOST_POINTS : MOST_POINTS);
    SortedMap<Integer, Double> costs = new TreeMap<>();
    IntStream.rangeClosed(0, points)
        .mapToObj(at -> curve.get(at * last / points))
        .forEach(point -> costs.put(point.moves(), point.cost()));
    costs.put(planned.moves(), planned.cost());
    double start = curve.get(0).cost();
    double most = start - Collections.min(costs.values());
    List<List<Cell>> rows = new ArrayList<>();
    costs.forEach(
        (moves, cost) -> {
          double saved = start - cost;
          String share =
              start > 0 ? String.format(Locale.ROOT, " (%.1f%%)", 100 * saved / start) : "";
          int bar = chart ? (int) Math.round(LONGEST_BAR * Math.max(0, saved) / most) : 0;
          rows.add(
              List.of(
                  Cell.of(Text.number(moves)),
                  Cell.of(Cost.text(cost)),
                  Cell.of(Cost.text(saved) + share),
                  Cell.of("█".repeat(bar)),
                  new Cell(moves == planned.moves() ? "this plan" : "", Tone.STRONG)));
        });
    page.gap();
    page.table(List.of("MOVES", "COST", "SAVING", "", ""), rows);
  }
}
