package dev.berth.engine.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One entry of {@code matchExpressions}. */
public record Expression(String key, Operator operator, List<String> values) {
  /** Kubernetes' selector operators. Only node selectors have GT and LT. */
  public enum Operator {
    IN("In"),
    NOT_IN("NotIn"),
    EXISTS("Exists"),
    DOES_NOT_EXIST("DoesNotExist"),
    GT("Gt"),
    LT("Lt");

    private final String spelling;

    Operator(String spelling) {
      this.spelling = spelling;
    }

    /** The operator as a manifest spells it. */
    @Override
    public String toString() {
      return spelling;
    }
  }

  public Expression {
    values = List.copyOf(values);
  }

  /** Whether it holds for an object whose value under the key is {@code found}. */
  public boolean holdsFor(@Nullable String found) {
    return switch (operator) {
      case IN -> found != null && values.contains(found);
      case NOT_IN -> found == null || !values.contains(found);
      case EXISTS -> found != null;
      case DOES_NOT_EXIST -> found == null;
      case GT -> compareAsNumber(found) > 0;
      case LT -> compareAsNumber(found) < 0;
    };
  }

  private int compareAsNumber(@Nullable String found) {
    if (found == null || values.size() != 1) {
      return 0;
    }
    try {
      return Long.compare(Long.parseLong(found), Long.parseLong(values.get(0)));
    } catch (NumberFormatException notANumber) {
      return 0;
    }
  }

  @Override
  public String toString() {
    return key + " " + operator + (values.isEmpty() ? "" : " " + values);
  }
}
