package dev.berth.adapters.failover;

import dev.berth.adapters.report.Page;
import dev.berth.adapters.report.Page.Cell;
import dev.berth.adapters.report.Page.Tone;
import dev.berth.adapters.report.Text;
import dev.berth.engine.failover.Displaced;
import dev.berth.engine.failover.Eviction;
import dev.berth.engine.model.Share;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tables that this package's reports share. */
final class Rows {
  private static final int MOST_ROWS = 20;
  private static final int MOST_NAMED = 4;

  private Rows() {}

  static List<Cell> of(Object... cells) {
    return Arrays.stream(cells)
        .map(cell -> cell instanceof Cell given ? given : Cell.of(cell.toString()))
        .toList();
  }

  /** A table of the first items, or of all. With none it writes nothing. */
  static <T> void table(
      Page page,
      List<String> header,
      List<T> items,
      boolean everything,
      Function<T, List<Cell>> row) {
    if (items.isEmpty()) {
      return;
    }
    int shown = everything ? items.size() : Math.min(items.size(), MOST_ROWS);
    page.gap();
    page.table(header, items.stream().limit(shown).map(row).toList());
    if (shown < items.size()) {
      page.line(Tone.FAINT, "and " + Text.number(items.size() - shown) + " more; --all lists them");
    }
  }

  static String names(List<?> names, boolean everything) {
    return Text.some(names, everything ? Integer.MAX_VALUE : MOST_NAMED);
  }

  static String shares(List<Share> shares) {
    return names(shares, false);
  }

  /** Who moves where and with what state, then who is stranded and why. */
  static void displaced(
      Page page, List<Displaced> displaced, boolean withReasons, boolean everything) {
    List<Displaced> ranked =
        displaced.stream()
            .sorted(Comparator.comparing((Displaced each) -> each.decision().priority()).reversed())
            .toList();
    table(
        page,
        List.of("MOVES", "FROM", "TO", "STATE", "WHY"),
        ranked.stream().filter(each -> !each.stranded()).toList(),
        everything,
        each ->
            of(
                each.workload(),
                shares(each.workload().clusters()),
                shares(each.decision().clusters()),
                state(each),
                why(each, withReasons)));
    table(
        page,
        List.of("STRANDED", "ON", "REASON"),
        ranked.stream().filter(Displaced::stranded).toList(),
        everything,
        each ->
            of(
                new Cell(each.workload().toString(), Tone.BAD),
                shares(each.workload().clusters()),
                each.decision().reason()));
    table(
        page,
        List.of("WORKLOAD", "WARNING"),
        ranked.stream().filter(each -> !each.warnings().isEmpty()).toList(),
        everything,
        each -> of(each.workload(), new Cell(String.join("; ", each.warnings()), Tone.NOTICE)));
    table(
        page,
        List.of("WORKLOAD", "BREAKS", "ADVISORY"),
        ranked.stream()
            .flatMap(
                each ->
                    each.decision().advisories().stream()
                        .map(
                            one ->
                                of(
                                    each.workload(),
                                    new Cell(one.source(), Tone.NOTICE),
                                    one.text())))
            .toList(),
        everything,
        row -> row);
  }

  private static String state(Displaced displaced) {
    return Text.some(List.copyOf(displaced.state().entrySet()), Integer.MAX_VALUE);
  }

  private static String why(Displaced displaced, boolean withReasons) {
    Stream<String> reasons =
        displaced.evictions().isEmpty()
            ? Stream.of(
                displaced.workload().evictedFrom().isEmpty()
                    ? "follows its pods"
                    : "was evicted from " + String.join(", ", displaced.workload().evictedFrom()))
            : displaced.evictions().stream()
                .filter(each -> withReasons || each.cause() == Eviction.Cause.GROUP)
                .map(Eviction::reason);
    return Stream.concat(reasons, Stream.of(displaced.decision().reason()))
        .filter(text -> !text.isEmpty())
        .distinct()
        .collect(Collectors.joining("; "));
  }
}
