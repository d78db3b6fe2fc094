package dev.berth.adapters.input.document;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A small, immutable map in two arrays, which remembers its hash. */
final class Mapping extends AbstractMap<String, @Nullable Object> {

  private final String[] keys;
  private final @Nullable Object[] values;
  private final @Nullable Map<String, Integer> positions;
  private final int hash;

  /** A map with too many keys to scan has their {@code positions}. */
  Mapping(
      String[] keys,
      @Nullable Object[] values,
      @Nullable Map<String, Integer> positions,
      int hash) {
    this.keys = keys;
    this.values = values;
    this.hash = hash;
    this.positions = positions;
  }

  /** Whether it has these very keys and values. Children are shared first, so identity will do. */
  boolean holds(String[] otherKeys, @Nullable Object[] otherValues, int size) {
    if (keys.length != size) {
      return false;
    }
    for (int i = 0; i < values.length; i++) {
      if (!TreeInterner.same(values[i], otherValues[i]) || !keys[i].equals(otherKeys[i])) {
        return false;
      }
    }
    return true;
  }

  @Override
  public @Nullable Object get(@Nullable Object key) {
    if (positions != null) {
      Integer position = positions.get(key);
      return position == null ? null : values[position];
    }
    int wanted = Objects.hashCode(key);
    for (int i = 0; i < keys.length; i++) {
      if (keys[i].hashCode() == wanted && keys[i].equals(key)) {
        return values[i];
      }
    }
    return null;
  }

  @Override
  public int size() {
    return keys.length;
  }

  @Override
  public void forEach(BiConsumer<? super String, ? super @Nullable Object> action) {
    for (int i = 0; i < keys.length; i++) {
      action.accept(keys[i], values[i]);
    }
  }

  @Override
  public Set<Map.Entry<String, @Nullable Object>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public int size() {
        return keys.length;
      }

      @Override
      public Iterator<Map.Entry<String, @Nullable Object>> iterator() {
        List<Map.Entry<String, @Nullable Object>> entries = new ArrayList<>(keys.length);
        Mapping.this.forEach(
            (key, value) ->
                entries.add(new SimpleImmutableEntry<String, @Nullable Object>(key, value)));
        return Collections.unmodifiableList(entries).iterator();
      }
    };
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (other instanceof Mapping that && (hash != that.hash || keys == that.keys)) {
      return hash == that.hash && Arrays.equals(values, that.values);
    }
    return super.equals(other);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
