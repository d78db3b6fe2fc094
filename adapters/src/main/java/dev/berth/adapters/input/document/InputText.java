package dev.berth.adapters.input.document;

import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** A file's characters: unzipped, decoded, without byte order marks and within the size limits. */
final class InputText extends Reader {
  private static final int BUFFER = 1 << 15;
  private static final char BYTE_ORDER_MARK = '\uFEFF';

  private final Reader decoded;
  private long total;
  private long objectStart;
  private int line = 1;

  private InputText(Reader decoded) {
    this.decoded = decoded;
  }

  static InputText of(InputStream bytes) throws IOException {
    InputStream in = bytes.markSupported() ? bytes : new BufferedInputStream(bytes);
    in.mark(4);
    byte[] start = in.readNBytes(4);
    in.reset();
    boolean zipped = start.length > 1 && start[0] == 0x1f && start[1] == (byte) 0x8b;
    return new InputText(
        new YamlUnicodeReader(zipped ? new GZIPInputStream(new Unending(in), BUFFER) : in));
  }

  /** Starts counting towards {@link Limits#OBJECT_SIZE} again. */
  void objectEnded() {
    objectStart = total;
  }

  /** Gives all that is asked for unless the text ends, so that a large buffer is filled seldom. */
  @Override
  public int read(char[] into, int offset, int most) throws IOException {
    int end = offset;
    while (end < offset + most) {
      int count = decode(into, end, offset + most - end);
      if (count < 0) {
        return end == offset ? -1 : end - offset;
      }
      charge(count);
      end = keepText(into, end, end + count);
    }
    return most;
  }

  private int decode(char[] into, int offset, int most) throws IOException {
    try {
      return decoded.read(into, offset, most);
    } catch (CharacterCodingException notText) {
      throw new UnreadableException("is not UTF-8 or UTF-16 text; save it in the UTF-8 encoding");
    }
  }

  /** Drops the marks of files that were joined end to end, and gives the new end. */
  private int keepText(char[] text, int from, int to) throws UnreadableException {
    int kept = from;
    for (int at = from; at < to; at++) {
      char each = text[at];
      if (each == '\n') {
        line++;
      } else if (each < ' ' && each != '\r' && each != '\t') {
        throw new UnreadableException(
            line,
            String.format(
                Locale.ROOT,
                "has the control character U+%04X, so it is not JSON or YAML text; save it in the UTF-8 encoding",
                (int) each));
      }
      if (each != BYTE_ORDER_MARK) {
        text[kept++] = each;
      }
    }
    return kept;
  }

  private void charge(int count) throws UnreadableException {
    total += count;
    DocumentReader.checkSize(total);
    if (total - objectStart > Limits.OBJECT_SIZE) {
      throw new UnreadableException(
          "has an object larger than the limit of " + (Limits.OBJECT_SIZE >> 20) + " MiB");
    }
  }

  @Override
  public void close() throws IOException {
    decoded.close();
  }

  /**
   * GZIPInputStream drops a further member unless bytes are available, as on a pipe they may not
   * be.
   */
  private static final class Unending extends FilterInputStream {
    Unending(InputStream in) {
      super(in);
    }

    @Override
    public int available() {
      return 1;
    }
  }
}
