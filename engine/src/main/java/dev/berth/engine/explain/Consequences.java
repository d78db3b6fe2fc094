package dev.berth.engine.explain;

import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a workload loses by a change that is forced on it, a sentence each. */
final class Consequences {
  private Consequences() {}

  static List<String> of(Workload workload, List<Verdict> verdicts, List<Share> after) {
    Map<String, Integer> counts = new HashMap<>();
    after.forEach(share -> counts.put(share.cluster(), share.replicas()));
    String left =
        Stream.concat(
                workload.evictedFrom().stream(), workload.clusters().stream().map(Share::cluster))
            .filter(cluster -> !counts.containsKey(cluster))
            .distinct()
            .sorted()
            .collect(Collectors.joining(", "));
    List<String> sentences = new ArrayList<>(0);
    // The built-in rules make work stay for its data. Others may have any ground, such as a freeze.
    verdicts.stream()
        .filter(each -> each instanceof Verdict.Stay && !left.isEmpty())
        .map(Verdict::reason)
        .min(Comparator.comparing((Reason each) -> !each.builtIn()).thenComparing(Reason::rule))
        .map(
            why ->
                why.builtIn()
                    ? "its data stays behind on " + left + ": " + why.text()
                    : "it has to leave " + left + ", though " + why.text())
        .ifPresent(sentences::add);
    if (Prevailing.first(verdicts, Verdict.Restart.class) != null
        && !left.isEmpty()
        && !after.isEmpty()) {
      sentences.add("what ran on " + left + " starts again from the beginning");
    }
    for (Share share : workload.retainsReplicas() ? workload.clusters() : List.<Share>of()) {
      int more = counts.getOrDefault(share.cluster(), 0) - share.replicas();
      if (more > 0 && !left.isEmpty()) {
        sentences.add(
            "%s of its replicas will not start on %s, which owns the count of its copy"
                .formatted(more, share.cluster()));
      }
    }
    return sentences;
  }
}
