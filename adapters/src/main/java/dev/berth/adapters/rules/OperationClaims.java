package dev.berth.adapters.rules;

import dev.berth.engine.needs.Field;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a case expects of the verdicts that no plan shows: priority, evictions and order. */
final class OperationClaims {
  private final @Nullable Map<String, Long> evicted;
  private final @Nullable Set<String> after;
  private final @Nullable Integer priority;

  OperationClaims(Field written) {
    Field rank = written.key("priority");
    priority =
        rank.present()
            ? (int) rank.required().whole(Integer.MIN_VALUE, Integer.MAX_VALUE, 0)
            : null;
    Field evictions = written.key("evicted");
    Field order = written.key("after");
    evicted =
        !evictions.present()
            ? null
            : evictions.entries().stream()
                .collect(
                    Collectors.toMap(
                        Field::name,
                        each -> (long) each.required().count(0),
                        Math::min,
                        TreeMap::new));
    after =
        !order.present()
            ? null
            : KnownKeys.oneOrMany(order).stream()
                .map(Field::text)
                .collect(Collectors.toCollection(TreeSet::new));
  }

  boolean isEmpty() {
    return evicted == null && after == null && priority == null;
  }

  List<String> failures(String workload, List<Verdict> verdicts) {
    Map<String, Long> seconds = new TreeMap<>();
    Set<String> firsts = new TreeSet<>();
    for (Verdict verdict : verdicts) {
      if (verdict instanceof Verdict.Evict evict) {
        seconds.merge(evict.cluster().name(), evict.seconds(), Math::min);
      } else if (verdict instanceof Verdict.After wait) {
        firsts.add(wait.first().toString());
      }
    }
    List<String> failures = new ArrayList<>();
    if (evicted != null && !evicted.equals(seconds)) {
      failures.addAll(
          Mismatch.lines(workload, "evicted after these seconds: " + evicted, seconds.toString()));
    }
    if (after != null && !after.equals(firsts)) {
      failures.addAll(Mismatch.lines(workload, "after " + after, "after " + firsts));
    }
    int ruled = Prevailing.priority(verdicts);
    if (priority != null && priority != ruled) {
      failures.addAll(Mismatch.lines(workload, "priority " + priority, "priority " + ruled));
    }
    return failures;
  }

  boolean evictsFrom(String cluster) {
    return evicted != null && evicted.containsKey(cluster);
  }
}
