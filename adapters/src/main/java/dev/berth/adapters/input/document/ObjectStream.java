package dev.berth.adapters.input.document;

import dev.berth.adapters.input.document.Tokens.Token;
import dev.berth.engine.needs.Fault;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Hands over a file's objects one by one. A List is never held whole. */
final class ObjectStream {
  private final Tokens tokens;
  private final TreeBuilder builder;
  private final Consumer<Document> sink;
  private final Runnable objectEnded;
  private final ExpandedSize size;

  /** Items with no kind of their own, which wait for that of a list such as NodeList. */
  private final List<Document> untyped = new ArrayList<>();

  private boolean streamed;
  private int objects;

  ObjectStream(
      Tokens tokens,
      TreeInterner interner,
      long limit,
      Consumer<Document> sink,
      Runnable objectEnded) {
    this.tokens = tokens;
    this.size = new ExpandedSize(tokens, limit);
    this.builder = new TreeBuilder(tokens, interner, size);
    this.sink = sink;
    this.objectEnded = objectEnded;
  }

  void run(boolean opensLists) throws IOException {
    for (Token token = tokens.next(); token != Token.END_OF_INPUT; token = tokens.next()) {
      builder.forgetAnchors();
      if (opensLists && token == Token.MAP) {
        topLevelMap();
      } else if (opensLists && token == Token.LIST) {
        items(this::unpack);
      } else {
        item(token, sink);
      }
    }
  }

  private void topLevelMap() throws IOException {
    int line = tokens.line();
    streamed = false;
    Mapping map = builder.map(this::topLevelEntry);
    List<Fault> faults = builder.takeFaults();
    count();
    if (!streamed) {
      unpack(new Document(line, map, faults));
      return;
    }
    if (!faults.isEmpty()) {
      sink.accept(new Document(line, map, faults));
    }
    untyped.forEach(item -> unpack(typed(item, map)));
    untyped.clear();
  }

  /** kubectl writes {@code items} before {@code kind}, so a missing kind is taken to be List. */
  private @Nullable Object topLevelEntry(String key, Token first, TreeBuilder.Entries before)
      throws IOException {
    Object kind = before.get("kind");
    if (!key.equals("items") || first != Token.LIST || (kind != null && !isList(kind))) {
      return builder.below(key, first);
    }
    streamed = true;
    items(this::listItem);
    return null;
  }

  private void listItem(Document item) {
    if (item.tree() instanceof Map<?, ?> map && map.get("kind") == null) {
      untyped.add(item);
    } else {
      unpack(item);
    }
  }

  private void items(Consumer<Document> each) throws IOException {
    for (Token token = tokens.next(); token != Token.END; token = tokens.next()) {
      item(token, each);
    }
  }

  private void item(Token first, Consumer<Document> each) throws IOException {
    int line = tokens.line();
    Object tree = builder.value(first);
    if (tree != null) {
      count();
      each.accept(new Document(line, tree, builder.takeFaults()));
    }
  }

  /** Opens the Lists that were not streamed: those inside another, or with aliased items. */
  private void unpack(Document document) {
    if (!(document.tree() instanceof Map<?, ?> map
            && isList(map.get("kind"))
            && (map.containsKey("items") || "List".equals(map.get("kind"))))
        || !document.faults().isEmpty()) {
      sink.accept(document);
      return;
    }
    Object items = map.get("items");
    if (!(items instanceof List<?> list)) {
      if (items != null || !map.containsKey("items")) {
        Fault fault = new Fault("items", "must be a list of objects", true);
        sink.accept(new Document(document.line(), map, List.of(fault)));
      }
      return;
    }
    for (Object item : list) {
      if (item != null) {
        unpack(typed(new Document(document.line(), item, List.of()), map));
      }
    }
  }

  /** An item with no kind takes its type from a list such as NodeList. */
  private static Document typed(Document item, Map<?, ?> list) {
    Object listKind = list.get("kind");
    if (!(item.tree() instanceof Map<?, ?> map)
        || map.get("kind") != null
        || !isList(listKind)
        || "List".equals(listKind)) {
      return item;
    }
    String kind = String.valueOf(listKind);
    Map<Object, @Nullable Object> whole = new LinkedHashMap<>(map);
    whole.putIfAbsent("apiVersion", list.get("apiVersion"));
    whole.put("kind", kind.substring(0, kind.length() - "List".length()));
    return new Document(item.line(), whole, item.faults());
  }

  private static boolean isList(@Nullable Object kind) {
    return kind instanceof String text && text.endsWith("List");
  }

  private void count() throws UnreadableException {
    objectEnded.run();
    size.objectEnded();
    if (++objects > Limits.OBJECTS) {
      throw UnreadableException.tooManyObjects();
    }
  }
}
