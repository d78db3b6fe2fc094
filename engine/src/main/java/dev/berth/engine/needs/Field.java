package dev.berth.engine.needs;

import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Resources;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A place in a manifest, which may be empty. Reading a value of the wrong type never throws: it
 * reports a {@link Fault} and gives the default, so that one pass finds every problem.
 */
public final class Field {
  private static final int MAX_QUOTED = 60;
  private static final Set<String> TRUE_WORDS = Set.of("true", "yes", "on", "y");
  private static final Set<String> FALSE_WORDS = Set.of("false", "no", "off", "n");
  private static final Set<String> IN_BYTES = Set.of("memory", "ephemeral-storage");
  private static final BigDecimal FEW_BYTES = BigDecimal.valueOf(1000);

  private final @Nullable Object value;
  private final @Nullable Field parent;
  private final String name;
  private final int index;
  private final Consumer<Fault> faults;

  private Field(
      @Nullable Object value,
      @Nullable Field parent,
      String name,
      int index,
      Consumer<Fault> faults) {
    this.value = value;
    this.parent = parent;
    this.name = name;
    this.index = index;
    this.faults = faults;
  }

  /** The top of a tree of maps, lists, strings, numbers and booleans. */
  public static Field root(@Nullable Object tree, Consumer<Fault> faults) {
    return new Field(tree, null, "", -1, faults);
  }

  /** The field at a dotted path below this one. */
  public Field at(String path) {
    Field field = this;
    int from = 0;
    for (int dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', from)) {
      field = field.key(path.substring(from, dot));
      from = dot + 1;
    }
    return field.key(path.substring(from));
  }

  /** The field under one key, which may contain dots. */
  public Field key(String key) {
    return new Field(value == null ? null : map().get(key), this, key, -1, faults);
  }

  /** A setting that may be written as one key with dots, or as nested maps. */
  public Field setting(String key) {
    Field flat = key(key);
    return flat.present() ? flat : flat.holding(quietly().at(key).value);
  }

  /** The same field, whose faults go unreported. */
  Field quietly() {
    return new Field(value, parent, name, index, ignored -> {});
  }

  /** The same place with another value, such as this one with its defaults filled in. */
  public Field holding(@Nullable Object other) {
    return new Field(other, parent, name, index, faults);
  }

  /** This field if it is present, else the other. */
  public Field or(Field other) {
    return present() ? this : other;
  }

  /** False where the field is missing or null. */
  public boolean present() {
    return value != null;
  }

  /** This field, which is a fault if it is missing or empty. */
  public Field required() {
    if (value == null || "".equals(value)) {
      reject("is required");
    }
    return this;
  }

  /** The value as it was written; null if there is none. */
  public @Nullable Object value() {
    return value;
  }

  /** Its key in the map above it; empty for a list's item. */
  public String name() {
    return name;
  }

  /** Its position, from 0, in the list above it; -1 for a map's entry. */
  public int index() {
    return index;
  }

  public String path() {
    if (parent == null) {
      return "";
    }
    String above = parent.path();
    if (index >= 0) {
      return above + "[" + index + "]";
    }
    return above.isEmpty() ? name : above + "." + name;
  }

  /** The items of a list; none if it is missing. */
  public List<Field> items() {
    if (!(value instanceof List<?> list)) {
      expect("a list");
      return List.of();
    }
    List<Field> items = new ArrayList<>(list.size());
    for (Object item : list) {
      items.add(new Field(item, this, "", items.size(), faults));
    }
    return items;
  }

  /** What the reader makes of each item of a list. */
  public <T> List<T> items(Function<Field, T> reader) {
    return value == null ? List.of() : items().stream().map(reader).toList();
  }

  /** The entries of a map, each with its {@link #name}; none if it is missing. */
  public List<Field> entries() {
    List<Field> entries = new ArrayList<>();
    map().forEach((key, entry) -> entries.add(new Field(entry, this, key.toString(), -1, faults)));
    return entries;
  }

  /** The text; empty if it is missing. A number counts as it was written. */
  public String text() {
    return text("");
  }

  /** The text, or the default if it is missing or empty. */
  public String text(String otherwise) {
    if (value instanceof String text) {
      return text.isEmpty() ? otherwise : text;
    }
    if (value instanceof Number || value instanceof Boolean) {
      return value.toString();
    }
    expect("text");
    return otherwise;
  }

  public List<String> texts() {
    return items(Field::text);
  }

  /** A map of text, such as labels, in key order. */
  public Map<String, String> textMap() {
    if (map().isEmpty()) {
      return Collections.emptyMap();
    }
    Map<String, String> texts = new TreeMap<>();
    entries().forEach(entry -> texts.put(entry.name, entry.text()));
    return Collections.unmodifiableMap(texts);
  }

  /** True or false, in any of the spellings that kubectl takes; false if it is missing. */
  public boolean flag() {
    if (value instanceof Boolean flag) {
      return flag;
    }
    String word = value instanceof String text ? text.toLowerCase(Locale.ROOT) : "";
    if (!TRUE_WORDS.contains(word) && !FALSE_WORDS.contains(word)) {
      expect("true or false");
    }
    return TRUE_WORDS.contains(word);
  }

  /** A number of replicas or the like, from 0, or the default if it is missing or empty. */
  public int count(int otherwise) {
    return (int) spellChecked().whole(0, Integer.MAX_VALUE, otherwise);
  }

  /** A whole number within bounds, quoted or not, or the default if it is missing or empty. */
  public long whole(long least, long most, long otherwise) {
    if (value == null || "".equals(value)) {
      return otherwise;
    }
    if (value instanceof String text && text.length() > 1 && text.charAt(0) == '0') {
      expect("a whole number with no leading zero, which YAML may read as octal");
      return otherwise;
    }
    try {
      long whole = value instanceof Integer small ? small : decimal().longValueExact();
      if (whole >= least && whole <= most) {
        return whole;
      }
    } catch (ArithmeticException | NumberFormatException notWhole) {
      // Reported below, like a number out of bounds.
    }
    expect("a whole number from " + least + " to " + most);
    return otherwise;
  }

  /** A number, quoted or not, or the default if it is missing or empty. */
  public double number(double otherwise) {
    if (value == null || "".equals(value)) {
      return otherwise;
    }
    try {
      return decimal().doubleValue();
    } catch (NumberFormatException notANumber) {
      expect("a number");
      return otherwise;
    }
  }

  /** A Kubernetes quantity that is not negative; zero if it is missing. */
  public Quantity quantity() {
    return parsed(Quantity::parse, Quantity.ZERO);
  }

  /** A map of quantities, such as a container's requests. */
  public Resources resources() {
    Map<String, Quantity> quantities = new TreeMap<>();
    for (Field entry : entries()) {
      Quantity quantity = entry.quantity();
      quantities.put(entry.name, quantity);
      // The API server itself writes 1.2Gi as 1288490188800m, so only a few bytes are doubtful.
      if (IN_BYTES.contains(entry.name)
          && entry.value instanceof String text
          && text.endsWith("m")
          && quantity.value().signum() > 0
          && quantity.value().compareTo(FEW_BYTES) < 0) {
        String meant = text.replace("m", "Mi");
        entry.doubt("is " + text + ", in thousandths of a byte; did you mean " + meant + "?");
      }
    }
    return Resources.of(quantities);
  }

  /** Reports that this field is wrong. The input is then refused. */
  public void reject(String message) {
    faults.accept(new Fault(path(), message, true));
  }

  /** Warns that this field may not mean what its author thinks. The input is still planned. */
  public void doubt(String message) {
    faults.accept(new Fault(path(), message, false));
  }

  /** Warns of a sibling that is one slip away from this missing field, and returns this field. */
  public Field spellChecked() {
    if (value == null && parent != null && parent.value instanceof Map<?, ?> siblings) {
      for (Object sibling : siblings.keySet()) {
        String written = sibling.toString();
        if (!written.equals(name) && NearMiss.slips(written, name, 1) <= 1) {
          parent.key(written).doubt("is ignored; did you mean " + name + "?");
        }
      }
    }
    return this;
  }

  Quantity parsed(Function<String, Quantity> parser, Quantity otherwise) {
    if (value == null || value instanceof Map || value instanceof List) {
      expect("a quantity");
      return otherwise;
    }
    try {
      Quantity quantity = parser.apply(value.toString());
      if (quantity.value().signum() >= 0) {
        return quantity;
      }
      expect("zero or more");
    } catch (IllegalArgumentException malformed) {
      reject(String.valueOf(malformed.getMessage()));
    }
    return otherwise;
  }

  private BigDecimal decimal() {
    String text =
        value instanceof Number || value instanceof String ? value.toString().strip() : "";
    // A long mantissa or exponent would cost time out of all proportion.
    BigDecimal number = new BigDecimal(text.length() > MAX_QUOTED ? "" : text);
    if (Math.abs((long) number.scale()) > MAX_QUOTED) {
      throw new NumberFormatException();
    }
    return number;
  }

  private Map<?, ?> map() {
    if (value instanceof Map<?, ?> map) {
      return map;
    }
    expect("a map");
    return Map.of();
  }

  private void expect(String wanted) {
    if (value != null) {
      reject("must be " + wanted + ", found " + found(value));
    }
  }

  private static String found(Object value) {
    if (value instanceof Map || value instanceof List) {
      return value instanceof Map ? "a map" : "a list";
    }
    String text = value.toString();
    String brief = text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text;
    return value instanceof String ? '"' + brief + '"' : brief;
  }

  @Override
  public String toString() {
    return path();
  }
}
