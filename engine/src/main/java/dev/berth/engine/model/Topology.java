package dev.berth.engine.model;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A way to group clusters into domains: singly, or by zone, region, provider or a label. */
public record Topology(Level level, String labelKey) {
  /** From the coarsest grouping to the finest. */
  public enum Level {
    PROVIDER,
    REGION,
    ZONE,
    LABEL,
    CLUSTER
  }

  public static final Topology CLUSTER = new Topology(Level.CLUSTER, "");
  public static final Topology ZONE = new Topology(Level.ZONE, "");
  public static final Topology REGION = new Topology(Level.REGION, "");
  public static final Topology PROVIDER = new Topology(Level.PROVIDER, "");

  public static Topology label(String key) {
    return new Topology(Level.LABEL, key);
  }

  /** The one, other than by a label, that {@link #toString} calls so. */
  public static Optional<Topology> named(String word) {
    return Stream.of(CLUSTER, ZONE, REGION, PROVIDER)
        .filter(each -> each.toString().equals(word))
        .findFirst();
  }

  /** The domains that a cluster lies in: none if it lacks the field, several only for zones. */
  public List<String> domainsOf(Cluster cluster) {
    return switch (level) {
      case CLUSTER -> List.of(cluster.name());
      case ZONE -> cluster.zones();
      case REGION -> cluster.region().isEmpty() ? List.of() : List.of(cluster.region());
      case PROVIDER -> cluster.provider().isEmpty() ? List.of() : List.of(cluster.provider());
      case LABEL -> {
        String value = cluster.labels().get(labelKey);
        yield value == null ? List.of() : List.of(value);
      }
    };
  }

  @Override
  public String toString() {
    return level == Level.LABEL ? "label " + labelKey : level.name().toLowerCase(Locale.ROOT);
  }
}
