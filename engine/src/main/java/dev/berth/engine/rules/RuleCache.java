package dev.berth.engine.rules;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps compiled rules. A key is made of hexadecimal digits and stands for one content. */
public interface RuleCache {
  /** Exactly the bytes that were put under the key, or nothing. */
  Optional<byte[]> get(String key);

  /** May lose the entry, and never fails. */
  void put(String key, byte[] compiled);

  /** A cache that lasts as long as it is referred to. */
  static RuleCache inMemory() {
    Map<String, byte[]> entries = new ConcurrentHashMap<>();
    return new RuleCache() {
      @Override
      public Optional<byte[]> get(String key) {
        return Optional.ofNullable(entries.get(key));
      }

      @Override
      public void put(String key, byte[] compiled) {
        entries.put(key, compiled);
      }
    };
  }
}
