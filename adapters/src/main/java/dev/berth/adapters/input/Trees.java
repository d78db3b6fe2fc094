package dev.berth.adapters.input;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.berth.engine.model.Resources;
import dev.berth.engine.needs.Field;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Edits and prints trees of maps and lists. Trees are shared, so an edit makes a copy. */
public final class Trees {
  /** It reads whatever it wrote: sizes are limited where input is first read. */
  static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  // A number that was read may be written with a longer exponent.
                  .maxNumberLength(2 * StreamReadConstraints.DEFAULT_MAX_NUM_LEN)
                  .build())
          .build();

  private static final Comparator<Object> BY_TEXT = Comparator.comparing(Object::toString);

  private Trees() {}

  /** A tree as a field whose faults are dropped. */
  static Field ignoringFaults(@Nullable Object tree) {
    return Field.root(tree, fault -> {});
  }

  /** A copy of a map to edit; an empty one for anything else. */
  public static Map<String, Object> copy(@Nullable Object map) {
    Map<String, Object> copy = new LinkedHashMap<>();
    if (map instanceof Map<?, ?> entries) {
      entries.forEach((key, value) -> set(copy, key.toString(), value));
    }
    return copy;
  }

  /** Replaces the map under a key of an editable map with an editable copy, and returns that. */
  static Map<String, Object> edit(Map<String, Object> parent, String key) {
    Map<String, Object> child = copy(parent.get(key));
    parent.put(key, child);
    return child;
  }

  static void set(Map<String, Object> map, String key, @Nullable Object value) {
    if (value == null) {
      map.remove(key);
    } else {
      map.put(key, value);
    }
  }

  /** Sets a key, or removes it for an empty or zero value, as Kubernetes writes objects. */
  public static void setUnlessEmpty(Map<String, Object> map, String key, @Nullable Object value) {
    boolean empty =
        zero(value)
            || (value instanceof Map<?, ?> entries && entries.isEmpty())
            || (value instanceof List<?> items && items.isEmpty());
    set(map, key, empty ? null : value);
  }

  /** A copy to edit, without the empty and zero values. */
  public static Map<String, Object> nonEmpty(Map<String, ?> fields) {
    Map<String, Object> kept = new TreeMap<>();
    fields.forEach((key, value) -> setUnlessEmpty(kept, key, value));
    return kept;
  }

  /** A copy with the value under the keys. Null removes it, and the maps that are then empty. */
  static Map<String, Object> with(
      @Nullable Object tree, List<String> keys, @Nullable Object value) {
    Map<String, Object> copy = copy(tree);
    String key = keys.get(0);
    if (keys.size() == 1) {
      set(copy, key, value);
    } else {
      setUnlessEmpty(copy, key, with(copy.get(key), keys.subList(1, keys.size()), value));
    }
    return copy;
  }

  /** A copy as a JSON merge patch (RFC 7386) leaves it. */
  static Map<String, Object> patched(@Nullable Object tree, Map<?, ?> patch) {
    Map<String, Object> copy = copy(tree);
    patch.forEach(
        (key, value) -> {
          String name = key.toString();
          set(
              copy,
              name,
              value instanceof Map<?, ?> below ? patched(copy.get(name), below) : value);
        });
    return copy;
  }

  static Map<String, String> of(Resources resources) {
    Map<String, String> tree = new TreeMap<>();
    resources.asMap().forEach((name, amount) -> tree.put(name, amount.canonical()));
    return tree;
  }

  static boolean zero(@Nullable Object value) {
    return "".equals(value)
        || (value instanceof Boolean flag && !flag)
        || (value instanceof Number number && number.doubleValue() == 0);
  }

  /** Writes maps in key order. */
  static void write(@Nullable Object tree, JsonGenerator out) throws IOException {
    if (tree instanceof Map<?, ?> map) {
      out.writeStartObject();
      Object[] keys = map.keySet().toArray();
      Arrays.sort(keys, BY_TEXT);
      for (Object key : keys) {
        Object value = map.get(key);
        if (value != null) {
          out.writeFieldName(key.toString());
          write(value, out);
        }
      }
      out.writeEndObject();
    } else if (tree instanceof List<?> list) {
      out.writeStartArray();
      for (Object item : list) {
        write(item, out);
      }
      out.writeEndArray();
    } else {
      out.writeObject(tree);
    }
  }

  public static String toJson(@Nullable Object tree) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(text)) {
      write(tree, out);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return text.toString();
  }

  /** The JSON in an annotation; empty if it is malformed. JSON's null gives an empty map. */
  public static Optional<Object> fromJson(String text) {
    try (JsonParser in = JSON.createParser(text)) {
      if (in.nextToken() == null) {
        return Optional.empty();
      }
      Object tree = read(in);
      return in.nextToken() == null
          ? Optional.of(tree == null ? Map.of() : tree)
          : Optional.empty();
    } catch (IOException | NumberFormatException malformed) {
      return Optional.empty();
    }
  }

  private static @Nullable Object read(JsonParser in) throws IOException {
    if (in.isExpectedStartObjectToken()) {
      Map<String, Object> map = new TreeMap<>();
      for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
        in.nextToken();
        set(map, key, read(in));
      }
      return map;
    }
    if (in.isExpectedStartArrayToken()) {
      List<@Nullable Object> list = new ArrayList<>();
      while (!in.nextToken().isStructEnd()) {
        list.add(read(in));
      }
      return list;
    }
    return switch (in.currentToken()) {
      case VALUE_NULL -> null;
      case VALUE_TRUE, VALUE_FALSE -> in.getBooleanValue();
      case VALUE_NUMBER_INT -> in.getNumberValue();
      // As a double, the label 1.10 would come back as 1.1.
      case VALUE_NUMBER_FLOAT -> in.getDecimalValue();
      default -> in.getText();
    };
  }

  static JsonNode toNode(Map<String, ?> tree) {
    try {
      return Mapper.INSTANCE.readTree(toJson(tree));
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  /** Loaded only when needed: a plan from the command line never is. */
  private static final class Mapper {
    static final ObjectMapper INSTANCE = new ObjectMapper(JSON.copy());
  }
}
