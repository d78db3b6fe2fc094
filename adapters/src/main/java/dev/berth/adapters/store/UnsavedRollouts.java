package dev.berth.adapters.store;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** For a server with no store of its own, whose rollouts end with it. */
final class UnsavedRollouts implements RolloutStore {
  private final Map<String, byte[]> results = new ConcurrentHashMap<>();

  @Override
  public List<Documents> all() {
    return List.of();
  }

  @Override
  public void add(Documents rollout, byte[] result) {
    results.put(rollout.id(), result);
  }

  @Override
  public void update(String id, byte[] progress) {}

  @Override
  public Optional<byte[]> result(String id) {
    return Optional.ofNullable(results.get(id));
  }

  @Override
  public void remove(String id) {
    results.remove(id);
  }
}
