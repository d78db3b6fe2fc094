package dev.berth.engine.model;

import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;

/** Karmada's cluster affinity: all four parts must agree, and an empty part agrees with all. */
public record ClusterAffinity(
    List<String> clusterNames,
    List<String> exclude,
    LabelSelector labelSelector,
    List<Expression> fieldSelector)
    implements ClusterSet {
  public static final ClusterAffinity ANY =
      new ClusterAffinity(List.of(), List.of(), LabelSelector.ANY, List.of());

  public ClusterAffinity {
    clusterNames = List.copyOf(clusterNames);
    exclude = List.copyOf(exclude);
    fieldSelector = List.copyOf(fieldSelector);
  }

  public static ClusterAffinity named(List<String> clusterNames) {
    return new ClusterAffinity(clusterNames, List.of(), LabelSelector.ANY, List.of());
  }

  @Override
  public boolean matches(Cluster cluster) {
    if (exclude.contains(cluster.name())
        || !names(cluster)
        || !labelSelector.matches(cluster.labels())) {
      return false;
    }
    for (Expression expression : fieldSelector) {
      if (!fieldHolds(expression, cluster)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public String mismatch(Cluster cluster) {
    StringJoiner text = new StringJoiner("; ");
    if (exclude.contains(cluster.name())) {
      text.add("it is excluded by name");
    }
    if (!names(cluster)) {
      text.add("it is not among clusterNames " + clusterNames);
    }
    labelSelector
        .matchLabels()
        .forEach(
            (key, value) -> {
              if (!value.equals(cluster.labels().get(key))) {
                text.add("needs " + key + "=" + value + ", found " + cluster.labelOrUnset(key));
              }
            });
    for (Expression expression : labelSelector.matchExpressions()) {
      if (!expression.holdsFor(cluster.labels().get(expression.key()))) {
        text.add("needs " + expression + ", found " + cluster.labelOrUnset(expression.key()));
      }
    }
    for (Expression expression : fieldSelector) {
      if (!fieldHolds(expression, cluster)) {
        List<String> found = field(expression, cluster);
        String values = found.isEmpty() ? "unset" : String.join(",", found);
        text.add("needs " + expression + ", found " + values);
      }
    }
    return text.toString();
  }

  private boolean names(Cluster cluster) {
    return clusterNames.isEmpty() || clusterNames.contains(cluster.name());
  }

  private static List<String> field(Expression expression, Cluster cluster) {
    return switch (expression.key()) {
      case "zone" -> Topology.ZONE.domainsOf(cluster);
      case "region" -> Topology.REGION.domainsOf(cluster);
      case "provider" -> Topology.PROVIDER.domainsOf(cluster);
      default -> List.of();
    };
  }

  private static boolean fieldHolds(Expression expression, Cluster cluster) {
    List<String> found = field(expression, cluster);
    boolean listed = !Collections.disjoint(found, expression.values());
    // Karmada reads region and provider as a label selector, which is malformed without values.
    boolean wellFormed = expression.key().equals("zone") || !expression.values().isEmpty();
    return switch (expression.operator()) {
      case IN -> listed;
      case NOT_IN -> wellFormed && !listed;
      case EXISTS -> !found.isEmpty();
      case DOES_NOT_EXIST -> found.isEmpty();
      case GT, LT -> false;
    };
  }
}
