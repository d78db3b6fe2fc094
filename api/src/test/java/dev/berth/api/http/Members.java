package dev.berth.api.http;

import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** What really runs on three clusters. Pods start and stop only when told, and so lag behind. */
final class Members {
  static final Map<String, Integer> CPU =
      new TreeMap<>(Map.of("east", 24, "quiet", 12, "west", 16));

  /** The one that reports no use. */
  static final String QUIET = "quiet";

  /** The cpu of pods that Berth did not place, by cluster. */
  final Map<String, Integer> foreign = new TreeMap<>();

  /** The cpu of each binding's pods, by cluster. */
  final Map<String, Map<String, Integer>> started = new TreeMap<>();

  int used(String cluster) {
    return foreign.getOrDefault(cluster, 0)
        + started.values().stream().mapToInt(each -> each.getOrDefault(cluster, 0)).sum();
  }

  String report(String cluster) {
    String manifest =
        Manifests.cluster(cluster, Objects.requireNonNull(CPU.get(cluster)), used(cluster))
            .replaceAll(" +apiEnablements:.*\n", "");
    return cluster.equals(QUIET) ? manifest.replaceAll(" +allocated:.*\n", "") : manifest;
  }
}
