package dev.berth.engine.problem;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Topology;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One topology's domains, numbered. The clusters that lack the field share the last number. */
public final class Domains {
  private static final int[] NONE = {};

  private final Topology topology;
  private final List<String> names;
  private final int[][] byCluster;
  private final int[] unset;

  Domains(Topology topology, List<Cluster> clusters) {
    this.topology = topology;
    names =
        clusters.stream()
            .flatMap(cluster -> topology.domainsOf(cluster).stream())
            .distinct()
            .sorted()
            .toList();
    unset = new int[] {names.size()};
    byCluster =
        clusters.stream()
            .map(
                cluster ->
                    topology.domainsOf(cluster).stream()
                        .distinct()
                        .mapToInt(this::indexOf)
                        .toArray())
            .map(domains -> domains.length == 0 ? unset : domains)
            .toArray(int[][]::new);
  }

  public Topology topology() {
    return topology;
  }

  /** Whether each cluster is its own domain. */
  public boolean singly() {
    return topology.level() == Topology.Level.CLUSTER;
  }

  public int count() {
    return names.size() + 1;
  }

  /** Negative if no cluster lies in a domain of that name. */
  public int indexOf(String name) {
    return Collections.binarySearch(names, name);
  }

  /** The cluster's domains; never empty. */
  public int[] of(int cluster) {
    return byCluster[cluster];
  }

  /** The domains that the cluster counts for in a spread: none if it lacks the field. */
  public int[] named(int cluster) {
    return byCluster[cluster][0] == unset[0] ? NONE : byCluster[cluster];
  }

  /** The one domain that the cluster's replicas count towards. */
  public int first(int cluster) {
    return byCluster[cluster][0];
  }

  public BitSet covering(int[] clusters) {
    BitSet covered = new BitSet(count());
    for (int cluster : clusters) {
      for (int domain : byCluster[cluster]) {
        covered.set(domain);
      }
    }
    return covered;
  }

  /** Whether the layout has a cluster in the domain. */
  boolean covers(Layout layout, int domain) {
    for (int cluster : layout.clusters()) {
      for (int own : byCluster[cluster]) {
        if (own == domain) {
          return true;
        }
      }
    }
    return false;
  }

  /** How many named domains the clusters reach. */
  public int reachedBy(int[] clusters) {
    if (singly()) {
      return clusters.length;
    }
    BitSet covered = covering(clusters);
    covered.clear(unset[0]);
    return covered.cardinality();
  }

  /** The layout's units in each domain. */
  public long[] totals(Layout layout) {
    long[] totals = new long[count()];
    for (int i = 0; i < layout.size(); i++) {
      totals[first(layout.clusters()[i])] += layout.units()[i];
    }
    return totals;
  }

  /** The same in words, for the domains that it uses. */
  public String listed(Layout layout) {
    long[] totals = totals(layout);
    Map<String, String> byName = new TreeMap<>();
    for (int cluster : layout.clusters()) {
      String name = named(cluster).length == 0 ? "unset" : names.get(first(cluster));
      byName.put(name, totals[first(cluster)] + " in " + name);
    }
    return String.join(", ", byName.values());
  }
}
