package dev.berth.adapters.rules;

import static dev.berth.adapters.report.ListViews.mapped;

import dev.berth.adapters.report.CostDocument;
import dev.berth.adapters.report.Names;
import dev.berth.adapters.report.Page;
import dev.berth.adapters.report.Page.Cell;
import dev.berth.adapters.report.Page.Tone;
import dev.berth.adapters.report.PlacementDocument;
import dev.berth.adapters.report.Text;
import dev.berth.adapters.rules.PlanDiff.BindingChange;
import dev.berth.adapters.rules.PlanDiff.Kind;
import dev.berth.engine.plan.Cost;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Plan;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@link PlanDiff} for a terminal, a pull request or a program. The totals always come first. */
public final class DiffReport {
  /** Raised only when a field goes or changes its meaning. */
  private static final int VERSION = 1;

  private static final int MOST_ROWS = 10;
  private static final int MOST_CLUSTERS = 4;
  private static final int LONGEST_REASON = 160;
  private static final List<String> COLUMNS = List.of("BINDING", "BEFORE", "AFTER", "WHY");

  /** The kinds whose totals are shown even when they are zero. */
  private static final Set<Kind> ALWAYS =
      EnumSet.of(Kind.NEWLY_PENDING, Kind.NOW_IN_BREACH, Kind.NEWLY_PLACED);

  private static final Set<Kind> WITH_A_GOAL =
      EnumSet.of(Kind.STOPPED_BY_REBALANCE, Kind.MOVED_BY_REBALANCE);

  private static final Set<Kind> ALARMING =
      EnumSet.of(Kind.NEWLY_PENDING, Kind.NOW_IN_BREACH, Kind.STOPPED_BY_REBALANCE);

  private final PlanDiff diff;
  private final boolean everything;

  /** With {@code everything}, no list is cut short. */
  public DiffReport(PlanDiff diff, boolean everything) {
    this.diff = diff;
    this.everything = everything;
  }

  public void writeTable(Page page) {
    page.line(Tone.STRONG, headline());
    for (Kind kind : totals()) {
      page.line("  " + Text.number(diff.of(kind).size()) + " " + kind.words);
    }
    bills().forEach(page::line);
    for (Kind kind : kindsFound()) {
      page.gap();
      page.line(ALARMING.contains(kind) ? Tone.BAD : Tone.STRONG, title(kind));
      page.table(
          COLUMNS, rows(kind).stream().map(row -> row.stream().map(Cell::of).toList()).toList());
      rest(kind).ifPresent(page::line);
    }
  }

  /**
   * A diff for programs to read.
   *
   * @param summary how many bindings there are, how many changed, and how many of each kind
   */
  public record DiffDocument(
      int version,
      Map<String, Integer> summary,
      @Nullable DiffCost cost,
      List<ChangeEntry> changes) {}

  /** A side is absent where its rules set no price. */
  record DiffCost(@Nullable CostDocument from, @Nullable CostDocument to) {}

  record ChangeEntry(
      String change,
      String namespace,
      String name,
      String rule,
      String reason,
      @Nullable PlacementDocument from,
      @Nullable PlacementDocument to) {}

  /** Every change, whatever {@code everything} says. */
  public DiffDocument document() {
    Map<String, Integer> summary = new LinkedHashMap<>();
    summary.put("bindings", diff.bindings());
    summary.put("changed", diff.changed());
    for (Kind kind : Kind.values()) {
      if (!diff.of(kind).isEmpty() || !(kind.advisory() || kind.ofRebalance())) {
        summary.put(kind.field, diff.of(kind).size());
      }
    }
    return new DiffDocument(
        VERSION,
        summary,
        priced() ? new DiffCost(CostDocument.of(diff.from()), CostDocument.of(diff.to())) : null,
        mapped(diff.changes(), DiffReport::entry));
  }

  private static ChangeEntry entry(BindingChange change) {
    return new ChangeEntry(
        change.kind().field,
        change.id().namespace(),
        change.id().name(),
        change.rule(),
        change.reason(),
        change.from() == null ? null : PlacementDocument.of(change.from()),
        change.to() == null ? null : PlacementDocument.of(change.to()));
  }

  private boolean priced() {
    return diff.from().cost() != null || diff.to().cost() != null;
  }

  private List<String> bills() {
    if (!priced()) {
      return List.of();
    }
    String whole =
        "Cost: %s under the old rules, %s under the new."
            .formatted(bill(diff.from()), bill(diff.to()));
    return Stream.of(
            Optional.of(whole), parts("rule", Cost::byRule), parts("namespace", Cost::byNamespace))
        .flatMap(Optional::stream)
        .toList();
  }

  /** The parts of the bill that differ, the largest difference first. */
  private Optional<String> parts(String by, Function<Cost, List<Cost.Line>> lines) {
    Map<String, double[]> parts = new TreeMap<>();
    List<Plan> sides = List.of(diff.from(), diff.to());
    for (int side = 0; side < sides.size(); side++) {
      Cost cost = sides.get(side).cost();
      for (Cost.Line line : cost == null ? List.<Cost.Line>of() : lines.apply(cost)) {
        parts.computeIfAbsent(line.name(), first -> new double[2])[side] = line.after();
      }
    }
    parts.values().removeIf(both -> Cost.text(both[0]).equals(Cost.text(both[1])));
    List<String> changed =
        parts.entrySet().stream()
            .sorted(
                Map.Entry.comparingByValue(
                    Comparator.comparingDouble(both -> -Math.abs(both[1] - both[0]))))
            .map(part -> part.getKey() + " " + fromTo(part.getValue()))
            .toList();
    return changed.isEmpty()
        ? Optional.empty()
        : Optional.of("By " + by + ": " + some(changed, MOST_ROWS));
  }

  private static String fromTo(double[] both) {
    return Cost.text(both[0]) + " to " + Cost.text(both[1]);
  }

  private static String bill(Plan plan) {
    Cost cost = plan.cost();
    return cost == null ? "not priced" : Cost.text(cost.after());
  }

  private String headline() {
    String all = Text.count(diff.bindings(), "binding");
    return "The new rules change " + Text.number(diff.changed()) + " of " + all;
  }

  private List<Kind> kindsFound() {
    return diff.changes().stream().map(BindingChange::kind).distinct().toList();
  }

  private List<Kind> totals() {
    return Stream.of(ALWAYS, diff.rebalanced() ? WITH_A_GOAL : Set.<Kind>of(), kindsFound())
        .flatMap(Collection::stream)
        .distinct()
        .sorted()
        .toList();
  }

  private String title(Kind kind) {
    List<String> causes =
        byRule(kind).stream()
            .filter(same -> !same.get(0).rule().isEmpty())
            .map(same -> same.get(0).rule() + " (" + Text.number(same.size()) + ")")
            .toList();
    return Character.toUpperCase(kind.words.charAt(0))
        + kind.words.substring(1)
        + (causes.isEmpty() ? "" : ": " + some(causes, MOST_ROWS));
  }

  /** The changes of a kind, grouped by rule, the largest group first. */
  private List<List<BindingChange>> byRule(Kind kind) {
    return diff.of(kind).stream()
        .collect(Collectors.groupingBy(BindingChange::rule, TreeMap::new, Collectors.toList()))
        .values()
        .stream()
        .sorted(Comparator.comparingInt(same -> -same.size()))
        .toList();
  }

  /** A short list takes from each rule in turn, so that one common cause does not hide the rest. */
  private List<List<String>> rows(Kind kind) {
    List<List<BindingChange>> groups = byRule(kind);
    return IntStream.range(0, groups.get(0).size())
        .boxed()
        .flatMap(
            turn -> groups.stream().filter(same -> turn < same.size()).map(same -> same.get(turn)))
        .limit(everything ? Long.MAX_VALUE : MOST_ROWS)
        .sorted(Comparator.comparing(BindingChange::id))
        .map(
            change ->
                List.of(
                    change.id().toString(),
                    brief(change.from(), change.to()),
                    brief(change.to(), change.from()),
                    brief(change.reason())))
        .toList();
  }

  private Optional<String> rest(Kind kind) {
    int more = diff.of(kind).size() - MOST_ROWS;
    return everything || more <= 0
        ? Optional.empty()
        : Optional.of("and " + Text.number(more) + " more; --all lists them");
  }

  private String brief(@Nullable Decision decision, @Nullable Decision other) {
    if (decision == null) {
      return "absent";
    }
    return Names.of(decision.status())
        + (decision.clusters().isEmpty() ? "" : " " + some(decision.clusters(), MOST_CLUSTERS))
        + (other == null || other.priority() == decision.priority()
            ? ""
            : ", priority " + decision.priority());
  }

  private String brief(String reason) {
    return everything ? reason : Text.shortened(reason, LONGEST_REASON);
  }

  private String some(List<?> items, int most) {
    return Text.some(items, everything ? Integer.MAX_VALUE : most);
  }
}
