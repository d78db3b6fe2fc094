package dev.berth.adapters.input.document;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Locale;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * The text that both YAML readers move through. SnakeYAML's own reader copies everything read so
 * far for each 1,024 characters of a long scalar, limits a document to 3 MiB, and puts the text
 * into its errors.
 */
final class YamlText extends StreamReader {
  private static final int[] NO_SNIPPET = {};

  private final Reader source;
  private char[] buffer = new char[1 << 13];
  private int kept;
  private int at;
  private int end;
  private boolean drained;
  private int index;
  private int line;
  private int column;

  YamlText(Reader source) {
    super("");
    this.source = source;
  }

  @Override
  public int peek() {
    return peek(0);
  }

  @Override
  public int peek(int ahead) {
    int place = at + ahead;
    return place < end ? buffer[place] : peekFurther(ahead);
  }

  private int peekFurther(int ahead) {
    return fill(ahead + 1) ? buffer[at + ahead] : 0;
  }

  /** Whether this is a line break, or the zero that stands for the end of the text. */
  static boolean endsLine(int found) {
    return found < ' ' ? found != '\t' : found >= 0x85 && isRareBreak(found);
  }

  private static boolean isRareBreak(int found) {
    return found == 0x85 || found == 0x2028 || found == 0x2029;
  }

  /** Characters that have been peeked at. */
  String slice(int from, int to) {
    return new String(buffer, at + from, to - from);
  }

  /** Gives up the text before a mark, after which {@link #rewind} cannot reach it. */
  void release(Mark mark) {
    kept = Math.max(kept, at - (index - mark.getIndex()));
  }

  void releaseAll() {
    kept = at;
  }

  void rewind(Mark mark) {
    at -= index - mark.getIndex();
    index = mark.getIndex();
    line = mark.getLine();
    column = mark.getColumn();
  }

  /** Whether the text has ended, or only blanks come before this place on its line. */
  boolean atIndentation() {
    int before = 0;
    while (before < column
        && before < at
        && (buffer[at - before - 1] == ' ' || buffer[at - before - 1] == '\t')) {
      before++;
    }
    return before == column || peek() == 0;
  }

  @Override
  public void forward() {
    forward(1);
  }

  @Override
  public void forward(int length) {
    for (int i = 0; i < length && (at < end || fill(1)); i++) {
      char passed = buffer[at++];
      index++;
      if (endsLine(passed) && (passed != '\r' || peek() != '\n')) {
        line++;
        column = 0;
      } else {
        column++;
      }
    }
  }

  @Override
  public String prefix(int length) {
    int available = at + length <= end || fill(length) ? length : end - at;
    return new String(buffer, at, available);
  }

  /** The scanner calls this only for text with no line break. */
  @Override
  public String prefixForward(int length) {
    String prefix = prefix(length);
    at += prefix.length();
    index += prefix.length();
    column += prefix.length();
    return prefix;
  }

  @Override
  public Mark getMark() {
    return new Mark("", index, line, column, NO_SNIPPET, 0);
  }

  @Override
  public int getIndex() {
    return index;
  }

  @Override
  public int getLine() {
    return line;
  }

  @Override
  public int getColumn() {
    return column;
  }

  private boolean fill(int wanted) {
    try {
      while (end - at < wanted && !drained) {
        if (end == buffer.length) {
          char[] target = kept < buffer.length / 2 ? new char[buffer.length * 2] : buffer;
          System.arraycopy(buffer, kept, target, 0, end - kept);
          buffer = target;
          end -= kept;
          at -= kept;
          kept = 0;
        }
        int count = source.read(buffer, end, buffer.length - end);
        drained = count < 0;
        for (int i = 0; i < count; i++) {
          if (buffer[end++] < ' ') {
            refuseControl(buffer[end - 1]);
          }
        }
      }
    } catch (IOException failed) {
      throw new UncheckedIOException(failed);
    }
    return end - at >= wanted;
  }

  /** The scanner would take a NUL for the end of the file. */
  private void refuseControl(char read) throws UnreadableException {
    if (read != '\n' && read != '\r' && read != '\t') {
      long linesAhead =
          new String(buffer, at, end - at).chars().filter(each -> each == '\n').count();
      throw new UnreadableException(
          line + 1 + (int) linesAhead,
          String.format(
              Locale.ROOT,
              "has the control character U+%04X, so it is not JSON or YAML text",
              (int) read));
    }
  }
}
