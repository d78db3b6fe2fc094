package dev.berth.adapters.store;

import dev.berth.adapters.report.Json;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The requests that came with an {@link IdempotencyKey}. A receipt is written in its change's own
 * transaction, and gains the answer once there is one.
 */
record Receipts(Database database) {
  /** What a request did. It is stored as JSON. */
  record Effect(List<Applied.Outcome> objects, List<WorkloadId> bindings) {}

  record Receipt(String digest, Instant time, byte[] effect, byte @Nullable [] answer) {}

  /**
   * The receipt of the key's first use.
   *
   * @throws KeyReusedException if that was another request
   */
  Optional<Receipt> find(IdempotencyKey key, Instant now) {
    Optional<Receipt> found =
        database
            .query(
                row ->
                    new Receipt(
                        row.getString(1),
                        Instant.ofEpochMilli(row.getLong(2)),
                        row.getBytes(3),
                        row.getBytes(4)),
                "SELECT digest, time, effect, answer FROM receipts WHERE owner = ? AND key = ? AND time > ?",
                key.owner(),
                key.key(),
                expiry(now))
            .stream()
            .findFirst();
    if (found.isPresent() && !found.get().digest.equals(key.digest())) {
      throw new KeyReusedException(
          "this Idempotency-Key was used at "
              + found.get().time
              + " for another request; a retry must have the same route, If-None-Match and body, and a new request needs a new key");
    }
    return found;
  }

  /** A key that is known keeps its effect, and the first answer that it is given. */
  void put(IdempotencyKey key, Applied applied, byte @Nullable [] answer, Instant now)
      throws SQLException {
    database.update("DELETE FROM receipts WHERE time <= ?", expiry(now));
    database.update(
        "INSERT INTO receipts VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET answer = coalesce(answer, excluded.answer) WHERE digest = excluded.digest",
        key.owner(),
        key.key(),
        key.digest(),
        now.toEpochMilli(),
        Json.bytes(
            new Effect(applied.objects(), applied.workloads().stream().map(Workload::id).toList())),
        answer);
  }

  private static long expiry(Instant now) {
    return now.minus(IdempotencyKey.LIFETIME).toEpochMilli();
  }
}
