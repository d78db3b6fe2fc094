package dev.berth.engine.model;

import java.util.List;
import java.util.Map;

/** Which nodes a replica may run on. With no terms, node affinity accepts every node. */
public record NodeClaim(
    Map<String, String> nodeSelector, List<Term> terms, List<Toleration> tolerations) {
  public static final NodeClaim NONE = new NodeClaim(Map.of(), List.of(), List.of());

  /** One of the {@code nodeSelectorTerms}. As in Kubernetes, an empty term matches no node. */
  public record Term(List<Expression> matchExpressions, List<Expression> matchFields) {
    public Term {
      matchExpressions = List.copyOf(matchExpressions);
      matchFields = List.copyOf(matchFields);
    }

    boolean matches(Node node) {
      return !(matchExpressions.isEmpty() && matchFields.isEmpty())
          && matchExpressions.stream()
              .allMatch(each -> each.holdsFor(node.labels().get(each.key())))
          && matchFields.stream()
              .allMatch(each -> each.key().equals("metadata.name") && each.holdsFor(node.name()));
    }
  }

  public NodeClaim {
    nodeSelector = Sorted.copyOf(nodeSelector);
    terms = List.copyOf(terms);
    tolerations = List.copyOf(tolerations);
  }

  public boolean accepts(Node node) {
    return node.labels().entrySet().containsAll(nodeSelector.entrySet())
        && (terms.isEmpty() || terms.stream().anyMatch(term -> term.matches(node)))
        && node.taints().stream().noneMatch(taint -> taint.bars(tolerations));
  }
}
