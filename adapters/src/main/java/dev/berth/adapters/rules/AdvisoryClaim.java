package dev.berth.adapters.rules;

import dev.berth.engine.needs.Field;
import dev.berth.engine.plan.Decision;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A case's {@code advisories}: exactly these rules, as a list or as a map to the sizes of breach.
 */
final class AdvisoryClaim {
  /** An empty size stands for any. */
  private final Map<String, String> sizes = new TreeMap<>();

  AdvisoryClaim(Field field) {
    if (field.value() instanceof Map) {
      field.entries().forEach(each -> sizes.put(each.name(), size(each)));
    } else {
      KnownKeys.oneOrMany(field).forEach(each -> sizes.put(each.text(), ""));
    }
  }

  private static String size(Field field) {
    if (field.value() instanceof Number number
        && number.doubleValue() > 0
        && Double.isFinite(number.doubleValue())) {
      return text(new BigDecimal(number.toString()));
    }
    field.reject("must be the size of the breach, a number above 0");
    return "";
  }

  Set<String> rules() {
    return sizes.keySet();
  }

  /** What the decision has instead; empty if the claim holds. */
  Optional<String> breach(Decision decision) {
    Map<String, BigDecimal> sums = new TreeMap<>();
    decision
        .advisories()
        .forEach(each -> sums.merge(each.rule(), BigDecimal.valueOf(each.size()), BigDecimal::add));
    Map<String, String> found = new TreeMap<>();
    sums.forEach((rule, sum) -> found.put(rule, text(sum)));
    Map<String, String> wanted = new TreeMap<>(sizes);
    wanted.replaceAll((rule, size) -> size.isEmpty() ? found.getOrDefault(rule, "") : size);
    return found.equals(wanted) ? Optional.empty() : Optional.of(listed(found));
  }

  private static String text(BigDecimal size) {
    return size.stripTrailingZeros().toPlainString();
  }

  private static String listed(Map<String, String> sizes) {
    return sizes.isEmpty()
        ? "no advisory"
        : sizes.entrySet().stream()
            .map(
                each -> each.getKey() + (each.getValue().isEmpty() ? "" : " by " + each.getValue()))
            .collect(Collectors.joining(", ", "advised that it breaks ", ""));
  }

  @Override
  public String toString() {
    return listed(sizes);
  }
}
