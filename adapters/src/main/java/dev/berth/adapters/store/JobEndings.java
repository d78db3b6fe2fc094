package dev.berth.adapters.store;

import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.loop.FleetState;
import dev.berth.adapters.report.Json;
import dev.berth.adapters.report.ShareDocument;
import dev.berth.adapters.store.EndedJob.JobOutcome;
import dev.berth.engine.model.Workload;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the jobs that an edit ends, and keeps them in the history. */
final class JobEndings {
  /** What a binding's row notes beside its JSON. */
  private record Notes(String submitter, @Nullable Instant started) {}

  private final Database database;
  private final Catalog catalog;
  private final Function<KubeObject, Workload> reader;
  private long last;

  JobEndings(Database database, Catalog catalog, Function<KubeObject, Workload> reader) {
    this.database = database;
    this.catalog = catalog;
    this.reader = reader;
    last = database.number("SELECT max(sequence) FROM ended_jobs");
  }

  /**
   * Those whose bindings it deletes, or whose status it first shows as finished. Ask before it is
   * written.
   *
   * @param said how the caller says that the deleted ones end; null for a plain deletion
   * @throws ConflictException if one is said to have finished that never started
   */
  List<EndedJob> in(
      Edit edit, @Nullable JobOutcome said, String caller, FleetState state, Instant now) {
    Map<Workload, JobOutcome> ending = new LinkedHashMap<>();
    for (ObjectKey key : edit.deleted()) {
      // The named binding comes first, and then its dependencies.
      unfinished(key, state)
          .filter(each -> each.needs().runsPods() || (said != null && ending.isEmpty()))
          .ifPresent(
              each -> ending.put(each, Objects.requireNonNullElse(said, JobOutcome.CANCELLED)));
    }
    for (Workload each : edit.preview().workloads()) {
      if (each.finished() && unfinished(ObjectKey.of(each.id()), state).isPresent()) {
        ending.put(each, JobOutcome.FINISHED);
      }
    }
    List<EndedJob> jobs = new ArrayList<>();
    Instant ended = now.truncatedTo(ChronoUnit.MILLIS);
    for (Map.Entry<Workload, JobOutcome> each : ending.entrySet()) {
      long sequence = last + jobs.size() + 1;
      EndedJob job = job(sequence, each.getKey(), each.getValue(), caller, state, ended);
      if (said == JobOutcome.FINISHED && jobs.isEmpty() && job.started() == null) {
        throw new ConflictException(
            each.getKey().id()
                + " has never been placed, so it cannot have finished; cancel it instead");
      }
      jobs.add(job);
    }
    return jobs;
  }

  /** The stored binding's workload, unless it has ended before. */
  private Optional<Workload> unfinished(ObjectKey key, FleetState state) {
    Row row = key.role() == ObjectKey.Role.BINDING ? catalog.row(key) : null;
    if (row == null) {
      return Optional.empty();
    }
    FleetState.Entry entry = state.bindings().get(key.id());
    Workload workload =
        entry != null && entry.stored().version() == row.version()
            ? entry.workload()
            : reader.apply(row.object());
    return workload.finished() ? Optional.empty() : Optional.of(workload);
  }

  private EndedJob job(
      long sequence,
      Workload workload,
      JobOutcome outcome,
      String endedBy,
      FleetState state,
      Instant now) {
    Notes notes =
        database
            .query(
                row -> new Notes(row.getString(1), Tables.time(row, "started")),
                "SELECT submitter, started FROM objects" + Tables.BY_KEY,
                ObjectKey.of(workload.id()))
            .get(0);
    FleetState.Entry entry = state.bindings().get(workload.id());
    Instant submitted = Objects.requireNonNullElse(workload.created(), now);
    // It may have come to the store running, or have been placed by an earlier release.
    Instant started =
        notes.started == null && workload.running()
            ? Objects.requireNonNullElse(workload.lastMoved(), submitted)
            : notes.started;
    return new EndedJob(
        sequence,
        workload.namespace(),
        workload.id().name(),
        workload.team(),
        entry == null ? workload.priority() : entry.latest().priority(),
        workload.replicas(),
        workload.requests(),
        ShareDocument.of(workload.clusters()),
        submitted,
        started,
        now,
        outcome,
        notes.submitter,
        endedBy);
  }

  /** Keeps no more than the newest so many. */
  void write(List<EndedJob> jobs, int kept) throws SQLException {
    for (EndedJob job : jobs) {
      database.update(
          "INSERT INTO ended_jobs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
          job.sequence(),
          job.namespace(),
          job.name(),
          job.team(),
          job.priority(),
          job.replicas(),
          Tables.encode(job.requests()),
          Json.text(job.clusters()),
          job.submitted(),
          job.started(),
          job.ended(),
          job.outcome().word(),
          job.caller(),
          job.endedBy());
      last = job.sequence();
      if (last > kept) {
        database.update("DELETE FROM ended_jobs WHERE sequence <= ?", last - kept);
      }
    }
  }

  static EndedJob read(ResultSet row) throws SQLException {
    return new EndedJob(
        row.getLong("sequence"),
        row.getString("namespace"),
        row.getString("name"),
        row.getString("team"),
        row.getInt("priority"),
        row.getInt("replicas"),
        Tables.decode(row.getString("requests")),
        List.of(Json.read(row.getBytes("clusters"), ShareDocument[].class)),
        Instant.parse(row.getString("submitted")),
        Tables.time(row, "started"),
        Instant.parse(row.getString("ended")),
        JobOutcome.valueOf(row.getString("outcome").toUpperCase(Locale.ROOT)),
        row.getString("caller"),
        row.getString("ended_by"));
  }
}
