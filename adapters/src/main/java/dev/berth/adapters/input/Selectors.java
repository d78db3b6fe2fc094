package dev.berth.adapters.input;

import dev.berth.engine.model.Expression;
import dev.berth.engine.model.Expression.Operator;
import dev.berth.engine.model.LabelSelector;
import dev.berth.engine.needs.Field;
import dev.berth.engine.needs.Scheduling;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads label and field selectors. A malformed one matches nothing, as in Karmada, and warns. */
final class Selectors {
  private static final Pattern NAME =
      Pattern.compile("[A-Za-z0-9](?:[A-Za-z0-9._-]{0,61}[A-Za-z0-9])?");
  private static final Pattern DNS_LABEL = Pattern.compile("[a-z0-9](?:[a-z0-9-]*[a-z0-9])?");
  private static final int MAX_PREFIX = 253;
  static final List<String> FIELDS = List.of("provider", "region", "zone");

  private Selectors() {}

  static LabelSelector labels(Field selector) {
    List<Expression> expressions = new ArrayList<>();
    for (Field entry : selector.key("matchLabels").entries()) {
      String whyInvalid = whyInvalid(entry.name(), List.of(entry.text()));
      if (!whyInvalid.isEmpty()) {
        expressions.add(never(entry, entry.name(), whyInvalid));
      }
    }
    for (Field each : selector.key("matchExpressions").items()) {
      Expression expression = expression(each);
      String whyInvalid = whyInvalid(expression.key(), expression.values());
      boolean listing =
          expression.operator() == Operator.IN || expression.operator() == Operator.NOT_IN;
      if (known(each).isPresent() && listing == expression.values().isEmpty()) {
        whyInvalid = expression.operator() + (listing ? " needs values" : " takes no values");
      }
      expressions.add(
          whyInvalid.isEmpty() ? expression : never(each, expression.key(), whyInvalid));
    }
    return new LabelSelector(selector.key("matchLabels").textMap(), expressions);
  }

  static List<Expression> fields(Field selector) {
    List<Expression> expressions = new ArrayList<>();
    for (Field each : selector.key("matchExpressions").items()) {
      Expression expression = expression(each);
      if (!FIELDS.contains(expression.key())) {
        each.key("key").doubt("is not provider, region or zone, so no cluster has it");
      }
      expressions.add(expression);
    }
    return expressions;
  }

  /** Expressions as Kubernetes writes them. */
  static List<Map<String, Object>> trees(List<Expression> expressions) {
    List<Map<String, Object>> trees = new ArrayList<>();
    for (Expression each : expressions) {
      Map<String, Object> tree = Trees.nonEmpty(Map.of("values", each.values()));
      tree.putAll(Map.of("key", each.key(), "operator", each.operator().toString()));
      trees.add(tree);
    }
    return trees;
  }

  static boolean isLabelKey(String key) {
    int slash = key.indexOf('/');
    return slash <= MAX_PREFIX
        && NAME.matcher(key.substring(slash + 1)).matches()
        && (slash < 0
            || Arrays.stream(key.substring(0, slash).split("\\.", -1))
                .allMatch(DNS_LABEL.asMatchPredicate()));
  }

  private static Expression expression(Field each) {
    String key = each.key("key").text();
    return known(each)
        .map(operator -> new Expression(key, operator, each.key("values").texts()))
        .orElseGet(
            () -> never(each, key, "the operator must be In, NotIn, Exists or DoesNotExist"));
  }

  private static Optional<Operator> known(Field each) {
    return Scheduling.operator(each.key("operator").text())
        .filter(operator -> operator != Operator.GT && operator != Operator.LT);
  }

  private static String whyInvalid(String key, List<String> values) {
    if (!isLabelKey(key)) {
      return "its key is not a label key";
    }
    return values.stream().allMatch(value -> value.isEmpty() || NAME.matcher(value).matches())
        ? ""
        : "it has a value that no label can have";
  }

  private static Expression never(Field field, String key, String whyInvalid) {
    field.doubt("is malformed, so the selector matches nothing: " + whyInvalid);
    return new Expression(key, Operator.IN, List.of());
  }
}
