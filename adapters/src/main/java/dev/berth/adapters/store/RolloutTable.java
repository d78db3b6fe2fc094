package dev.berth.adapters.store;

import java.util.List;
import java.util.Optional;

/** Rollouts in SQLite. {@code lock} is what every user of the database holds. */
record RolloutTable(Database database, Tables tables, Object lock) implements RolloutStore {
  @Override
  public List<Documents> all() {
    synchronized (lock) {
      return database.query(
          row -> new Documents(row.getString(1), row.getBytes(2), row.getBytes(3)),
          "SELECT id, plan, progress FROM rollouts LEFT JOIN rollout_plans USING (id)");
    }
  }

  @Override
  public void add(Documents rollout, byte[] result) {
    write(
        () -> {
          database.update(
              "INSERT OR REPLACE INTO rollouts VALUES (?, ?)", rollout.id(), rollout.progress());
          database.update(
              "INSERT OR REPLACE INTO rollout_plans VALUES (?, ?, ?)",
              rollout.id(),
              rollout.plan(),
              result);
        });
  }

  @Override
  public void update(String id, byte[] progress) {
    write(() -> database.update("UPDATE rollouts SET progress = ? WHERE id = ?", progress, id));
  }

  @Override
  public Optional<byte[]> result(String id) {
    synchronized (lock) {
      return database
          .query(row -> row.getBytes(1), "SELECT result FROM rollout_plans WHERE id = ?", id)
          .stream()
          .findFirst();
    }
  }

  @Override
  public void remove(String id) {
    write(
        () -> {
          database.update("DELETE FROM rollouts WHERE id = ?", id);
          database.update("DELETE FROM rollout_plans WHERE id = ?", id);
        });
  }

  private void write(Database.Work work) {
    synchronized (lock) {
      database.transact(true, tables.version(), work);
    }
  }
}
