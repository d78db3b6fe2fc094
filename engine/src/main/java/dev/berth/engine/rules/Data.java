package dev.berth.engine.rules;

import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Version;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a data file, as a fact. The file {@code prices.data.yaml} is the table {@code
 * prices}. A value is text, a list of values, or a map of values by field name.
 */
public final class Data {
  private final String table;
  private final String key;
  private final Object value;

  /** Takes the value as it is: do not change it afterwards. */
  public Data(String table, String key, Object value) {
    this.table = table;
    this.key = key;
    this.value = value;
  }

  public String table() {
    return table;
  }

  public String key() {
    return key;
  }

  public String text() {
    return asText(value, "");
  }

  /** The value as a number. It may have a Kubernetes suffix, such as {@code 500m}. */
  public double number() {
    return asNumber(value, "");
  }

  public Version version() {
    return asVersion(value, "");
  }

  /** The value as a list. A single text is a list of one. */
  public List<String> list() {
    return asList(value, "");
  }

  /** The keys of a value that is a map, even those with nothing after the colon. */
  public List<String> fields() {
    return value instanceof Map<?, ?> fields
        ? fields.keySet().stream().map(String::valueOf).toList()
        : List.of();
  }

  public boolean has(String field) {
    return value instanceof Map<?, ?> fields && fields.get(field) != null;
  }

  public String text(String field) {
    return asText(field(field), field);
  }

  public double number(String field) {
    return asNumber(field(field), field);
  }

  public Version version(String field) {
    return asVersion(field(field), field);
  }

  public List<String> list(String field) {
    return asList(field(field), field);
  }

  /** A field that maps resource names to quantities, such as {@code {cpu: 20, memory: 64Gi}}. */
  public Resources resources(String field) {
    if (!(field(field) instanceof Map<?, ?> amounts)) {
      throw wrong(field, "must map resources to quantities, such as {cpu: 20}");
    }
    Map<String, Quantity> quantities = new TreeMap<>();
    amounts.forEach(
        (name, amount) -> {
          String path = field + "." + name;
          Quantity quantity = asQuantity(amount, path);
          if (quantity.value().signum() < 0) {
            throw wrong(path, "must not be negative");
          }
          quantities.put(name.toString(), quantity);
        });
    return Resources.of(quantities);
  }

  private Object field(String field) {
    Object found = value instanceof Map<?, ?> fields ? fields.get(field) : null;
    if (found == null) {
      throw wrong(field, "is missing");
    }
    return found;
  }

  private String asText(@Nullable Object found, String field) {
    if (found == null) {
      throw wrong(field, "has no value");
    }
    if (found instanceof String text) {
      return text;
    }
    throw wrong(field, "must be a single value, not a " + (found instanceof List ? "list" : "map"));
  }

  private double asNumber(Object found, String field) {
    return asQuantity(found, field).value().doubleValue();
  }

  private Quantity asQuantity(@Nullable Object found, String field) {
    String text = asText(found, field);
    try {
      return Quantity.parse(text);
    } catch (IllegalArgumentException notANumber) {
      throw wrong(field, "must be a number such as 2.5 or 64Gi, not \"" + text + "\"");
    }
  }

  private Version asVersion(Object found, String field) {
    String text = asText(found, field);
    try {
      return Version.of(text);
    } catch (IllegalArgumentException notAVersion) {
      throw wrong(field, "must be a version, not \"" + text + "\"");
    }
  }

  private List<String> asList(Object found, String field) {
    return found instanceof List<?> items
        ? items.stream().map(item -> asText(item, field)).toList()
        : List.of(asText(found, field));
  }

  IllegalArgumentException wrong(String field, String complaint) {
    return new IllegalArgumentException(
        table + ".data.yaml, " + key + (field.isEmpty() ? "" : "." + field) + ": " + complaint);
  }

  @Override
  public String toString() {
    return table + "[" + key + "]=" + value;
  }
}
