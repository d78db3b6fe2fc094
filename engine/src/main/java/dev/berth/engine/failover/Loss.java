package dev.berth.engine.failover;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Topology;
import dev.berth.engine.rebalance.BadOperationException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Clusters that fail together.
 *
 * @param name as {@link #parse} reads it, such as {@code paris} or {@code region=eu-west}
 */
public record Loss(String name, List<String> clusters) {

  private static final int MOST_SUGGESTED = 10;

  public Loss {
    clusters = List.copyOf(clusters);
  }

  /**
   * The losses that these words mean. A cluster's name or {@code zone=NAME} is one loss, and {@code
   * cluster}, {@code zone}, {@code region} or {@code provider} alone is each of them in turn. No
   * word at all means each cluster.
   *
   * @throws BadOperationException if the fleet has no such cluster or domain
   */
  public static List<Loss> parse(List<String> words, Fleet fleet) {
    if (words.isEmpty()) {
      return List.copyOf(each(Topology.CLUSTER, fleet).values());
    }
    return words.stream().flatMap(word -> parse(word.strip(), fleet).stream()).distinct().toList();
  }

  private static Collection<Loss> parse(String word, Fleet fleet) {
    int equals = word.indexOf('=');
    boolean inTurn = Topology.named(word).isPresent();
    Topology level =
        Topology.named(inTurn ? word : equals < 0 ? "cluster" : word.substring(0, equals))
            .orElse(null);
    if (level == null) {
      throw new BadOperationException(
          "cannot lose \"%s\": name a cluster, or write zone=, region= or provider= and a name"
              .formatted(word));
    }
    SortedMap<String, Loss> known = each(level, fleet);
    if (known.isEmpty()) {
      throw new BadOperationException("cannot lose \"" + word + "\": the fleet has no " + level);
    }
    String name = word.substring(equals + 1);
    Loss one = known.get(name);
    if (!inTurn && one == null) {
      String some = known.keySet().stream().limit(MOST_SUGGESTED).collect(Collectors.joining(", "));
      throw new BadOperationException(
          "the fleet has no %s \"%s\"; it has %s%s"
              .formatted(level, name, some, known.size() > MOST_SUGGESTED ? " and more" : ""));
    }
    return inTurn || one == null ? known.values() : List.of(one);
  }

  /** A cluster that spans several zones goes down with any of them. */
  private static SortedMap<String, Loss> each(Topology level, Fleet fleet) {
    Map<String, List<String>> members = new HashMap<>();
    for (Cluster cluster : fleet.clusters()) {
      for (String domain : level.domainsOf(cluster)) {
        members.computeIfAbsent(domain, first -> new ArrayList<>()).add(cluster.name());
      }
    }
    String prefix = level.equals(Topology.CLUSTER) ? "" : level + "=";
    SortedMap<String, Loss> losses = new TreeMap<>();
    members.forEach((domain, names) -> losses.put(domain, new Loss(prefix + domain, names)));
    return losses;
  }
}
