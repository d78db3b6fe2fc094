package dev.berth.benchmarks.fleet;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Iterator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The pieces of JSON that generated bindings are made of. */
final class Fragments {
  static final String AGGREGATED =
      "\"replicaScheduling\": {\"replicaSchedulingType\": \"Divided\", \"replicaDivisionPreference\": \"Aggregated\"}";
  static final String DYNAMIC = weighted("\"dynamicWeight\": \"AvailableReplicas\"");
  static final String DUPLICATED =
      "\"replicaScheduling\": {\"replicaSchedulingType\": \"Duplicated\"}";

  private Fragments() {}

  private static String weighted(String preference) {
    return "\"replicaScheduling\": {\"replicaSchedulingType\": \"Divided\", \"replicaDivisionPreference\": \"Weighted\", \"weightPreference\": {"
        + preference
        + "}}";
  }

  static String twoToOne(Site heavy, Site light) {
    String weight = "{\"targetCluster\": {\"clusterNames\": [\"%s\"]}, \"weight\": %s}";
    String weights = weight.formatted(heavy.name, 2) + ", " + weight.formatted(light.name, 1);
    return weighted("\"staticWeightList\": [" + weights + "]");
  }

  static String inRegions(Collection<String> regions) {
    return affinity("fieldSelector", "region", regions);
  }

  static String labelled(String key, Collection<String> values) {
    return affinity("labelSelector", key, values);
  }

  private static String affinity(String selector, String key, Collection<String> values) {
    String quoted =
        values.stream().sorted().distinct().collect(Collectors.joining("\", \"", "\"", "\""));
    return """
        "clusterAffinity": {"%s": {"matchExpressions": [{"key": "%s", "operator": "In", "values": [%s]}]}}\
        """
        .formatted(selector, key, quoted);
  }

  static String by(String field, int min, int max) {
    return "{\"spreadByField\": \"%s\", \"minGroups\": %s, \"maxGroups\": %s}"
        .formatted(field, min, max);
  }

  static String placement(String affinity, String scheduling, String... spreads) {
    return "\"placement\": {"
        + (affinity.isEmpty() ? "" : affinity + ", ")
        + scheduling
        + (spreads.length == 0
            ? ""
            : ", \"spreadConstraints\": [" + String.join(", ", spreads) + "]")
        + "}";
  }

  static String replicas(int count, Pods each) {
    String claim =
        each.gpus() > 0 ? ", \"nodeClaim\": {\"nodeSelector\": {\"pool\": \"gpu\"}}" : "";
    return "\"replicas\": %s, \"replicaRequirements\": {\"resourceRequest\": {%s}%s}"
        .formatted(count, each.resourcesJson(), claim);
  }

  static String components(Pods manager, int workers, Pods worker) {
    return "\"components\": [{\"name\": \"manager\", %s}, {\"name\": \"worker\", %s}]"
        .formatted(replicas(1, manager), replicas(workers, worker));
  }

  static String group(String field, String name) {
    return "\"workloadAffinityGroups\": {\"" + field + "\": \"app=" + name + "\"}";
  }

  /** Writes the objects as a Kubernetes List. */
  static void writeList(Stream<String> objects, Path file) throws IOException {
    try (var out = Files.newBufferedWriter(file)) {
      out.write("{\"apiVersion\": \"v1\", \"kind\": \"List\", \"items\": [");
      String separator = "\n";
      for (Iterator<String> each = objects.iterator(); each.hasNext(); separator = ",\n") {
        out.write(separator);
        out.write(each.next());
      }
      out.write("]}\n");
    }
  }
}
