package dev.berth.engine.problem;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.ClusterAffinity;
import dev.berth.engine.model.ClusterSet;
import dev.berth.engine.model.Topology;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The fleet's clusters by index, with topologies and cluster sets worked out once each. */
public final class ClusterIndex {
  private final List<Cluster> clusters;
  private final Map<String, Integer> indexes = new HashMap<>();
  private final Map<Topology, Domains> domains = new ConcurrentHashMap<>();
  private final Map<ClusterSet, BitSet> sets = new ConcurrentHashMap<>();

  ClusterIndex(List<Cluster> clusters) {
    this.clusters = clusters;
    clusters.forEach(cluster -> indexes.put(cluster.name(), indexes.size()));
  }

  public int size() {
    return clusters.size();
  }

  public Cluster cluster(int index) {
    return clusters.get(index);
  }

  /** -1 for a cluster that is not in the fleet. */
  public int indexOf(String name) {
    return indexes.getOrDefault(name, -1);
  }

  public Domains domains(Topology topology) {
    return domains.computeIfAbsent(topology, key -> new Domains(key, clusters));
  }

  /** The set's members. The result is shared: do not change it. */
  public BitSet members(ClusterSet set) {
    if (set instanceof ClusterAffinity affinity
        && !(affinity.clusterNames().isEmpty() && affinity.exclude().isEmpty())) {
      // Lists of names differ far more often than selectors do, and need no pass over the clusters.
      BitSet members =
          (BitSet)
              members(
                      new ClusterAffinity(
                          List.of(), List.of(), affinity.labelSelector(), affinity.fieldSelector()))
                  .clone();
      if (!affinity.clusterNames().isEmpty()) {
        members.and(named(affinity.clusterNames()));
      }
      members.andNot(named(affinity.exclude()));
      return members;
    }
    return sets.computeIfAbsent(
        set,
        key -> {
          BitSet members = new BitSet(size());
          for (int cluster = 0; cluster < size(); cluster++) {
            members.set(cluster, key.matches(clusters.get(cluster)));
          }
          return members;
        });
  }

  private BitSet named(List<String> names) {
    BitSet named = new BitSet();
    for (String name : names) {
      if (indexOf(name) >= 0) {
        named.set(indexOf(name));
      }
    }
    return named;
  }
}
