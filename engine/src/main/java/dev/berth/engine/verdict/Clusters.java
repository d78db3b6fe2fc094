package dev.berth.engine.verdict;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.ClusterAffinity;
import dev.berth.engine.model.ClusterSet;
import dev.berth.engine.model.Topology;
import java.util.Collection;
import java.util.List;

/** Sets of clusters, for rules to name. */
public final class Clusters {
  private Clusters() {}

  public static ClusterSet all() {
    return ClusterAffinity.ANY;
  }

  public static ClusterSet named(String... names) {
    return names.length == 0 ? cluster -> false : ClusterAffinity.named(List.of(names));
  }

  public static ClusterSet labelled(String key, String value) {
    return in(Topology.label(key), value);
  }

  /** The clusters of one domain, such as {@code Clusters.in(REGION, "eu-west")}. */
  public static ClusterSet in(Topology topology, String domain) {
    return new InDomain(topology, domain);
  }

  /** The clusters that have the field or label that a topology groups by. */
  public static ClusterSet having(Topology topology) {
    return new Having(topology);
  }

  /** The set that {@link #having} gives. */
  public record Having(Topology topology) implements ClusterSet {
    @Override
    public boolean matches(Cluster cluster) {
      return cluster.has(topology);
    }

    @Override
    public String mismatch(Cluster cluster) {
      return "it has no " + topology;
    }
  }

  /** Exactly these, such as the result of a {@code collect}. */
  public static ClusterSet of(Collection<? extends Cluster> clusters) {
    return named(clusters.stream().map(Cluster::name).sorted().toArray(String[]::new));
  }

  private record InDomain(Topology topology, String domain) implements ClusterSet {
    @Override
    public boolean matches(Cluster cluster) {
      return topology.domainsOf(cluster).contains(domain);
    }

    @Override
    public String mismatch(Cluster cluster) {
      return "needs " + topology + " " + domain + ", found " + topology.domainsOf(cluster);
    }
  }
}
