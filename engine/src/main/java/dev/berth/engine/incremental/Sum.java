package dev.berth.engine.incremental;

import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Resources;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * A running total of resources. Unlike a quantity it has no cap, so what is added can be taken off.
 */
final class Sum {
  private final Map<String, BigDecimal> totals = new HashMap<>();
  private final Set<String> binary = new HashSet<>();

  void add(Resources amounts, long times) {
    BigDecimal factor = BigDecimal.valueOf(times);
    amounts
        .asMap()
        .forEach(
            (name, amount) -> {
              add(name, amount.value().multiply(factor));
              if (amount.binary()) {
                binary.add(name);
              }
            });
  }

  void add(Sum other) {
    other.totals.forEach(this::add);
  }

  private void add(String name, BigDecimal amount) {
    if (totals.merge(name, amount, BigDecimal::add).signum() == 0) {
      totals.remove(name);
    }
  }

  /** The totals that are above zero. */
  Resources positive() {
    Map<String, Quantity> quantities = new HashMap<>();
    totals.forEach(
        (name, total) -> {
          if (total.signum() > 0) {
            quantities.put(name, Quantity.of(total, binary.contains(name)));
          }
        });
    return Resources.of(quantities);
  }
}
