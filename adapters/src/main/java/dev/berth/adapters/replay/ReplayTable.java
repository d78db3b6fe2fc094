package dev.berth.adapters.replay;

import dev.berth.adapters.report.Page;
import dev.berth.adapters.report.Page.Cell;
import dev.berth.adapters.report.Page.Tone;
import dev.berth.adapters.report.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A replay for a person, beside the one that it is compared with. */
public final class ReplayTable {
  private static final int MOST_ROWS = 12;

  private ReplayTable() {}

  public static void write(ReplayDocument replay, Page page, boolean everything) {
    List<ReplayDocument> runs =
        Stream.of(replay, replay.against()).filter(Objects::nonNull).toList();
    ReplayDocument.ReplaySummary summary = replay.summary();
    page.line(
        Tone.STRONG,
        Text.count(summary.jobs(), "job")
            + " over "
            + duration(summary.end().doubleValue() - summary.start().doubleValue()));
    page.gap();
    page.table(
        Stream.concat(Stream.of(" "), runs.stream().map(ReplayDocument::label)).toList(),
        figures(runs));
    groups("SIZE", runs, ReplayDocument::sizes, page, everything);
    groups("TEAM", runs, ReplayDocument::teams, page, everything);
    runs.forEach(run -> neverRan(run, runs.size() > 1, page, everything));
    if (replay.purchase() != null) {
      purchase(replay.purchase(), page);
    }
  }

  private static List<List<Cell>> figures(List<ReplayDocument> runs) {
    Map<String, Function<ReplayDocument, String>> rows = new LinkedHashMap<>();
    for (WaitStatistic statistic : WaitStatistic.values()) {
      rows.put(statistic.word() + " wait", run -> waitOf(run.summary(), statistic));
    }
    rows.put("never ran", run -> Text.number(run.summary().neverRan()));
    rows.put("preemptions", run -> Text.number(run.summary().preemptions()));
    rows.put("restarts", run -> Text.number(run.summary().restarts()));
    List<UseOverTime.ResourceUse> resources = runs.get(0).use().resources();
    IntStream.range(0, resources.size())
        .filter(at -> resources.get(at).allocatable().doubleValue() > 0)
        .forEach(
            at ->
                rows.put(
                    resources.get(at).name() + " in use",
                    run -> share(run.use().resources().get(at))));
    if (runs.get(0).summary().bill() != null) {
      rows.put(
          "bill",
          run ->
              String.format(
                  Locale.ROOT,
                  "%,.2f",
                  Objects.requireNonNull(run.summary().bill()).doubleValue()));
    }
    return rows.entrySet().stream()
        .map(
            row ->
                Stream.concat(Stream.of(row.getKey()), runs.stream().map(row.getValue()))
                    .map(Cell::of)
                    .toList())
        .toList();
  }

  private static String waitOf(ReplayDocument.ReplaySummary summary, WaitStatistic statistic) {
    return summary.neverRan() == summary.jobs()
        ? "-"
        : duration(
            switch (statistic) {
              case MEAN -> summary.meanWait();
              case P50 -> summary.p50Wait();
              case P95 -> summary.p95Wait();
              case WORST -> summary.worstWait();
            });
  }

  private static String share(UseOverTime.ResourceUse use) {
    return Math.round(100 * use.mean().doubleValue() / use.allocatable().doubleValue()) + "%";
  }

  private static void groups(
      String title,
      List<ReplayDocument> runs,
      Function<ReplayDocument, List<ReplayDocument.WaitGroup>> groups,
      Page page,
      boolean everything) {
    List<ReplayDocument.WaitGroup> own = groups.apply(runs.get(0));
    if (own.size() < 2) {
      return;
    }
    List<Integer> shown =
        IntStream.range(0, own.size())
            .boxed()
            .sorted(Comparator.comparingDouble(at -> -own.get(at).meanWait().doubleValue()))
            .limit(everything ? own.size() : MOST_ROWS)
            .sorted()
            .toList();
    List<List<Cell>> rows = new ArrayList<>();
    for (int at : shown) {
      for (int run = 0; run < runs.size(); run++) {
        ReplayDocument.WaitGroup group = groups.apply(runs.get(run)).get(at);
        List<String> row =
            new ArrayList<>(
                run == 0 ? List.of(group.name(), Text.number(group.jobs())) : List.of("", ""));
        row.add(runs.size() > 1 ? runs.get(run).label() : "");
        Stream.of(group.meanWait(), group.p50Wait(), group.p95Wait(), group.worstWait())
            .forEach(each -> row.add(group.neverRan() == group.jobs() ? "-" : duration(each)));
        Stream.of(group.preemptions(), group.neverRan())
            .forEach(each -> row.add(each == 0 ? "" : Text.number(each)));
        rows.add(row.stream().map(Cell::of).toList());
      }
    }
    page.gap();
    page.table(
        List.of(title, "JOBS", "UNDER", "MEAN", "P50", "P95", "WORST", "PREEMPTED", "NEVER RAN"),
        rows);
    more(own.size() - shown.size(), "that wait less", page);
  }

  private static void neverRan(
      ReplayDocument run, boolean compared, Page page, boolean everything) {
    List<ReplayDocument.ReplayedJob> jobs =
        run.jobs().stream().filter(each -> each.started() == null).toList();
    if (!jobs.isEmpty()) {
      page.gap();
      page.line(
          Tone.BAD,
          Text.count(jobs.size(), "job")
              + " never ran"
              + (compared ? " under " + run.label() : ""));
      page.table(
          List.of("JOB", "WHY"),
          jobs.stream()
              .limit(everything ? jobs.size() : MOST_ROWS)
              .map(
                  each ->
                      List.of(
                          Cell.of(each.namespace() + "/" + each.name()), Cell.of(each.reason())))
              .toList());
      more(everything ? 0 : jobs.size() - MOST_ROWS, "that never ran", page);
    }
  }

  private static void more(int count, String which, Page page) {
    if (count > 0) {
      page.line(Tone.FAINT, "and " + Text.number(count) + " more " + which + "; --all lists them");
    }
  }

  private static void purchase(Purchase purchase, Page page) {
    String goal =
        "a " + purchase.statistic().word() + " wait of at most " + duration(purchase.target());
    page.gap();
    if (!purchase.met()) {
      page.line(Tone.BAD, "No number of such nodes that was tried gives " + goal);
    } else if (purchase.nodes() == 0) {
      page.line(Tone.GOOD, "The fleet needs no more nodes for " + goal);
      return;
    } else {
      String nodes = Text.count(purchase.nodes(), "node");
      page.line(Tone.STRONG, "Add " + nodes + " of " + purchase.node() + " for " + goal);
      page.table(
          List.of("CLUSTER", "NODES"),
          purchase.add().entrySet().stream()
              .map(each -> List.of(Cell.of(each.getKey()), Cell.of(Text.number(each.getValue()))))
              .toList());
    }
    ReplayDocument.ReplaySummary after = purchase.after();
    String wait = waitOf(after, purchase.statistic());
    if (after.neverRan() > 0) {
      wait += ", and " + Text.count(after.neverRan(), "job") + " would never run";
    }
    String proof =
        purchase.proved()
            ? "Every way to add one node fewer misses the target."
            : "Not every way to add fewer was tried.";
    String outcome =
        purchase.met() ? "It is then " + wait + ". " + proof : "With the most, it is " + wait + ".";
    page.line(outcome + " That took " + Text.count(purchase.replays(), "replay") + ".");
  }

  /** In its two largest units. */
  static String duration(Number seconds) {
    long whole = Math.round(seconds.doubleValue());
    if (whole < 60) {
      return whole + "s";
    }
    long[] sizes = {86_400, 3_600, 60, 1};
    int unit = whole >= sizes[0] ? 0 : whole >= sizes[1] ? 1 : 2;
    long rest = whole % sizes[unit] / sizes[unit + 1];
    return ""
        + whole / sizes[unit]
        + "dhms".charAt(unit)
        + (rest == 0 ? "" : "" + rest + "dhms".charAt(unit + 1));
  }
}
