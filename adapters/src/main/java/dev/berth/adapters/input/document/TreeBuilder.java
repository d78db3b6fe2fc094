package dev.berth.adapters.input.document;

import dev.berth.adapters.input.document.Tokens.Token;
import dev.berth.engine.needs.Fault;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds values from tokens, resolving aliases and merge keys within the limits. */
final class TreeBuilder {
  private static final int LONGEST_SCAN = 16;

  /** Reads the value of a map's entry, given the entries before it. */
  interface EntryReader {
    @Nullable Object read(String key, Token first, Entries before) throws IOException;
  }

  private record Anchored(@Nullable Object value, long size, int height) {}

  private final Tokens tokens;
  private final TreeInterner interner;
  private Map<String, Anchored> anchors = new HashMap<>();
  private final List<Object> path = new ArrayList<>();

  /** One for each depth: most maps turn out to be known, and so need no arrays of their own. */
  private final List<Entries> scratch = new ArrayList<>();

  private final List<Fault> faults = new ArrayList<>();
  private final EntryReader plainly = (key, first, before) -> below(key, first);
  private final ExpandedSize size;
  private int deepest;
  private int openMaps;

  TreeBuilder(Tokens tokens, TreeInterner interner, ExpandedSize size) {
    this.size = size;
    this.tokens = tokens;
    this.interner = interner;
  }

  /** The faults since the last call. */
  List<Fault> takeFaults() {
    List<Fault> taken = List.copyOf(faults);
    faults.clear();
    return taken;
  }

  /** An alias reaches no further than its own document. */
  void forgetAnchors() {
    if (!anchors.isEmpty()) {
      anchors = new HashMap<>();
    }
  }

  @Nullable Object value(Token first) throws IOException {
    if (first == Token.ALIAS) {
      return alias();
    }
    String anchor = tokens.anchor();
    if (anchor == null) {
      return literal(first);
    }
    long sizeBefore = size.total();
    int deepestBefore = deepest;
    deepest = path.size();
    Object value = literal(first);
    anchors.put(anchor, new Anchored(value, size.total() - sizeBefore, deepest - path.size()));
    deepest = Math.max(deepest, deepestBefore);
    return value;
  }

  /** The value under a key or at a position of the value being read. */
  @Nullable Object below(Object step, Token first) throws IOException {
    size.addWritten(step instanceof Integer ? 1 : 2);
    path.add(step);
    reach(path.size());
    Object value = value(first);
    path.remove(path.size() - 1);
    return value;
  }

  Mapping map(EntryReader reader) throws IOException {
    if (scratch.size() == openMaps) {
      scratch.add(new Entries());
    }
    Entries entries = scratch.get(openMaps++);
    entries.size = 0;
    entries.positions = null;
    List<Map<?, ?>> merged = List.of();
    for (Token token = tokens.next(); token != Token.END; token = tokens.next()) {
      if (tokens.mergeKey()) {
        merged = new ArrayList<>(merged);
        merged.addAll(mergeSources(below("<<", tokens.next())));
        continue;
      }
      String key = key(token);
      boolean repeated = entries.position(key) >= 0;
      if (repeated) {
        repeat(key);
      }
      Object value = reader.read(key, tokens.next(), entries);
      if (!repeated) {
        entries.add(key, value);
      }
    }
    for (Map<?, ?> source : merged) {
      source.forEach((key, value) -> entries.addIfAbsent(key.toString(), value));
    }
    openMaps--;
    return interner.map(entries.keys, entries.values, entries.size, entries.positions);
  }

  private @Nullable Object literal(Token first) throws IOException {
    if (first == Token.MAP) {
      size.addWritten(2);
      return map(plainly);
    }
    if (first == Token.LIST) {
      size.addWritten(2);
      List<@Nullable Object> items = new ArrayList<>();
      for (Token token = tokens.next(); token != Token.END; token = tokens.next()) {
        items.add(below(items.size(), token));
      }
      return interner.list(items.toArray());
    }
    Object scalar = tokens.scalar();
    if (scalar instanceof String text) {
      return interner.text(measured(text));
    }
    size.addWritten(String.valueOf(scalar).length());
    return scalar;
  }

  /** UTF-8 cannot hold half of a surrogate pair, so such text would be stored as another. */
  private String measured(String text) throws UnreadableException {
    long bytes = ExpandedSize.of(text);
    size.addWritten(Math.max(bytes, text.length()));
    if (bytes >= 0) {
      return text;
    }
    faults.add(new Fault(field(), "is not Unicode text: it has half of a surrogate pair", true));
    return new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8);
  }

  private String key(Token token) throws IOException {
    if (token == Token.SCALAR && tokens.anchor() == null) {
      return measured(tokens.key());
    }
    Object key = token == Token.SCALAR || token == Token.ALIAS ? value(token) : null;
    if (key == null || key instanceof Map || key instanceof List) {
      throw new UnreadableException(
          tokens.line(),
          "a key must be text; if this is a {{ template }}, render it first, as `helm template` does");
    }
    return key.toString();
  }

  private @Nullable Object alias() throws UnreadableException {
    Anchored anchored = anchors.get(tokens.anchor());
    if (anchored == null) {
      throw new UnreadableException(
          tokens.line(), "an alias (*) has no anchor (&) before it in this document");
    }
    reach(path.size() + anchored.height());
    size.addAliased(anchored.size());
    return anchored.value();
  }

  private void reach(int depth) throws UnreadableException {
    deepest = Math.max(deepest, depth);
    if (depth > Limits.DEPTH) {
      throw new UnreadableException(
          tokens.line(), "nesting is deeper than the limit of " + Limits.DEPTH + " levels");
    }
  }

  private List<Map<?, ?>> mergeSources(@Nullable Object value) throws UnreadableException {
    List<Map<?, ?>> sources = new ArrayList<>();
    for (Object source : value instanceof List<?> list ? list : Collections.singletonList(value)) {
      if (!(source instanceof Map<?, ?> map)) {
        throw new UnreadableException(
            tokens.line(), "a merge key (<<) takes a map or a list of maps");
      }
      sources.add(map);
    }
    return sources;
  }

  private String field() {
    StringBuilder field = new StringBuilder();
    for (Object step : path) {
      field.append(
          step instanceof Integer ? "[" + step + "]" : (field.isEmpty() ? "" : ".") + step);
    }
    return field.toString();
  }

  private void repeat(String key) {
    String field = field();
    String advice = path.isEmpty() ? "; is a --- missing between two objects?" : "";
    faults.add(
        new Fault(
            field + (field.isEmpty() ? "" : ".") + key,
            "is a duplicate key, written again on line " + tokens.line() + advice,
            true));
  }

  /** The entries of a map that is being read. */
  static final class Entries {
    private String[] keys = new String[8];
    private @Nullable Object[] values = new Object[8];
    private int size;
    private @Nullable Map<String, Integer> positions;

    @Nullable Object get(String key) {
      int position = position(key);
      return position < 0 ? null : values[position];
    }

    private int position(String key) {
      if (positions != null) {
        return positions.getOrDefault(key, -1);
      }
      for (int i = 0; i < size; i++) {
        if (keys[i].equals(key)) {
          return i;
        }
      }
      return -1;
    }

    private void addIfAbsent(String key, @Nullable Object value) {
      if (position(key) < 0) {
        add(key, value);
      }
    }

    private void add(String key, @Nullable Object value) {
      if (size == keys.length) {
        keys = Arrays.copyOf(keys, size * 2);
        values = Arrays.copyOf(values, size * 2);
      }
      keys[size] = key;
      values[size++] = value;
      if (size > LONGEST_SCAN) {
        positions = positions == null ? new HashMap<>() : positions;
        for (int i = positions.size(); i < size; i++) {
          positions.put(keys[i], i);
        }
      }
    }
  }
}
