package dev.berth.adapters.store;

import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What an object becomes when a client sends it. */
final class Merge {
  private Merge() {}

  /**
   * Without a {@code resourceVersion}, a binding keeps what the scheduler wrote on it; with the
   * stored one, it is replaced whole.
   *
   * @throws ConflictException if it names another version than the stored one, and would change it
   */
  static KubeObject of(KubeObject sent, @Nullable Row stored, Instant now) {
    String version = sent.at("metadata.resourceVersion").text();
    KubeObject merged = version.isEmpty() ? sent : sent.with(null, "metadata", "resourceVersion");
    KubeObject old = stored == null ? null : stored.object();
    if (!merged.at("metadata.creationTimestamp").present()) {
      Object created =
          old == null
              ? now.truncatedTo(ChronoUnit.MILLIS).toString()
              : old.at("metadata.creationTimestamp").value();
      merged = merged.with(created, "metadata", "creationTimestamp");
    }
    if (sent.key().role() == ObjectKey.Role.CLUSTER) {
      merged = Evictions.withDatedTaints(merged, old, now);
    }
    if (stored == null || old == null || version.equals(Long.toString(stored.version()))) {
      return merged;
    }
    if (sent.key().role() == ObjectKey.Role.BINDING) {
      merged = Evictions.withTasksOf(old, merged.inPlaceOf(old));
    }
    if (!version.isEmpty() && !Arrays.equals(merged.json(), stored.json())) {
      throw stale(stored, version);
    }
    return merged;
  }

  /** A job's age is its place in the queue, so the store's clock dates it and no client does. */
  static KubeObject undated(KubeObject sent) {
    ObjectKey.Role role = sent.key().role();
    return (role == ObjectKey.Role.BINDING || role == ObjectKey.Role.TEMPLATE)
            && sent.at("metadata.creationTimestamp").present()
        ? sent.with(null, "metadata", "creationTimestamp")
        : sent;
  }

  static ConflictException stale(Row stored, String version) {
    return new ConflictException(
        "%s is at resourceVersion %s, not %s; read it again"
            .formatted(stored.key(), stored.version(), version));
  }
}
