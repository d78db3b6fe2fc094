package dev.berth.adapters.report;

import dev.berth.engine.plan.Cost;
import dev.berth.engine.plan.Plan;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A plan's bill for programs to read, in the rules' own unit.
 *
 * @param bound absent for the baseline, and so is {@code gap}
 * @param byRule the parts of {@code after}
 */
public record CostDocument(
    Number before,
    Number after,
    @Nullable Number bound,
    @Nullable Number gap,
    Map<String, Number> byRule,
    Map<String, Number> byCluster,
    Map<String, Number> byNamespace,
    Map<String, Number> beforeByRule,
    Map<String, Number> beforeByCluster,
    Map<String, Number> beforeByNamespace,
    @OmitEmpty List<CurvePoint> curve) {
  /** Enough to tell plans apart, and few enough to hide the noise of a long sum. */
  private static final int DIGITS = 12;

  private static final int DIGITS_OF_GAP = 2;

  record CurvePoint(int moves, Number cost) {}

  /** Null for a plan that has no bill. */
  public static @Nullable CostDocument of(Plan plan) {
    Cost cost = plan.cost();
    return cost == null
        ? null
        : new CostDocument(
            amount(cost.before()),
            amount(cost.after()),
            plan.verified() ? rounded(cost.bound(), DIGITS, RoundingMode.FLOOR) : null,
            plan.verified() ? rounded(cost.gap(), DIGITS_OF_GAP, RoundingMode.CEILING) : null,
            parts(cost.byRule(), Cost.Line::after),
            parts(cost.byCluster(), Cost.Line::after),
            parts(cost.byNamespace(), Cost.Line::after),
            parts(cost.byRule(), Cost.Line::before),
            parts(cost.byCluster(), Cost.Line::before),
            parts(cost.byNamespace(), Cost.Line::before),
            cost.curve().stream()
                .map(each -> new CurvePoint(each.moves(), amount(each.cost())))
                .toList());
  }

  private static Map<String, Number> parts(
      List<Cost.Line> lines, ToDoubleFunction<Cost.Line> side) {
    return lines.stream()
        .filter(line -> side.applyAsDouble(line) != 0)
        .collect(Collectors.toMap(Cost.Line::name, line -> amount(side.applyAsDouble(line))));
  }

  public static Number amount(double value) {
    return rounded(value, DIGITS, RoundingMode.HALF_EVEN);
  }

  private static Number rounded(double value, int digits, RoundingMode mode) {
    return Json.figure(
        BigDecimal.valueOf(value).round(new MathContext(digits, mode)).doubleValue());
  }
}
