package dev.berth.adapters.failover;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.berth.adapters.report.Names;
import dev.berth.adapters.report.Page;
import dev.berth.adapters.report.Page.Tone;
import dev.berth.adapters.report.Text;
import dev.berth.engine.failover.WorkloadStatus;
import dev.berth.engine.failover.WorkloadStatus.Copy;
import dev.berth.engine.failover.WorkloadStatus.State;
import dev.berth.engine.plan.Status;
import java.io.IOException;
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
                new Page.Cell(Words.of(copy.state()), tone(copy.state())),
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

  /** Writes the status's fields into an open object. */
  public static void writeFields(WorkloadStatus status, JsonGenerator out) throws IOException {
    out.writeNumberField("version", VERSION);
    Json.identity(status.decision().workload().id(), out);
    out.writeBooleanField("complete", status.complete());
    Json.unlessEmpty("reason", status.decision().reason(), out);
    out.writeObjectFieldStart("summary");
    for (State state : State.values()) {
      out.writeNumberField(key(state), status.count(state));
    }
    out.writeEndObject();
    Json.objects(
        "clusters",
        status.copies(),
        out,
        copy -> {
          out.writeStringField("name", copy.cluster());
          out.writeStringField("state", Words.of(copy.state()));
          out.writeNumberField("replicas", copy.replicas());
          Json.unlessEmpty("reason", copy.reason(), out);
        });
  }

  private static String key(State state) {
    return Words.of(state).toLowerCase(Locale.ROOT);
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
