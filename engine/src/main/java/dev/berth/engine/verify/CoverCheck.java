package dev.berth.engine.verify;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Looks, for a bounded time, for so many domains that each cluster lies in one. It takes the
 * cluster with the fewest domains first, and of those the most shared, with ties by name. The
 * search accepts only covers that come early in that order.
 */
final class CoverCheck {
  private int failuresLeft = 2_000;

  private CoverCheck() {}

  static boolean confirms(int count, List<List<String>> domainsOfEach) {
    return new CoverCheck()
        .covers(
            count,
            domainsOfEach.stream()
                .map(own -> own.stream().distinct().sorted().toArray(String[]::new))
                .sorted(
                    Comparator.<String[]>comparingInt(own -> own.length)
                        .thenComparing((one, other) -> Arrays.compare(one, other)))
                .map(List::of)
                .toList());
  }

  private boolean covers(int count, List<List<String>> open) {
    if (open.size() <= count) {
      return true;
    }
    if (needsMoreThan(count, open)) {
      failuresLeft--;
      return false;
    }
    Map<String, Long> clustersIn =
        open.stream()
            .flatMap(List::stream)
            .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
    List<String> ranked =
        open.get(0).stream()
            .sorted(Comparator.comparingLong(domain -> -clustersIn.getOrDefault(domain, 0L)))
            .toList();
    for (String domain : ranked) {
      boolean worthTrying = domain.equals(ranked.get(0)) || clustersIn.getOrDefault(domain, 0L) > 1;
      if (worthTrying
          && failuresLeft > 0
          && covers(count - 1, open.stream().filter(own -> !own.contains(domain)).toList())) {
        return true;
      }
    }
    return false;
  }

  /** No domain serves two clusters that have none in common. */
  private static boolean needsMoreThan(int count, List<List<String>> open) {
    Set<String> seen = new HashSet<>();
    int needed = 0;
    for (List<String> own : open) {
      if (Collections.disjoint(seen, own)) {
        seen.addAll(own);
        needed++;
      }
    }
    return needed > count;
  }
}
