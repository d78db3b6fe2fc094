package dev.berth.adapters.input;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the member cluster that a Node or a Pod belongs to. */
final class ClusterMembership {
  static final String KEY = "berth.dev/cluster";

  /** karmada-search puts this on whatever it serves. */
  private static final String CACHED_FROM = "resource.karmada.io/cached-from-cluster";

  private static final Pattern EXTENSION =
      Pattern.compile("(?i)(\\.(ya?ml|json|jsonl|ndjson))?(\\.gz)?$");
  private static final Pattern CONTENTS = Pattern.compile("^(nodes|pods)[._-]|[._-](nodes|pods)$");

  private final Set<String> clusters;
  private final Map<String, String> byFile = new HashMap<>();

  ClusterMembership(Set<String> clusters) {
    this.clusters = clusters;
  }

  /** The cluster that the object itself names; empty if it names none. */
  static String declared(KubeObject object) {
    return object
        .at("metadata.labels")
        .key(KEY)
        .text(object.at("metadata.annotations").key(KEY).text(object.annotation(CACHED_FROM)));
  }

  /**
   * The declared cluster, or the one that the file or its folder is named after, or the only one.
   */
  String of(String declared, String file) {
    return declared.isEmpty() ? byFile.computeIfAbsent(file, this::ofFile) : declared;
  }

  private String ofFile(String file) {
    String[] steps = file.split("[/\\\\]", -1);
    String stem = EXTENSION.matcher(steps[steps.length - 1]).replaceFirst("");
    List<String> candidates =
        new ArrayList<>(List.of(stem, CONTENTS.matcher(stem).replaceFirst("")));
    for (int i = steps.length - 2; i >= Math.max(0, steps.length - 3); i--) {
      candidates.add(steps[i]);
    }
    return candidates.stream()
        .filter(clusters::contains)
        .findFirst()
        .orElse(clusters.size() == 1 ? clusters.iterator().next() : "");
  }
}
