package dev.berth.api.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * All that a tool found, of which a caller gets one page of bounded size.
 *
 * @param list the field of the body that is paged through
 * @param more how else to get what a page leaves out
 */
record ToolResult(ObjectNode body, String list, String more) {
  /** About 10,000 tokens. */
  static final int MOST_CHARACTERS = 40_000;

  static final int DEFAULT_LIMIT = 20;
  private static final int LONGEST_TEXT = 1000;
  private static final int MOST_FIELDS = 50;

  /** Inner lists give way down to this length before the paged one does. */
  private static final int FEW = 5;

  /** At most {@code limit} entries of the list from {@code offset} on, and fewer if it must. */
  ObjectNode page(int offset, int limit) {
    int entries = limit;
    int inner = Math.max(DEFAULT_LIMIT, limit);
    while (true) {
      ObjectNode page = page(offset, entries, new Cut(inner));
      if (page.toString().length() <= MOST_CHARACTERS) {
        return page;
      }
      if (entries > 1 && inner <= FEW) {
        entries /= 2;
      } else if (inner > 1) {
        inner = entries > 1 ? Math.max(FEW, inner / 2) : inner / 2;
      } else {
        throw new ToolException("even one entry of the answer is too large. " + more);
      }
    }
  }

  private ObjectNode page(int offset, int entries, Cut cut) {
    ObjectNode page = body.objectNode();
    body.properties().stream()
        .filter(field -> !field.getKey().equals(list))
        .forEach(field -> page.set(field.getKey(), cut.of(field.getKey(), field.getValue())));
    JsonNode all = body.path(list);
    int from = Math.min(offset, all.size());
    int to = Math.min(all.size(), from + entries);
    ArrayNode shown = page.putArray(list);
    for (int i = from; i < to; i++) {
      shown.add(cut.of(list + "[]", all.get(i)));
    }
    cut.note(list, to - from, all.size());
    if (to < all.size()) {
      page.put("nextOffset", to);
    }
    if (!cut.omitted.isEmpty()) {
      ArrayNode omitted = page.putArray("omitted");
      cut.omitted.forEach(
          (path, part) ->
              omitted.addObject().put("field", path).put("shown", part.shown).put("of", part.of));
      page.put(
          "more",
          (to < all.size() ? "Call again with offset " + to + " for the next " + list + ". " : "")
              + "A higher limit also lengthens the other lists, as far as they fit. "
              + more);
    }
    return page;
  }

  /** So many entries, fields or characters out of so many. */
  private record Part(long shown, long of) {}

  /** Shortens a tree, and adds up what that left out under each path. */
  private static final class Cut {
    private final Map<String, Part> omitted = new LinkedHashMap<>();
    private final int longestList;

    Cut(int longestList) {
      this.longestList = longestList;
    }

    JsonNode of(String path, JsonNode node) {
      if (node instanceof ArrayNode array) {
        ArrayNode kept = array.arrayNode();
        array.valueStream().limit(longestList).forEach(each -> kept.add(of(path + "[]", each)));
        note(path, kept.size(), array.size());
        return kept;
      }
      if (node instanceof ObjectNode object) {
        ObjectNode kept = object.objectNode();
        object
            .propertyStream()
            .limit(MOST_FIELDS)
            .forEach(
                each -> kept.set(each.getKey(), of(path + "." + each.getKey(), each.getValue())));
        note(path, kept.size(), object.size());
        return kept;
      }
      if (node.isTextual() && node.textValue().length() > LONGEST_TEXT) {
        note(path, LONGEST_TEXT, node.textValue().length());
        return TextNode.valueOf(shortened(node.textValue(), LONGEST_TEXT));
      }
      return node;
    }

    void note(String path, long shown, long of) {
      if (shown < of) {
        omitted.merge(
            path, new Part(shown, of), (a, b) -> new Part(a.shown + b.shown, a.of + b.of));
      }
    }
  }

  static String shortened(String text, int most) {
    if (text.length() <= most) {
      return text;
    }
    return text.substring(0, Character.isLowSurrogate(text.charAt(most)) ? most - 1 : most) + "…";
  }
}
