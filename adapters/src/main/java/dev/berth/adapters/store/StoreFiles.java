package dev.berth.adapters.store;

import dev.berth.adapters.loop.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/** The database and the files beside it, as they are before SQLite may write to them. */
final class StoreFiles {
  private static final Logger LOG = LoggerFactory.getLogger(StoreFiles.class);
  private static final int SMALLEST_PAGE = 512;

  private StoreFiles() {}

  static Path log(Path file) {
    return beside(file, "-wal");
  }

  /** Where a backup is written before it is sent. */
  static Path scratch(Path file) {
    return beside(file, ".backup-in-progress");
  }

  private static Path beside(Path file, String suffix) {
    return file.resolveSibling(file.getFileName() + suffix);
  }

  /**
   * Refuses a store that has lost all or part of its main file. SQLite would take an empty file for
   * a new one and delete its log, and would write the log into a damaged one.
   */
  static void check(Path file, List<List<String>> steps) {
    boolean logged = log(file).toFile().length() > 0;
    if (Files.exists(file) ? file.toFile().length() < SMALLEST_PAGE : logged) {
      throw lost(file, Files.exists(file) ? "is empty or cut short" : "is missing beside its log");
    }
    if (logged) {
      Path index = beside(file, "-shm");
      boolean indexed = Files.exists(index);
      try {
        inspect(file, steps);
      } finally {
        if (!indexed) {
          discard(index);
        }
      }
    }
  }

  private static void inspect(Path file, List<List<String>> steps) {
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout(0);
    config.setReadOnly(true);
    try (Connection connection = config.createConnection("jdbc:sqlite:" + file.toUri());
        Statement sql = connection.createStatement()) {
      Schema.check(sql, file, steps);
      try (ResultSet result = sql.executeQuery("PRAGMA quick_check(1)")) {
        if (result.next() && !result.getString(1).equals("ok")) {
          throw lost(file, "is damaged");
        }
      }
    } catch (SQLException failed) {
      SQLiteErrorCode code = SQLiteErrorCode.getErrorCode(failed.getErrorCode() & 0xff);
      if (code == SQLiteErrorCode.SQLITE_CORRUPT || code == SQLiteErrorCode.SQLITE_NOTADB) {
        throw lost(file, "is damaged");
      }
      // Opening it for writing says what else is wrong, and needs no room on a full disk.
    }
  }

  private static StoreException lost(Path file, String state) {
    return new StoreException(
        file
            + " "
            + state
            + ", and was left as it is; restore a backup into an empty folder, or give a new"
            + " --data to start with nothing",
        null);
  }

  /** Manifests can hold credentials. SQLite gives a new log the mode of its database. */
  static void keepPrivate(Path file) {
    PosixFileAttributeView view = Files.getFileAttributeView(file, PosixFileAttributeView.class);
    try {
      if (view != null && Files.exists(file)) {
        view.setPermissions(PosixFilePermissions.fromString("rw-------"));
      }
    } catch (IOException notTheOwner) {
      LOG.warn("the mode of {} cannot be set to 0600", file);
    }
  }

  static void discard(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException refused) {
      LOG.warn("{} cannot be deleted", file);
    }
  }
}
