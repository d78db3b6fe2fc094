package dev.berth.api.overview;

import dev.berth.adapters.report.Choices;
import dev.berth.engine.plan.Decision;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Counts, for each rule, the workloads that break it. */
final class BreachCounter {
  record BreachCount(
      String rule, @Choices({"enforced", "soft", "warn"}) String enforcement, int workloads) {}

  private record BrokenRule(String name, String enforcement) {}

  private final Map<BrokenRule, Integer> counts = new HashMap<>();

  /** Whether it runs in breach of the rule, or has an advisory from it. */
  static boolean breaks(Decision decision, String rule) {
    return broken(decision).anyMatch(each -> each.name.equals(rule));
  }

  private static Stream<BrokenRule> broken(Decision decision) {
    return Stream.concat(
            decision.drift().stream().map(each -> new BrokenRule(each.rule(), "enforced")),
            decision.advisories().stream()
                .map(each -> new BrokenRule(each.rule(), each.enforcement().word())))
        .filter(each -> !each.name.isEmpty())
        .distinct();
  }

  void add(Decision decision) {
    if (!decision.drift().isEmpty() || !decision.advisories().isEmpty()) {
      broken(decision).forEach(rule -> counts.merge(rule, 1, Integer::sum));
    }
  }

  /** The most broken, first. */
  List<BreachCount> counts() {
    return counts.entrySet().stream()
        .map(
            each -> new BreachCount(each.getKey().name, each.getKey().enforcement, each.getValue()))
        .sorted(
            Comparator.comparingInt(BreachCount::workloads)
                .reversed()
                .thenComparing(BreachCount::rule))
        .toList();
  }
}
