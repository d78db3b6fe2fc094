package dev.berth.adapters.rules;

import dev.berth.engine.model.Share;
import dev.berth.engine.model.Topology;
import dev.berth.engine.needs.Field;
import java.util.Collections;
import java.util.Locale;
import java.util.Optional;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** A property of a layout, such as "at least two zones". A workload that runs nowhere lacks it. */
final class SpreadClaim {
  private static final int UNSET = -1;

  private final Topology topology;
  private final int atLeast;
  private final int atMost;
  private final int maxPercent;
  private final int maxSkew;

  SpreadClaim(Field written) {
    KnownKeys.only(written, "by", "byLabel", "atLeast", "atMost", "maxPercent", "maxSkew");
    String level = KnownKeys.word(written.key("by"), "cluster", "zone", "region", "provider");
    if (written.key("by").present() == written.key("byLabel").present()) {
      written.reject("needs one of by and byLabel");
    }
    topology =
        level.isEmpty()
            ? Topology.label(written.key("byLabel").text())
            : new Topology(Topology.Level.valueOf(level.toUpperCase(Locale.ROOT)), "");
    atLeast = written.key("atLeast").count(UNSET);
    atMost = written.key("atMost").count(UNSET);
    maxPercent = (int) written.key("maxPercent").whole(0, 100, UNSET);
    maxSkew = written.key("maxSkew").count(UNSET);
    if (IntStream.of(atLeast, atMost, maxPercent, maxSkew).allMatch(bound -> bound == UNSET)) {
      written.reject("needs atLeast, atMost, maxPercent or maxSkew");
    }
  }

  /** The layout by domain, if it lacks the property. */
  Optional<String> breach(Expectation.Seen seen) {
    SortedMap<String, Long> replicas = new TreeMap<>();
    long total = 0;
    for (Share share : seen.decision().clusters()) {
      total += share.replicas();
      seen.fleet().clusters().stream()
          .filter(cluster -> cluster.name().equals(share.cluster()))
          .flatMap(cluster -> topology.domainsOf(cluster).stream())
          .forEach(domain -> replicas.merge(domain, (long) share.replicas(), Long::sum));
    }
    if (replicas.isEmpty()) {
      return Optional.of(seen + ", in no " + topology);
    }
    long most = Collections.max(replicas.values());
    boolean holds =
        replicas.size() >= atLeast
            && (atMost == UNSET || replicas.size() <= atMost)
            && (maxPercent == UNSET || most * 100 <= total * maxPercent)
            && (maxSkew == UNSET || most - Collections.min(replicas.values()) <= maxSkew);
    return holds ? Optional.empty() : Optional.of(seen + "; by " + topology + " " + replicas);
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ", "by " + topology + ": ", "");
    if (atLeast != UNSET) {
      text.add("in at least " + atLeast);
    }
    if (atMost != UNSET) {
      text.add("in at most " + atMost);
    }
    if (maxPercent != UNSET) {
      text.add("at most " + maxPercent + "% in one");
    }
    if (maxSkew != UNSET) {
      text.add("at most " + maxSkew + " apart");
    }
    return text.toString();
  }
}
