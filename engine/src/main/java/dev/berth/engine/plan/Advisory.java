package dev.berth.engine.plan;

import dev.berth.engine.verdict.Enforcement;
import java.math.BigDecimal;
import java.util.List;

/**
 * A binding's breach of a rule that is soft or only warns.
 *
 * @param clusters those that it is about; empty if it is about none in particular
 * @param size in the {@code unit}. Of a breach that bindings share, this one's part
 * @param unit such as {@code replica} or {@code cpu}
 */
public record Advisory(
    String rule,
    Enforcement enforcement,
    String reason,
    List<String> clusters,
    double size,
    String unit) {
  public String sizeText() {
    return BigDecimal.valueOf(size).stripTrailingZeros().toPlainString();
  }

  /** The size in words, such as "2 replicas" or "1.5 cpu". */
  public String amount() {
    boolean counted = List.of("replica", "cluster", "domain", "pair", "change").contains(unit);
    return sizeText() + " " + unit + (counted && size != 1 ? "s" : "");
  }

  /** The rule with its mode, such as "region-40 (soft)". */
  public String source() {
    return rule + " (" + enforcement.word() + ")";
  }

  /** All of it but the rule, in a line. */
  public String text() {
    String where = clusters.isEmpty() ? "" : String.join(", ", clusters) + ": ";
    return where + reason + " (broken by " + amount() + ")";
  }
}
