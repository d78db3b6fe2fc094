package dev.berth.adapters.report;

import static dev.berth.adapters.report.ListViews.mapped;

import dev.berth.adapters.report.Page.Cell;
import dev.berth.adapters.report.Page.Tone;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import dev.berth.engine.rebalance.Goal;
import dev.berth.engine.rebalance.Operation;
import dev.berth.engine.rebalance.Outcome;
import dev.berth.engine.waves.Move;
import dev.berth.engine.waves.Wave;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An operation for a person to read: goals, notes, clusters, waves, then what is left and why. */
public final class OperationTable {
  private static final int MOST_MOVES = 20;
  private static final int MOST_CLUSTERS = 4;

  private OperationTable() {}

  /** {@code everything} is whether to list every cluster and move, however many there are. */
  public static void write(Operation operation, Page page, boolean everything) {
    page.line(Tone.STRONG, totals(operation));
    PlanTable.caveats(operation.plan()).forEach(caveat -> page.line(Tone.NOTICE, caveat));
    operation.notes().forEach(note -> page.line(Tone.NOTICE, note));
    if (!operation.outcomes().isEmpty()) {
      page.gap();
      page.table(
          List.of("GOAL", "MEASURE", "BEFORE", "AFTER", "MET"),
          operation.outcomes().stream().map(OperationTable::row).toList());
    }
    CostSection.write(operation, page, everything);
    operation.unmet().forEach(outcome -> writeStaying(outcome, page, everything));
    ClusterSection.write(operation.plan().clusters(), page, everything);
    writeWaves(operation.waves(), page, everything);
    CauseSection.write(withoutDrains(operation), page, everything);
  }

  /** Work that a drain leaves is listed as staying. It runs, and no rule is broken by that. */
  private static List<Decision> withoutDrains(Operation operation) {
    Set<WorkloadId> left =
        operation.unmet().stream()
            .filter(outcome -> outcome.isOf(Goal.Kind.DRAIN))
            .flatMap(outcome -> outcome.staying().stream().map(Outcome.Staying::workload))
            .collect(Collectors.toSet());
    return operation.plan().decisions().stream()
        .map(each -> left.contains(each.workload().id()) ? asKept(each) : each)
        .toList();
  }

  private static Decision asKept(Decision decision) {
    return decision.toBuilder()
        .status(Status.KEPT)
        .drift(decision.drift().stream().filter(each -> !each.rule().isEmpty()).toList())
        .build();
  }

  /** One line, such as "3 moves and 1 start in 2 waves, with no dip." */
  public static String totals(Operation operation) {
    if (operation.waves().isEmpty()) {
      return "Nothing moves.";
    }
    long starts =
        operation.waves().stream()
            .flatMap(wave -> wave.moves().stream())
            .filter(move -> !move.disturbs())
            .count();
    return Text.count(operation.moves(), "move")
        + (starts == 0 ? "" : " and " + Text.count(starts, "start"))
        + " in "
        + Text.count(operation.waves().size(), "wave")
        + ", with "
        + (operation.dips() == 0 ? "no dip" : Text.count(operation.dips(), "dip"))
        + (operation.restarts() == 0 ? "" : " and " + Text.count(operation.restarts(), "restart"))
        + "."
        + bound(operation);
  }

  private static String bound(Operation operation) {
    int bound = operation.movesBound().orElse(0);
    return bound == 0
        ? ""
        : " Without preemption, placing as many takes at least " + Text.count(bound, "move") + ".";
  }

  /** What is pending is left to the section on causes. */
  private static void writeStaying(Outcome outcome, Page page, boolean everything) {
    List<Outcome.Staying> staying = outcome.staying();
    if (staying.isEmpty() || outcome.isOf(Goal.Kind.PLACE_PENDING)) {
      return;
    }
    List<String> header = List.of("STAYS (" + outcome.goal() + ")", "RULE", "WHY");
    writeFirst(header, mapped(staying, OperationTable::row), page, everything);
  }

  private static List<Cell> row(Outcome.Staying staying) {
    String rule = staying.rule().isEmpty() ? "-" : staying.rule();
    return Cell.row(staying.workload().toString(), rule, staying.reason());
  }

  private static void writeFirst(
      List<String> header, List<List<Cell>> rows, Page page, boolean everything) {
    int shown = everything ? rows.size() : Math.min(rows.size(), MOST_MOVES);
    page.gap();
    page.table(header, List.copyOf(rows.subList(0, shown)));
    if (shown < rows.size()) {
      page.line(Tone.FAINT, "and " + Text.number(rows.size() - shown) + " more; --all lists them");
    }
  }

  /**
   * Lists each wave's moves, with those that restart or dip first. A wave without any is left out.
   */
  public static void writeWaves(List<Wave> waves, Page page, boolean everything) {
    for (int i = 0; i < waves.size(); i++) {
      List<Move> moves = new ArrayList<>(waves.get(i).moves());
      if (moves.isEmpty()) {
        continue;
      }
      moves.sort(
          Comparator.comparing((Move move) -> !move.restarts())
              .thenComparing(move -> !move.dip())
              .thenComparing(move -> !move.disturbs()));
      List<String> header = List.of("WAVE " + (i + 1), "FROM", "TO", "WHY", "");
      writeFirst(header, mapped(moves, move -> row(move, everything)), page, everything);
    }
  }

  private static List<Cell> row(Move move, boolean everything) {
    return List.of(
        Cell.of(move.workload().toString()),
        Cell.of(shares(move.from(), everything)),
        Cell.of(shares(move.to(), everything)),
        Cell.of(move.reason()),
        new Cell(marks(move), Tone.BAD));
  }

  private static String marks(Move move) {
    return Stream.of(
            move.dip() ? "dip" : "",
            move.restarts() ? "restarts" : "",
            move.state().isEmpty() ? "" : "carries state")
        .filter(mark -> !mark.isEmpty())
        .collect(Collectors.joining(", "));
  }

  private static String shares(List<Share> shares, boolean everything) {
    return shares.isEmpty() ? "-" : Text.some(shares, everything ? shares.size() : MOST_CLUSTERS);
  }

  private static List<Cell> row(Outcome outcome) {
    return List.of(
        Cell.of(outcome.goal()),
        Cell.of(outcome.measure()),
        Cell.of(outcome.text(outcome.before())),
        new Cell(
            outcome.text(outcome.after()),
            outcome.after() < outcome.before() ? Tone.GOOD : Tone.PLAIN),
        outcome.met() ? Cell.of("yes") : new Cell("no", Tone.BAD));
  }
}
