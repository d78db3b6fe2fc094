package dev.berth.engine.bound;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** Minimises a smooth convex function over non-negative variables, by projected L-BFGS. */
public final class ProjectedLbfgs {
  /** Gives the function's value at a point, and fills in its gradient. */
  public interface Smooth {
    double evaluate(double[] point, double[] gradient);
  }

  private static final int MEMORY = 12;
  private static final int MOST_HALVINGS = 25;

  private record Step(double[] moved, double[] turned) {}

  private ProjectedLbfgs() {}

  /** Moves {@code point} downhill, starting with a step of about {@code firstStep}. */
  public static void minimise(
      Smooth objective, double[] point, double firstStep, int evaluations, BooleanSupplier enough) {
    int size = point.length;
    double[] gradient = new double[size];
    double value = objective.evaluate(point, gradient);
    Deque<Step> history = new ArrayDeque<>();
    for (int used = 1; used < evaluations && !enough.getAsBoolean(); ) {
      double[] direction = direction(point, gradient, history, firstStep);
      double[] next = new double[size];
      double[] nextGradient = new double[size];
      double[] moved = new double[size];
      double nextValue = Double.POSITIVE_INFINITY;
      double length = 1;
      for (int halving = 0;
          halving < MOST_HALVINGS
              && !(nextValue < value + 1e-4 * Math.min(0, dot(gradient, moved)));
          halving++) {
        for (int i = 0; i < size; i++) {
          next[i] = Math.max(0, point[i] + length * direction[i]);
          moved[i] = next[i] - point[i];
        }
        nextValue = objective.evaluate(next, nextGradient);
        length *= 0.35;
        used++;
      }
      if (!(nextValue < value - 1e-7)) {
        if (history.isEmpty()) {
          return;
        }
        history.clear();
        continue;
      }
      double[] turned = new double[size];
      for (int i = 0; i < size; i++) {
        turned[i] = nextGradient[i] - gradient[i];
      }
      if (dot(moved, turned) > 1e-12) {
        history.addFirst(new Step(moved, turned));
      } else {
        // No curvature was met, so the step was too timid.
        firstStep *= 4;
      }
      if (history.size() > MEMORY) {
        history.removeLast();
      }
      System.arraycopy(next, 0, point, 0, size);
      gradient = nextGradient;
      value = nextValue;
    }
  }

  /** The quasi-Newton direction within the variables that are not held at zero. */
  private static double[] direction(
      double[] point, double[] gradient, Deque<Step> history, double firstStep) {
    int[] free =
        IntStream.range(0, point.length).filter(i -> point[i] > 0 || gradient[i] < 0).toArray();
    double[] direction = new double[point.length];
    double steepest = 1e-12;
    for (int i : free) {
      direction[i] = -gradient[i];
      steepest = Math.max(steepest, Math.abs(gradient[i]));
    }
    List<Step> steps =
        history.stream().filter(step -> dot(step.moved, step.turned, free) > 1e-12).toList();
    double[] shares = new double[steps.size()];
    for (int s = 0; s < shares.length; s++) {
      Step step = steps.get(s);
      shares[s] = dot(step.moved, direction, free) / dot(step.moved, step.turned, free);
      add(direction, step.turned, -shares[s], free);
    }
    double scale =
        steps.isEmpty()
            ? firstStep / steepest
            : dot(steps.get(0).moved, steps.get(0).turned, free)
                / dot(steps.get(0).turned, steps.get(0).turned, free);
    add(direction, direction, scale - 1, free);
    for (int s = shares.length - 1; s >= 0; s--) {
      Step step = steps.get(s);
      add(
          direction,
          step.moved,
          shares[s] - dot(step.turned, direction, free) / dot(step.moved, step.turned, free),
          free);
    }
    return direction;
  }

  private static void add(double[] sum, double[] term, double factor, int[] indexes) {
    for (int i : indexes) {
      sum[i] += factor * term[i];
    }
  }

  private static double dot(double[] one, double[] other, int[] indexes) {
    double sum = 0;
    for (int i : indexes) {
      sum += one[i] * other[i];
    }
    return sum;
  }

  private static double dot(double[] one, double[] other) {
    double sum = 0;
    for (int i = 0; i < one.length; i++) {
      sum += one[i] * other[i];
    }
    return sum;
  }
}
