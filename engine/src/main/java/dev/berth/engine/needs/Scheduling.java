package dev.berth.engine.needs;

import dev.berth.engine.model.Expression;
import dev.berth.engine.model.NodeClaim;
import dev.berth.engine.model.Toleration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Reads the parts of a pod spec, a binding or a cluster that say what may run where. */
public final class Scheduling {
  private Scheduling() {}

  /** A node claim from a {@code nodeSelector}, a required node affinity and tolerations. */
  public static NodeClaim nodeClaim(Field nodeSelector, Field nodeAffinity, Field tolerations) {
    List<NodeClaim.Term> terms = new ArrayList<>();
    for (Field term : nodeAffinity.key("nodeSelectorTerms").items()) {
      terms.add(
          new NodeClaim.Term(
              expressions(term.key("matchExpressions")), expressions(term.key("matchFields"))));
    }
    if (terms.isEmpty() && nodeAffinity.present()) {
      // In Kubernetes, a required affinity with no terms matches no node.
      terms.add(new NodeClaim.Term(List.of(), List.of()));
    }
    NodeClaim claim = new NodeClaim(nodeSelector.textMap(), terms, tolerations(tolerations));
    return claim.equals(NodeClaim.NONE) ? NodeClaim.NONE : claim;
  }

  public static List<Toleration> tolerations(Field list) {
    List<Toleration> tolerations = new ArrayList<>();
    for (Field each : list.items()) {
      Field seconds = each.key("tolerationSeconds");
      tolerations.add(
          new Toleration(
              each.key("key").text(),
              each.key("operator").text(),
              each.key("value").text(),
              each.key("effect").text(),
              seconds.present() ? seconds.whole(Long.MIN_VALUE, Long.MAX_VALUE, 0) : null));
    }
    return List.copyOf(tolerations);
  }

  /** The operator that a manifest spells this way, if there is one. */
  public static Optional<Expression.Operator> operator(String spelling) {
    return Arrays.stream(Expression.Operator.values())
        .filter(each -> each.toString().equals(spelling))
        .findFirst();
  }

  private static List<Expression> expressions(Field list) {
    List<Expression> expressions = new ArrayList<>();
    for (Field each : list.items()) {
      String key = each.key("key").required().text();
      Field spelling = each.key("operator");
      Optional<Expression.Operator> operator = operator(spelling.text());
      if (operator.isPresent()) {
        expressions.add(new Expression(key, operator.get(), each.key("values").texts()));
      } else {
        spelling.doubt(
            "is not one of "
                + Arrays.toString(Expression.Operator.values())
                + ", so its term matches no node");
        expressions.add(new Expression(key, Expression.Operator.IN, List.of()));
      }
    }
    return expressions;
  }
}
