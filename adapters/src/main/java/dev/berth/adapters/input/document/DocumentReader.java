package dev.berth.adapters.input.document;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackReader;
import java.util.function.Consumer;

/** Reads files of Kubernetes objects. What one reader reads shares its equal parts. */
public final class DocumentReader {
  private static final int OPENING = 1 << 13;

  /** So large that the longest scalar that the limits allow is copied only 32 times. */
  private static final int YAML_BUFFER = Limits.OBJECT_SIZE / 32;

  private final TreeInterner interner = new TreeInterner();

  /**
   * Reads and closes JSON or YAML, gzipped or not, in UTF-8 or UTF-16.
   *
   * @param name the file's name; one that ends in {@code .json} is never tried as YAML
   */
  public void read(String name, InputStream bytes, Consumer<Document> sink) throws IOException {
    read(name, bytes, Limits.FILE_SIZE, sink);
  }

  /** The same, where aliases may expand it to no more than so many bytes. */
  public void read(String name, InputStream bytes, long limit, Consumer<Document> sink)
      throws IOException {
    read(name, bytes, limit, true, sink);
  }

  /**
   * Reads documents that are no Kubernetes objects, so a list or a key {@code items} stays whole.
   */
  public void readPlain(String name, InputStream bytes, Consumer<Document> sink)
      throws IOException {
    read(name, bytes, Limits.FILE_SIZE, false, sink);
  }

  private void read(
      String name, InputStream bytes, long limit, boolean opensLists, Consumer<Document> sink)
      throws IOException {
    try (bytes;
        InputText text = InputText.of(bytes)) {
      char[] start = new char[OPENING];
      String opening = new String(start, 0, Math.max(0, text.read(start)));
      PushbackReader all = new PushbackReader(text, opening.length() + 1);
      all.unread(start, 0, opening.length());
      boolean whole = opening.length() < OPENING;
      Tokens tokens =
          JsonTokens.begins(opening, whole) || namedJson(name, opening)
              ? JsonTokens.of(all)
              : new YamlTokens(all, whole ? OPENING : YAML_BUFFER);
      new ObjectStream(tokens, interner, limit, sink, text::objectEnded).run(opensLists);
    }
  }

  /** Reads an object, a List or an array of objects that is parsed already. */
  public void read(JsonNode parsed, Consumer<Document> sink) throws IOException {
    if (!parsed.isMissingNode()) {
      new ObjectStream(
              new JsonTokens(parsed.traverse()), interner, Limits.FILE_SIZE, sink, () -> {})
          .run(true);
    }
  }

  /** Refuses a file of this size, if it is past the limit, before any of it is read. */
  public static void checkSize(long size) throws UnreadableException {
    if (size > Limits.FILE_SIZE) {
      throw new UnreadableException(
          "is larger than the limit of " + (Limits.FILE_SIZE >> 30) + " GiB");
    }
  }

  private static boolean namedJson(String name, String opening) {
    String start = opening.stripLeading();
    return (name.endsWith(".json") || name.endsWith(".json.gz"))
        && (start.startsWith("{") || start.startsWith("["));
  }
}
