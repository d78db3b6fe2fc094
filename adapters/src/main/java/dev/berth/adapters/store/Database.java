package dev.berth.adapters.store;

import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.loop.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;

/**
 * The SQLite file. It stays locked while it is open. Any thread may use it: a transaction shuts out
 * all others.
 */
final class Database implements AutoCloseable {
  static final String FILE = "berth.db";
  private static final Logger LOG = LoggerFactory.getLogger(Database.class);

  /** Work on the database. */
  interface Work {
    void run() throws SQLException;
  }

  private final Path file;
  private final Connection connection;
  private final Map<String, PreparedStatement> statements = new HashMap<>();
  private volatile boolean unsynced;
  private volatile long version;

  private Database(Path file, Connection connection) {
    this.file = file;
    this.connection = connection;
  }

  static Database open(Path folder, List<List<String>> steps) {
    Path file = folder.resolve(FILE).toAbsolutePath();
    StoreFiles.check(file, steps);
    boolean fresh = Files.notExists(file);
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout(0);
    config.setLockingMode(SQLiteConfig.LockingMode.EXCLUSIVE);
    config.setGetGeneratedKeys(false);
    Database database;
    try {
      database = new Database(file, config.createConnection("jdbc:sqlite:" + file.toUri()));
    } catch (SQLException refused) {
      throw failure(file, refused);
    }
    try (Statement sql = database.connection.createStatement()) {
      Schema.check(sql, file, steps);
      StoreFiles.keepPrivate(file);
      StoreFiles.keepPrivate(StoreFiles.log(file));
      sql.execute("PRAGMA journal_mode = WAL");
      // On macOS a plain fsync leaves the data in the drive's cache.
      sql.execute("PRAGMA fullfsync = ON");
      sql.execute("PRAGMA synchronous = FULL");
      sql.execute("BEGIN EXCLUSIVE");
      Schema.migrate(sql, steps);
      sql.execute("COMMIT");
      sql.execute("PRAGMA synchronous = NORMAL");
      StoreFiles.discard(StoreFiles.scratch(file));
      database.version = database.number("SELECT version FROM counter");
      return database;
    } catch (SQLException | StoreException refused) {
      database.close();
      // Left empty by a full disk, it would next be taken for a store that was lost.
      if (fresh && file.toFile().length() == 0) {
        StoreFiles.discard(file);
      }
      throw refused instanceof SQLException sql ? failure(file, sql) : (StoreException) refused;
    }
  }

  private static StoreException failure(Path file, SQLException cause) {
    String why =
        switch (SQLiteErrorCode.getErrorCode(cause.getErrorCode() & 0xff)) {
          case SQLITE_BUSY, SQLITE_LOCKED ->
              "is in use by another process; give each server its own --data";
          case SQLITE_FULL -> "cannot be written: the disk is full";
          case SQLITE_NOTADB, SQLITE_CORRUPT -> "is damaged, or is no database";
          case SQLITE_CANTOPEN, SQLITE_READONLY, SQLITE_PERM -> "cannot be opened for writing";
          default -> "cannot be used: " + cause.getMessage();
        };
    return new StoreException(file + " " + why, cause);
  }

  /** Copies all that is committed, by SQLite's own backup, to a file that goes once it is read. */
  synchronized Backup backup() {
    Path copy = StoreFiles.scratch(file);
    try {
      StoreFiles.keepPrivate(Files.createFile(copy));
      int result =
          connection
              .unwrap(SQLiteConnection.class)
              .getDatabase()
              .backup("main", copy.toString(), null);
      if (result != SQLiteErrorCode.SQLITE_OK.code) {
        throw new SQLException(SQLiteErrorCode.getErrorCode(result).message, null, result);
      }
      long size = Files.size(copy);
      return new Backup(Files.newInputStream(copy), size);
    } catch (SQLException failed) {
      throw failure(copy, failed);
    } catch (IOException failed) {
      throw new StoreException(copy + " cannot be written", failed);
    } finally {
      // The open stream keeps the bytes.
      StoreFiles.discard(copy);
    }
  }

  /** Whether something has been written that a power cut could still lose. */
  boolean unsynced() {
    return unsynced;
  }

  /** The highest that any object has had. */
  long version() {
    return version;
  }

  /** For work that gives no object a version. */
  synchronized void transact(boolean durable, Work work) {
    transact(durable, version, work);
  }

  /**
   * All of the work or none of it. The log is written in order, so a durable transaction makes all
   * earlier ones durable too.
   *
   * @param highest the {@link #version} afterwards
   */
  synchronized void transact(boolean durable, long highest, Work work) {
    try {
      try {
        if (durable) {
          pragma("synchronous = FULL");
        }
        update("BEGIN");
        work.run();
        // A transaction that changes no page is not synced.
        update("UPDATE counter SET version = ?, syncs = syncs + ?", highest, durable ? 1 : 0);
        update("COMMIT");
        unsynced = !durable;
        version = highest;
      } catch (SQLException | RuntimeException failed) {
        rollBack();
        throw failed;
      } finally {
        if (durable) {
          pragma("synchronous = NORMAL");
        }
      }
    } catch (SQLException failed) {
      throw failure(file, failed);
    }
  }

  private void rollBack() throws SQLException {
    // The driver finalises a statement that failed.
    for (PreparedStatement statement : statements.values()) {
      statement.close();
    }
    statements.clear();
    try (Statement sql = connection.createStatement()) {
      sql.execute("ROLLBACK");
    } catch (SQLException alreadyRolledBack) {
      // SQLite does that itself when the disk is full.
    }
  }

  synchronized void pragma(String setting) throws SQLException {
    try (Statement sql = connection.createStatement()) {
      sql.execute("PRAGMA " + setting);
    }
  }

  /** Only within a transaction. */
  void update(String sql, @Nullable Object... values) throws SQLException {
    bound(sql, values).executeUpdate();
  }

  /** Reads one result row. */
  interface Reader<T> {
    T read(ResultSet row) throws SQLException;
  }

  synchronized <T> List<T> query(Reader<T> reader, String sql, @Nullable Object... values) {
    List<T> all = new ArrayList<>();
    try (ResultSet rows = bound(sql, values).executeQuery()) {
      while (rows.next()) {
        all.add(reader.read(rows));
      }
    } catch (SQLException failed) {
      statements.remove(sql);
      throw failure(file, failed);
    }
    return all;
  }

  /** For a query that gives one number. */
  long number(String sql) {
    return query(row -> row.getLong(1), sql).get(0);
  }

  /** As {@link #query}, but a row whose values make no sense is logged and left out. */
  <T> List<T> queryReadable(Reader<T> reader, String sql, @Nullable Object... values) {
    Reader<Optional<T>> tolerant =
        row -> {
          try {
            return Optional.of(reader.read(row));
          } catch (RuntimeException damaged) {
            LOG.error(
                "a damaged row of {} is left out; it begins with {}, {}",
                row.getMetaData().getTableName(1),
                row.getString(1),
                row.getString(2));
            return Optional.empty();
          }
        };
    return query(tolerant, sql, values).stream().flatMap(Optional::stream).toList();
  }

  /** A time is stored as text, and a key fills four parameters. */
  private PreparedStatement bound(String sql, @Nullable Object... values) throws SQLException {
    PreparedStatement statement = statements.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      statements.put(sql, statement);
    }
    int filled = 0;
    for (Object value : values) {
      if (value instanceof ObjectKey key) {
        for (String part : List.of(key.kind(), key.group(), key.namespace(), key.name())) {
          statement.setString(++filled, part);
        }
      } else {
        statement.setObject(++filled, value instanceof Instant time ? time.toString() : value);
      }
    }
    return statement;
  }

  @Override
  public synchronized void close() {
    try {
      connection.close();
    } catch (SQLException failed) {
      throw failure(file, failed);
    }
  }
}
