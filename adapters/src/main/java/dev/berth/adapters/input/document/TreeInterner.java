package dev.berth.adapters.input.document;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Makes equal parts of trees one object, so that 300,000 bindings hold only what sets them apart.
 * Each table keeps the last value for a slot: its size is bounded, and collisions cost no time.
 */
final class TreeInterner {
  private static final int SLOTS = 1 << 13;

  /** A request of one object is read with small tables, which cost far less to allocate. */
  private static final int FIRST_SLOTS = 1 << 7;

  private @Nullable String[] strings = new String[FIRST_SLOTS];
  private String[] @Nullable [] keySets = new String[FIRST_SLOTS][];
  private @Nullable Mapping[] maps = new Mapping[FIRST_SLOTS];
  private @Nullable List<?>[] lists = new List<?>[FIRST_SLOTS];
  private long mapsSeen;

  String text(String text) {
    int slot = slot(text.hashCode(), strings.length);
    String known = strings[slot];
    if (text.equals(known)) {
      return known;
    }
    strings[slot] = text;
    return text;
  }

  /** The map of the arrays' first entries. The arrays are not kept. */
  Mapping map(
      String[] keys,
      @Nullable Object[] values,
      int size,
      @Nullable Map<String, Integer> positions) {
    if (++mapsSeen == FIRST_SLOTS) {
      strings = new String[SLOTS];
      keySets = new String[SLOTS / 8][];
      maps = new Mapping[SLOTS];
      lists = new List<?>[SLOTS / 2];
    }
    int hash = 0;
    for (int i = 0; i < size; i++) {
      hash += keys[i].hashCode() ^ Objects.hashCode(values[i]);
    }
    int slot = slot(hash, maps.length);
    Mapping known = maps[slot];
    if (known == null || known.hashCode() != hash || !known.holds(keys, values, size)) {
      @Nullable Object[] own = new Object[size];
      System.arraycopy(values, 0, own, 0, size);
      known = new Mapping(keySet(keys, size), own, positions, hash);
      maps[slot] = known;
    }
    return known;
  }

  private String[] keySet(String[] keys, int size) {
    int hash = 0;
    for (int i = 0; i < size; i++) {
      hash = 31 * hash + keys[i].hashCode();
    }
    int slot = slot(hash, keySets.length);
    String[] known = keySets[slot];
    if (known == null || !Arrays.equals(known, 0, known.length, keys, 0, size)) {
      known = new String[size];
      Arrays.setAll(known, i -> text(keys[i]));
      keySets[slot] = known;
    }
    return known;
  }

  List<?> list(@Nullable Object[] items) {
    int slot = slot(Arrays.hashCode(items), lists.length);
    List<?> known = lists[slot];
    if (known == null || !holds(known, items)) {
      known = Collections.unmodifiableList(Arrays.asList(items));
      lists[slot] = known;
    }
    return known;
  }

  static boolean same(@Nullable Object one, @Nullable Object other) {
    return one == other || ((one instanceof String || one instanceof Number) && one.equals(other));
  }

  private static boolean holds(List<?> list, @Nullable Object[] items) {
    boolean same = list.size() == items.length;
    for (int i = 0; same && i < items.length; i++) {
      same = same(list.get(i), items[i]);
    }
    return same;
  }

  private static int slot(int hash, int slots) {
    return ((hash * 0x9E3779B9) >>> 16) & (slots - 1);
  }
}
