package dev.berth.adapters.failover;

import static dev.berth.adapters.report.ListViews.mapped;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.berth.adapters.report.BindingName;
import dev.berth.adapters.report.OperationDocument;
import dev.berth.adapters.report.Page;
import dev.berth.adapters.report.Page.Tone;
import dev.berth.adapters.report.Text;
import dev.berth.engine.failover.FailoverPlan;
import dev.berth.engine.waves.Move;
import dev.berth.engine.waves.Wave;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A failover, for a person or for a program. */
public final class FailoverReport {
  private FailoverReport() {}

  public static void write(FailoverPlan failover, Page page, boolean everything) {
    page.line(failover.stranded() == 0 ? Tone.GOOD : Tone.BAD, headline(failover));
    failover.operation().notes().forEach(page::line);
    Rows.displaced(page, failover.displaced(), true, everything);
    List<Wave> waves = failover.operation().waves();
    if (waves.size() > 1) {
      Rows.table(
          page,
          List.of("WAVE", "MOVES"),
          IntStream.range(0, waves.size()).boxed().toList(),
          everything,
          index ->
              Rows.of(
                  index + 1,
                  Rows.names(
                      waves.get(index).moves().stream().map(Move::workload).toList(), everything)));
    }
    Rows.table(
        page,
        List.of("NOT DUE YET", "ON", "DUE", "WHY"),
        failover.upcoming().stream()
            .sorted(Comparator.comparing(each -> Objects.requireNonNull(each.due())))
            .toList(),
        everything,
        each ->
            Rows.of(each.workload(), each.cluster(), String.valueOf(each.due()), each.reason()));
  }

  /** The result in one sentence. */
  public static String headline(FailoverPlan failover) {
    int stranded = failover.stranded();
    int moved = failover.displaced().size() - stranded;
    String outcome =
        failover.displaced().isEmpty()
            ? "nothing is evicted"
            : Text.count(moved, "workload")
                + (moved == 1 ? " fails over" : " fail over")
                + (stranded == 0
                    ? ""
                    : ", and "
                        + Text.number(stranded)
                        + (stranded == 1 ? " is stranded and stays" : " are stranded and stay"));
    return "At " + failover.now() + ", " + outcome + ".";
  }

  /** Who is stranded and whose state is lost, for an output that has no place for it. */
  public static List<String> strandedOrLost(FailoverPlan failover) {
    return failover.displaced().stream()
        .flatMap(
            each ->
                (each.stranded()
                        ? Stream.of("is not evicted: " + each.decision().reason())
                        : each.warnings().stream())
                    .map(text -> each.workload() + ": " + text))
        .toList();
  }

  /** A failover for programs to read, with an operation's fields. */
  public record FailoverDocument(
      Instant now,
      List<DisplacedDocument> displaced,
      List<UpcomingEviction> upcoming,
      @JsonUnwrapped OperationDocument operation) {}

  record UpcomingEviction(
      @JsonUnwrapped BindingName binding, @JsonUnwrapped EvictionDocument eviction) {}

  public static FailoverDocument document(FailoverPlan failover) {
    return new FailoverDocument(
        failover.now(),
        mapped(failover.displaced(), each -> DisplacedDocument.of(each, null)),
        mapped(
            failover.upcoming(),
            each ->
                new UpcomingEviction(
                    BindingName.of(each.workload().id()), EvictionDocument.of(each))),
        OperationDocument.of(failover.operation()));
  }
}
