package dev.berth.engine.verdict;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.ClusterAffinity;
import dev.berth.engine.model.ClusterSet;
import dev.berth.engine.model.Topology;
import java.util.Collection;
import java.util.Collections;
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

  public static ClusterSet named(Collection<String> names) {
    return named(names.toArray(String[]::new));
  }

  public static ClusterSet labelled(String key, Collection<String> values) {
    return in(Topology.label(key), values);
  }

  public static ClusterSet labelled(String key, String value) {
    return in(Topology.label(key), value);
  }

  /** The clusters of one domain, such as {@code Clusters.in(REGION, "eu-west")}. */
  public static ClusterSet in(Topology topology, String domain) {
    return new InDomains(topology, Collections.singletonList(domain));
  }

  /** The clusters of any of the domains. */
  public static ClusterSet in(Topology topology, Collection<String> domains) {
    return new InDomains(topology, List.copyOf(domains));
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

  private record InDomains(Topology topology, List<String> domains) implements ClusterSet {
    @Override
    public boolean matches(Cluster cluster) {
      return topology.domainsOf(cluster).stream().anyMatch(domains::contains);
    }

    @Override
    public String mismatch(Cluster cluster) {
      String wanted = topology + " " + String.join(" or ", domains);
      return "needs " + wanted + ", found " + topology.domainsOf(cluster);
    }
  }
}
