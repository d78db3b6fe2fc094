package dev.berth.adapters.store;

import java.time.Duration;

/**
 * A client's name for one request, by which a retry is known.
 *
 * @param owner the caller, since each has keys of its own
 * @param digest of all that the request says
 */
public record IdempotencyKey(String owner, String key, String digest) {
  /** How long a key is kept after its first use. */
  public static final Duration LIFETIME = Duration.ofHours(24);
}
