package dev.berth.adapters.store;

import java.util.List;
import java.util.Optional;

/** Rollouts in SQLite. */
record RolloutTable(Database database) implements RolloutStore {
  @Override
  public List<Documents> all() {
    return database.query(
        row -> new Documents(row.getString(1), row.getBytes(2), row.getBytes(3)),
        "SELECT id, plan, progress FROM rollouts LEFT JOIN rollout_plans USING (id)");
  }

  @Override
  public void add(Documents rollout, byte[] result) {
    database.transact(
        true,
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
    database.transact(
        true, () -> database.update("UPDATE rollouts SET progress = ? WHERE id = ?", progress, id));
  }

  @Override
  public Optional<byte[]> result(String id) {
    return database
        .query(row -> row.getBytes(1), "SELECT result FROM rollout_plans WHERE id = ?", id)
        .stream()
        .findFirst();
  }

  @Override
  public void remove(String id) {
    database.transact(
        true,
        () -> {
          database.update("DELETE FROM rollouts WHERE id = ?", id);
          database.update("DELETE FROM rollout_plans WHERE id = ?", id);
        });
  }
}
