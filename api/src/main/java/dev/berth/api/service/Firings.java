package dev.berth.api.service;

import dev.berth.engine.rules.RuleBook;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** How often each rule has fired since the rules in force were loaded. */
public final class Firings {
  private volatile Map<String, LongAdder> byRule = Map.of();

  Firings() {}

  /** Starts again from zero, and gives the book whose firings count from now on. */
  RuleBook countIn(RuleBook book) {
    Map<String, LongAdder> counts = new ConcurrentHashMap<>();
    byRule = counts;
    return book.observedBy(
        rule -> {
          // Unlike computeIfAbsent, a read never takes a lock.
          LongAdder count = counts.get(rule);
          (count != null ? count : counts.computeIfAbsent(rule, first -> new LongAdder()))
              .increment();
        });
  }

  public long of(String rule) {
    LongAdder count = byRule.get(rule);
    return count == null ? 0 : count.sum();
  }
}
