package dev.berth.adapters.store;

import java.util.List;
import java.util.Optional;

/** Keeps rollouts as the documents that their owner writes. A write is durable when it returns. */
public interface RolloutStore {
  /** A rollout's plan, which never changes, and its progress. */
  record Documents(String id, byte[] plan, byte[] progress) {}

  List<Documents> all();

  /** {@code result} is what was reviewed. It can be large, so it is read only when asked for. */
  void add(Documents rollout, byte[] result);

  void update(String id, byte[] progress);

  Optional<byte[]> result(String id);

  void remove(String id);
}
