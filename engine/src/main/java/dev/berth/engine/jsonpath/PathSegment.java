package dev.berth.engine.jsonpath;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One step of a path, from the values found so far to the next ones. */
interface PathSegment {
  List<Object> from(List<Object> values, EvaluationBudget effort) throws JsonPathException;

  static List<Object> follow(List<PathSegment> path, Object start, EvaluationBudget effort)
      throws JsonPathException {
    return followAll(path, List.of(start), effort);
  }

  private static List<Object> followAll(
      List<PathSegment> path, List<Object> start, EvaluationBudget effort)
      throws JsonPathException {
    List<Object> values = start;
    effort.spend(1);
    for (PathSegment step : path) {
      values = step.from(values, effort);
      effort.spend(1L + values.size());
    }
    return values;
  }

  /** {@code .name}, which at least one of the values must have. */
  record Key(String name) implements PathSegment {
    @Override
    public List<Object> from(List<Object> values, EvaluationBudget effort)
        throws JsonPathException {
      List<Object> found = new ArrayList<>();
      for (Object value : values) {
        if (value instanceof Map<?, ?> map && map.containsKey(name)) {
          found.add(Values.of(map.get(name)));
        }
      }
      if (found.isEmpty() && !values.isEmpty()) {
        throw new JsonPathException("\"" + name + "\" is not found");
      }
      return found;
    }
  }

  /** {@code .*}. */
  record Children() implements PathSegment {
    @Override
    public List<Object> from(List<Object> values, EvaluationBudget effort)
        throws JsonPathException {
      List<Object> found = new ArrayList<>();
      for (Object value : values) {
        List<Object> children = Values.children(value);
        effort.spend(children.size());
        found.addAll(children);
      }
      return found;
    }
  }

  /** {@code ..}: every value at or below these that has something in it, parents first. */
  record Descent() implements PathSegment {
    @Override
    public List<Object> from(List<Object> values, EvaluationBudget effort)
        throws JsonPathException {
      List<Object> found = new ArrayList<>();
      Deque<Object> waiting = new ArrayDeque<>(values);
      while (!waiting.isEmpty()) {
        Object value = waiting.pop();
        List<Object> children = Values.children(value);
        effort.spend(children.size());
        if (!children.isEmpty()) {
          found.add(value);
        }
        for (int i = children.size() - 1; i >= 0; i--) {
          waiting.push(children.get(i));
        }
      }
      return found;
    }
  }

  /** A quoted text, which stands alone, or a number or truth value, once for each value. */
  record Literal(Object value) implements PathSegment {
    @Override
    public List<Object> from(List<Object> values, EvaluationBudget effort) {
      return Collections.nCopies(value instanceof String ? 1 : values.size(), value);
    }
  }

  /** {@code [a,b]}. */
  record Union(List<List<PathSegment>> choices) implements PathSegment {
    @Override
    public List<Object> from(List<Object> values, EvaluationBudget effort)
        throws JsonPathException {
      List<Object> found = new ArrayList<>();
      for (List<PathSegment> choice : choices) {
        found.addAll(PathSegment.followAll(choice, values, effort));
      }
      return found;
    }
  }

  /**
   * {@code [start:end:stride]}, or with {@code single} just {@code [start]}.
   *
   * @param end null for the end of the list
   */
  record Slice(long start, @Nullable Long end, long stride, boolean single) implements PathSegment {
    @Override
    public List<Object> from(List<Object> values, EvaluationBudget effort)
        throws JsonPathException {
      List<Object> found = new ArrayList<>();
      for (Object value : values) {
        if (value == Values.Null.NULL) {
          continue;
        }
        List<?> list = Values.list(value);
        long first = start < 0 ? start + list.size() : start;
        long last =
            single ? first + 1 : end == null ? list.size() : end < 0 ? end + list.size() : end;
        if (first == last) {
          // Kubernetes gives up on the remaining lists too.
          break;
        }
        if (first < 0 || first > last || last > list.size()) {
          throw new JsonPathException("an index is out of range for a list of " + list.size());
        }
        if (stride <= 0) {
          throw new JsonPathException("a slice's step must be above 0");
        }
        effort.spend(last - first);
        for (long at = first; at < last; at += Math.min(stride, list.size())) {
          found.add(Values.of(list.get((int) at)));
        }
      }
      return found;
    }
  }

  /** {@code [?(left operator right)]}. With no operator, it asks whether {@code left} exists. */
  record Filter(List<PathSegment> left, String operator, List<PathSegment> right)
      implements PathSegment {
    @Override
    public List<Object> from(List<Object> values, EvaluationBudget effort)
        throws JsonPathException {
      List<Object> found = new ArrayList<>();
      for (Object value : values) {
        for (Object item : Values.children(Values.list(value))) {
          if (operator.isEmpty() ? exists(item, effort) : holds(item, effort)) {
            found.add(item);
          }
        }
      }
      return found;
    }

    private boolean exists(Object item, EvaluationBudget effort) throws JsonPathException {
      List<Object> values = List.of(item);
      for (PathSegment step : left) {
        effort.spend(1L + values.size());
        try {
          values = step.from(values, effort);
        } catch (JsonPathException absent) {
          effort.spend(0);
          // In Kubernetes only a missing key counts as absent: a failed index passes.
          return !(step instanceof Key);
        }
      }
      return !values.isEmpty();
    }

    private boolean holds(Object item, EvaluationBudget effort) throws JsonPathException {
      Object one = operand(left, item, effort);
      Object other = one == null ? null : operand(right, item, effort);
      return one != null && other != null && Values.compare(one, operator, other);
    }

    private static @Nullable Object operand(
        List<PathSegment> path, Object item, EvaluationBudget effort) throws JsonPathException {
      List<Object> values = PathSegment.follow(path, item, effort);
      if (values.size() > 1) {
        throw new JsonPathException("a filter compares one value at a time");
      }
      return values.isEmpty() ? null : values.get(0);
    }
  }
}
