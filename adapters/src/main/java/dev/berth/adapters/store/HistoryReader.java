package dev.berth.adapters.store;

import dev.berth.adapters.loop.Change;
import dev.berth.adapters.report.Json;
import dev.berth.engine.model.WorkloadId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Searches past decisions and ended jobs, newest first. They have no index to slow each commit, so
 * a search keeps the database for only a few rows at a time.
 */
record HistoryReader(Database database) {
  private static final int ROWS_AT_ONCE = 1000;

  /** Use that is older counts for less than a ten-thousandth. */
  private static final int HALF_LIVES = 14;

  /** The blanks are the table's result, team and time. */
  private static final String MATCHES =
      """
       WHERE sequence >= ?1 AND sequence < ?2
        AND (?3 = '[]' OR namespace IN (SELECT value FROM json_each(?3)))
        AND (?4 = '' OR name = ?4) AND (?5 = '' OR %s = ?5) AND (?6 = '' OR caller = ?6)
        AND (?7 = '' OR %s = ?7) AND (?8 = '' OR julianday(%s) >= julianday(?8))
        ORDER BY sequence DESC
      """;

  private static final String DECISIONS =
      MATCHES.formatted("iif(json_valid(placement), placement ->> 'status', '')", "''", "time");
  private static final String JOBS = MATCHES.formatted("outcome", "team", "ended");

  List<PastDecision> decisions(HistoryFilter filter, long before, int limit) {
    return search(
        "history",
        DECISIONS,
        filter,
        before,
        limit,
        row ->
            new PastDecision(
                row.getLong("sequence"),
                Instant.parse(row.getString("time")),
                new WorkloadId(row.getString("namespace"), row.getString("name")),
                row.getString("rules"),
                row.getString("placement"),
                row.getString("caller")));
  }

  List<EndedJob> jobs(HistoryFilter filter, long before, int limit) {
    return search("ended_jobs", JOBS, filter, before, limit, JobEndings::read);
  }

  /** What the ended jobs held, as far back as that still counts under the half-life. */
  List<Change.PastUse> recentUse(Duration halfLife, Instant now) {
    if (halfLife.isZero()) {
      return List.of();
    }
    Instant since = now.minus(halfLife.multipliedBy(HALF_LIVES));
    List<Change.PastUse> use = new ArrayList<>();
    HistoryFilter recent = new HistoryFilter(List.of(), "", "", "", "", since);
    for (EndedJob job : jobs(recent, Long.MAX_VALUE, Integer.MAX_VALUE)) {
      // A set of components has no replicas of its own.
      long units = job.clusters().stream().mapToLong(each -> Math.max(1, each.replicas())).sum();
      if (job.started() != null) {
        use.add(
            new Change.PastUse(
                job.team(), job.requests().times(units), job.started(), job.ended()));
      }
    }
    return use;
  }

  /** Of every namespace and team that the history has. */
  List<String> names() {
    return database.query(
        row -> row.getString(1),
        "SELECT namespace FROM history UNION SELECT namespace FROM ended_jobs UNION SELECT team FROM ended_jobs");
  }

  private <T> List<T> search(
      String table,
      String matches,
      HistoryFilter filter,
      long before,
      int limit,
      Database.Reader<T> reader) {
    long oldest = database.number("SELECT min(sequence) FROM " + table);
    long newest = database.number("SELECT max(sequence) FROM " + table);
    List<T> found = new ArrayList<>();
    for (long end = Math.min(before, newest + 1);
        end > oldest && found.size() < limit;
        end -= ROWS_AT_ONCE) {
      found.addAll(
          database.queryReadable(
              reader,
              "SELECT * FROM " + table + matches,
              end - ROWS_AT_ONCE,
              end,
              Json.text(filter.namespaces()),
              filter.name(),
              filter.result(),
              filter.caller(),
              filter.team(),
              Objects.toString(filter.since(), "")));
    }
    return found.subList(0, Math.min(limit, found.size()));
  }
}
