package dev.berth.adapters.input.document;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * YAML documents one after another. Nearly every line of a manifest is {@code key: word} or {@code
 * - word}; those are read here, several times faster than SnakeYAML reads them. Every other entry
 * is handed to SnakeYAML whole, and a property test holds the two to the same result.
 */
final class YamlTokens implements Tokens {
  private record Block(int indent, boolean list) {}

  private record Item(Token token, String text, boolean bare, int line) {}

  private final YamlText text;
  private final YamlLine lines;
  private final Deque<Block> open = new ArrayDeque<>();
  private final Deque<Item> ready = new ArrayDeque<>();
  private Item current = new Item(Token.END_OF_INPUT, "", false, 0);
  private boolean betweenDocuments = true;

  private @Nullable YamlEvents library;

  /** How many more nodes the library is to read; negative for the rest of the file. */
  private int lentNodes;

  private int lentDepth;

  YamlTokens(YamlText text) {
    this.text = text;
    this.lines = new YamlLine(text);
  }

  @Override
  public Token next() throws IOException {
    if (library != null && lentNodes == 0) {
      takeBack(library);
    }
    while (library == null && ready.isEmpty()) {
      step();
    }
    if (library == null) {
      current = ready.remove();
      return current.token();
    }
    Token token = library.next();
    lentDepth += token == Token.MAP || token == Token.LIST ? 1 : token == Token.END ? -1 : 0;
    if (lentDepth == 0 && lentNodes > 0) {
      lentNodes--;
    }
    return token;
  }

  private void step() throws IOException {
    text.forward(lines.nextContent(0, text.getColumn()));
    text.releaseAll();
    int column = text.getColumn();
    boolean boundary = lines.boundary(0, column);
    Block block = open.peek();
    if (block == null) {
      startDocument(column, boundary);
    } else if (boundary
        || column < block.indent()
        || (block.list() && column == block.indent() && !lines.dash(0))) {
      open.pop();
      emit(Token.END, "", false);
    } else if (column > block.indent()) {
      throw misplaced();
    } else if (block.list()) {
      listItem(column);
    } else {
      mapEntry(column);
    }
  }

  private void startDocument(int column, boolean boundary) throws IOException {
    if (text.peek() == 0) {
      emit(Token.END_OF_INPUT, "", false);
    } else if (boundary
        && text.peek() == '-'
        && lines.lineEnd(3, false) >= 0
        && plainDocumentAt(lines.nextContent(3, 3))) {
      text.forward(3);
      betweenDocuments = true;
    } else if (boundary && text.peek() == '.') {
      text.forward(3);
      betweenDocuments = true;
    } else if (!boundary && !betweenDocuments) {
      throw misplaced();
    } else if (!boundary && opensBlock(0)) {
      betweenDocuments = false;
      openBlock(0, column);
    } else {
      library = new YamlEvents(text);
      lentNodes = -1;
    }
  }

  private boolean plainDocumentAt(int at) {
    return lines.boundary(at, lines.column()) ? text.peek(at) != '.' : opensBlock(at);
  }

  private void mapEntry(int column) throws IOException {
    int colon = lines.colon(0);
    if (colon >= 0) {
      emit(Token.SCALAR, text.prefix(colon), true);
      if (value(colon + 1, column, false)) {
        return;
      }
      ready.clear();
    }
    lend(Token.MAP, 2);
  }

  private void listItem(int column) throws IOException {
    int start = 1;
    while (text.peek(start) == ' ') {
      start++;
    }
    if (opensBlock(start)) {
      openBlock(start, column + start);
    } else if (!value(1, column, true)) {
      lend(Token.LIST, 1);
    }
  }

  /** Reads what follows a colon or a dash, if it is one word, nothing, or a plain block. */
  private boolean value(int from, int column, boolean inList) {
    int start = lines.blanks(from);
    boolean empty = lines.lineEnd(from, false) >= 0;
    int end = empty ? start : lines.scalarEnd(start);
    if (end < 0 || (!empty && lines.lineEnd(end, false) < 0)) {
      return false;
    }
    int next = lines.nextContent(end, column + end);
    int nextColumn = lines.column();
    boolean nested =
        !lines.boundary(next, nextColumn)
            && (nextColumn > column
                || (empty && (text.peek(next) == '|' || text.peek(next) == '>'))
                || (empty && !inList && nextColumn == column && lines.dash(next)));
    if (nested) {
      if (empty && opensBlock(next)) {
        openBlock(next, nextColumn);
        return true;
      }
      return false;
    }
    int quotes = !empty && (text.peek(start) == '"' || text.peek(start) == '\'') ? 1 : 0;
    emit(Token.SCALAR, text.slice(start + quotes, end - quotes), quotes == 0);
    text.forward(next);
    return true;
  }

  private boolean opensBlock(int at) {
    return lines.dash(at) || lines.colon(at) >= 0;
  }

  private void openBlock(int at, int column) {
    boolean list = lines.dash(at);
    text.forward(at);
    open.push(new Block(column, list));
    emit(list ? Token.LIST : Token.MAP, "", false);
  }

  /** To the library, the entry that starts here is the first of a document of its own. */
  private void lend(Token block, int nodes) throws IOException {
    int line = text.getLine() + 1;
    YamlEvents events = new YamlEvents(text);
    if (events.next() != block || !events.opensPlainBlock() || events.line() != line) {
      throw new UnreadableException(
          line, "not valid YAML: expected a key, a colon and a space; check the indentation");
    }
    library = events;
    lentNodes = nodes;
  }

  private void takeBack(YamlEvents events) throws IOException {
    events.handBack();
    library = null;
    if (!text.atIndentation()) {
      throw new UnreadableException(
          text.getLine() + 1,
          "not valid YAML: text follows a closing quote or bracket; quote the whole value, and render any {{ template }} first");
    }
  }

  private UnreadableException misplaced() {
    return new UnreadableException(
        text.getLine() + 1,
        "not valid YAML: this line's indentation matches no key or list above it");
  }

  private void emit(Token token, String value, boolean bare) {
    ready.add(new Item(token, value, bare, text.getLine() + 1));
  }

  @Override
  public @Nullable Object scalar() {
    if (library != null) {
      return library.scalar();
    }
    return current.bare() ? YamlScalars.typed(current.text()) : current.text();
  }

  @Override
  public String key() {
    return library != null ? library.key() : current.text();
  }

  @Override
  public int line() {
    return library != null ? library.line() : current.line();
  }

  @Override
  public @Nullable String anchor() {
    return library != null ? library.anchor() : null;
  }

  @Override
  public boolean mergeKey() {
    return library != null ? library.mergeKey() : current.bare() && current.text().equals("<<");
  }
}
