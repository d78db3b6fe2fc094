package dev.berth.engine.plan;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;

/**
 * What the rules put a cost on, in their own unit. Lines that cost nothing are left out.
 *
 * @param before of what runs now, in which pending work costs nothing
 * @param after with the plan's moves included
 * @param bound no valid plan that places as many, within the same budget, costs less
 * @param byNamespace without what is charged on a cluster's use as a whole
 * @param curve for a rebalance that lowers the cost: the cheapest plans that it met, by their moves
 */
public record Cost(
    double before,
    double after,
    double bound,
    List<Line> byRule,
    List<Line> byCluster,
    List<Line> byNamespace,
    List<Point> curve) {
  /** One part of the bill. */
  public record Line(String name, double before, double after) {}

  /** A valid plan with that many moves costs that much. */
  public record Point(int moves, double cost) {}

  /** By at most which share of its cost the plan is dearer than the cheapest possible. */
  public double gap() {
    return after == bound ? 0 : (after - bound) / Math.max(Math.abs(after), Math.abs(bound));
  }

  /** An amount for a person to read: to a hundredth, or to three digits if it is below 1. */
  public static String text(double amount) {
    BigDecimal exact = BigDecimal.valueOf(amount);
    return Math.abs(amount) < 1
        ? exact
            .setScale(6, RoundingMode.HALF_UP)
            .round(new MathContext(3))
            .stripTrailingZeros()
            .toPlainString()
        : String.format(Locale.ROOT, "%,.2f", amount).replaceFirst("\\.00$", "");
  }
}
