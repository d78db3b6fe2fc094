package dev.berth.engine.model;

import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Quantities by resource name, in name order. A resource that is not listed counts as zero. */
public final class Resources {
  public static final String PODS = "pods";
  public static final Resources NONE = new Resources(new TreeMap<>());
  private static final Resources ONE_POD = parse("pods=1");

  private final SortedMap<String, Quantity> quantities;
  private final int hash;
  private @Nullable Resources withPod;

  private Resources(SortedMap<String, Quantity> quantities) {
    this.quantities = Collections.unmodifiableSortedMap(quantities);
    this.hash = quantities.hashCode();
  }

  public static Resources of(Map<String, Quantity> quantities) {
    return quantities.isEmpty() ? NONE : new Resources(new TreeMap<>(quantities));
  }

  /**
   * Reads a list such as {@code cpu=4, memory=16Gi}.
   *
   * @throws IllegalArgumentException if an entry is not {@code name=quantity}
   */
  public static Resources parse(String list) {
    SortedMap<String, Quantity> quantities = new TreeMap<>();
    for (String entry : list.split(",", -1)) {
      if (entry.isBlank()) {
        continue;
      }
      int equals = entry.indexOf('=');
      String name = equals < 0 ? "" : entry.substring(0, equals).strip();
      if (name.isEmpty()) {
        throw new IllegalArgumentException(
            "\"" + entry.strip() + "\" is not name=quantity, such as cpu=4");
      }
      Quantity quantity = Quantity.parse(entry.substring(equals + 1));
      if (quantity.value().signum() < 0 || quantities.put(name, quantity) != null) {
        throw new IllegalArgumentException(name + " must be listed once, and not be negative");
      }
    }
    return new Resources(quantities);
  }

  public SortedMap<String, Quantity> asMap() {
    return quantities;
  }

  public Set<String> names() {
    return quantities.keySet();
  }

  public boolean isEmpty() {
    return quantities.isEmpty();
  }

  /** Whether there is more than zero of the resource. */
  public boolean has(String resource) {
    return quantity(resource).value().signum() > 0;
  }

  public Quantity quantity(String resource) {
    return quantities.getOrDefault(resource, Quantity.ZERO);
  }

  /** The amount as a plain number, for comparing in a rule: cores, bytes or devices. */
  public double amount(String resource) {
    return quantity(resource).value().doubleValue();
  }

  public Resources plus(Resources other) {
    if (isEmpty() || other.isEmpty()) {
      return other.isEmpty() ? this : other;
    }
    SortedMap<String, Quantity> sum = new TreeMap<>(quantities);
    other.quantities.forEach((name, quantity) -> sum.merge(name, quantity, Quantity::plus));
    return new Resources(sum);
  }

  /** These requests and a pod's slot. It is asked for often. Threads may each work it out once. */
  Resources withPod() {
    Resources known = withPod;
    if (known == null) {
      known = plus(ONE_POD);
      withPod = known;
    }
    return known;
  }

  /** The larger amount of each resource. */
  public Resources max(Resources other) {
    SortedMap<String, Quantity> most = new TreeMap<>(quantities);
    other.quantities.forEach(
        (name, quantity) ->
            most.merge(name, quantity, (one, two) -> one.compareTo(two) >= 0 ? one : two));
    return new Resources(most);
  }

  /** By how much it exceeds the other, in the resources in which it does. */
  public Resources above(Resources other) {
    SortedMap<String, Quantity> excess = new TreeMap<>(minus(other).quantities);
    excess.values().removeIf(quantity -> quantity.value().signum() <= 0);
    return new Resources(excess);
  }

  /** Each amount {@linkplain Quantity#roundedUp rounded up}. */
  public Resources roundedUp() {
    SortedMap<String, Quantity> rounded = new TreeMap<>(quantities);
    rounded.replaceAll((name, quantity) -> quantity.roundedUp());
    return new Resources(rounded);
  }

  public Resources minus(Resources other) {
    return plus(other.times(-1));
  }

  public Resources times(long factor) {
    if (factor == 1) {
      return this;
    }
    SortedMap<String, Quantity> product = new TreeMap<>(quantities);
    product.replaceAll((name, quantity) -> quantity.times(factor));
    return new Resources(product);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Resources that
        && hash == that.hash
        && quantities.equals(that.quantities);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ");
    quantities.forEach((name, quantity) -> text.add(name + "=" + quantity));
    return text.toString();
  }
}
