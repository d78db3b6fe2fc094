package dev.berth.adapters.failover;

import static dev.berth.adapters.report.ListViews.mapped;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.berth.adapters.report.BindingName;
import dev.berth.adapters.report.Names;
import dev.berth.adapters.report.OmitEmpty;
import dev.berth.adapters.report.Page;
import dev.berth.adapters.report.Page.Tone;
import dev.berth.adapters.report.Text;
import dev.berth.engine.failover.WorkloadStatus;
import dev.berth.engine.failover.WorkloadStatus.Copy;
import dev.berth.engine.failover.WorkloadStatus.State;
import dev.berth.engine.plan.Status;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A workload's status on every cluster, for a person or for a program. */
public final class StatusReport {
  /** Raised only when a field goes or changes its meaning. */
  private static final int VERSION = 1;

  private StatusReport() {}

  public static void write(WorkloadStatus status, Page page, boolean everything) {
    int meant = status.copies().size() - status.count(State.UNUSED) - status.count(State.LEAVING);
    String others =
        Arrays.stream(State.values())
            .filter(
                state -> state != State.READY && state != State.UNUSED && status.count(state) > 0)
            .map(state -> ", " + Text.number(status.count(state)) + " " + key(state))
            .collect(Collectors.joining());
    page.line(
        status.complete() ? Tone.GOOD : Tone.BAD,
        status.decision().workload()
            + " is ready on "
            + Text.number(status.count(State.READY))
            + " of "
            + Text.count(meant, "cluster")
            + others
            + ".");
    if (status.decision().status() == Status.PENDING
        || status.decision().status() == Status.SUSPENDED) {
      page.line(
          "It is "
              + Names.of(status.decision().status()).toLowerCase(Locale.ROOT)
              + ": "
              + status.decision().reason());
    }
    List<Copy> shown =
        status.copies().stream()
            .filter(copy -> everything || copy.state() != State.UNUSED)
            .sorted(Comparator.comparing(Copy::state))
            .toList();
    Rows.table(
        page,
        List.of("CLUSTER", "STATE", "REPLICAS", "REASON"),
        shown,
        true,
        copy ->
            Rows.of(
                copy.cluster(),
                new Page.Cell(Names.of(copy.state()), tone(copy.state())),
                copy.replicas() == 0 ? "" : Text.number(copy.replicas()),
                copy.reason()));
    if (shown.size() < status.copies().size()) {
      page.line(
          Tone.FAINT,
          "It is not meant for "
              + Text.count(status.count(State.UNUSED), "other cluster")
              + "; --all says why.");
    }
  }

  /** A workload's status for programs to read. */
  public record WorkloadStatusDocument(
      int version,
      @JsonUnwrapped BindingName binding,
      boolean complete,
      @OmitEmpty String reason,
      CopyCounts summary,
      List<CopyStatus> clusters) {}

  record CopyCounts(
      long failed,
      long unhealthy,
      long skipped,
      long waiting,
      long planned,
      long leaving,
      long ready,
      long unused) {}

  record CopyStatus(String name, State state, int replicas, @OmitEmpty String reason) {}

  public static WorkloadStatusDocument document(WorkloadStatus status) {
    return new WorkloadStatusDocument(
        VERSION,
        BindingName.of(status.decision().workload().id()),
        status.complete(),
        status.decision().reason(),
        new CopyCounts(
            status.count(State.FAILED),
            status.count(State.UNHEALTHY),
            status.count(State.SKIPPED),
            status.count(State.WAITING),
            status.count(State.PLANNED),
            status.count(State.LEAVING),
            status.count(State.READY),
            status.count(State.UNUSED)),
        mapped(
            status.copies(),
            copy -> new CopyStatus(copy.cluster(), copy.state(), copy.replicas(), copy.reason())));
  }

  private static String key(State state) {
    return Names.of(state).toLowerCase(Locale.ROOT);
  }

  private static Tone tone(State state) {
    return switch (state) {
      case FAILED, UNHEALTHY -> Tone.BAD;
      case SKIPPED, WAITING -> Tone.NOTICE;
      case READY -> Tone.GOOD;
      case PLANNED, LEAVING, UNUSED -> Tone.PLAIN;
    };
  }
}
