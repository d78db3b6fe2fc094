package dev.berth.adapters.store;

import dev.berth.adapters.loop.StoreException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** The database's tables. A step is never edited once released: a change is one more step. */
final class Schema {
  /** "BRTH", which tells Berth's file from another program's. */
  private static final int APPLICATION = 0x42525448;

  static final List<List<String>> STEPS =
      List.of(
          List.of(
              "CREATE TABLE objects (kind TEXT NOT NULL, api_group TEXT NOT NULL, namespace TEXT NOT NULL, name TEXT NOT NULL,"
                  + " version INTEGER NOT NULL, json BLOB NOT NULL, PRIMARY KEY (kind, api_group, namespace, name))",
              "CREATE TABLE reservations (namespace TEXT NOT NULL, name TEXT NOT NULL, cluster TEXT NOT NULL,"
                  + " amounts TEXT NOT NULL, units INTEGER NOT NULL, mark TEXT NOT NULL, since TEXT NOT NULL,"
                  + " PRIMARY KEY (namespace, name, cluster)) WITHOUT ROWID",
              "CREATE TABLE history (sequence INTEGER PRIMARY KEY, time TEXT NOT NULL, namespace TEXT NOT NULL,"
                  + " name TEXT NOT NULL, rules TEXT NOT NULL, placement TEXT NOT NULL)",
              "CREATE TABLE counter (version INTEGER NOT NULL, syncs INTEGER NOT NULL)",
              "INSERT INTO counter VALUES (0, 0)"),
          List.of(
              "CREATE TABLE rollouts (id TEXT PRIMARY KEY, progress BLOB NOT NULL)",
              "CREATE TABLE rollout_plans (id TEXT PRIMARY KEY, plan BLOB NOT NULL, result BLOB NOT NULL)",
              "CREATE TABLE cordons (cluster TEXT PRIMARY KEY) WITHOUT ROWID"),
          List.of("ALTER TABLE reservations ADD COLUMN running TEXT"),
          List.of(
              "ALTER TABLE objects ADD COLUMN submitter TEXT NOT NULL DEFAULT ''",
              "ALTER TABLE objects ADD COLUMN caller TEXT NOT NULL DEFAULT ''",
              "ALTER TABLE objects ADD COLUMN started TEXT",
              "ALTER TABLE history ADD COLUMN caller TEXT NOT NULL DEFAULT ''",
              "CREATE TABLE ended_jobs (sequence INTEGER PRIMARY KEY, namespace TEXT NOT NULL, name TEXT NOT NULL,"
                  + " team TEXT NOT NULL, priority INTEGER NOT NULL, replicas INTEGER NOT NULL, requests TEXT NOT NULL,"
                  + " clusters TEXT NOT NULL, submitted TEXT NOT NULL, started TEXT, ended TEXT NOT NULL,"
                  + " outcome TEXT NOT NULL, caller TEXT NOT NULL, ended_by TEXT NOT NULL)",
              "CREATE TABLE receipts (owner TEXT NOT NULL, key TEXT NOT NULL, digest TEXT NOT NULL,"
                  + " time INTEGER NOT NULL, effect BLOB NOT NULL, answer BLOB, PRIMARY KEY (owner, key))",
              "CREATE INDEX receipts_by_time ON receipts (time)"));

  private Schema() {}

  /** Refuses, before anything is written, a file that this Berth cannot keep. */
  static void check(Statement sql, Path file, List<List<String>> steps) throws SQLException {
    int application = number(sql, "PRAGMA application_id");
    if (application != APPLICATION
        && (application != 0 || number(sql, "SELECT count(*) FROM sqlite_schema") > 0)) {
      throw new StoreException(file + " is another program's database", null);
    }
    int found = number(sql, "PRAGMA user_version");
    if (found > steps.size()) {
      throw new StoreException(
          "%s has schema version %s, and this Berth knows only up to %s; run the newer Berth that wrote it"
              .formatted(file, found, steps.size()),
          null);
    }
  }

  /** Runs the steps that the file lacks. The caller has begun a transaction. */
  static void migrate(Statement sql, List<List<String>> steps) throws SQLException {
    for (int step = number(sql, "PRAGMA user_version"); step < steps.size(); step++) {
      for (String statement : steps.get(step)) {
        sql.execute(statement);
      }
      sql.execute("PRAGMA application_id = " + APPLICATION);
      sql.execute("PRAGMA user_version = " + (step + 1));
    }
  }

  private static int number(Statement sql, String query) throws SQLException {
    try (ResultSet result = sql.executeQuery(query)) {
      result.next();
      return result.getInt(1);
    }
  }
}
