package dev.berth.engine.model;

import java.util.List;
import java.util.Map;

/** A Kubernetes label selector. An empty one accepts everything. */
public record LabelSelector(Map<String, String> matchLabels, List<Expression> matchExpressions) {
  public static final LabelSelector ANY = new LabelSelector(Map.of(), List.of());

  public LabelSelector {
    matchLabels = Sorted.copyOf(matchLabels);
    matchExpressions = List.copyOf(matchExpressions);
  }

  public boolean matches(Map<String, String> labels) {
    for (Map.Entry<String, String> wanted : matchLabels.entrySet()) {
      if (!wanted.getValue().equals(labels.get(wanted.getKey()))) {
        return false;
      }
    }
    for (Expression expression : matchExpressions) {
      if (!expression.holdsFor(labels.get(expression.key()))) {
        return false;
      }
    }
    return true;
  }
}
