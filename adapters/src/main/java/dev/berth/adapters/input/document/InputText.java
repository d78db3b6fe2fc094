package dev.berth.adapters.input.document;

import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;

/** A file's characters: unzipped, decoded, without byte order marks and within the size limits. */
final class InputText extends Reader {
  private static final int BUFFER = 1 << 15;
  private static final char BYTE_ORDER_MARK = '\uFEFF';

  private final Reader decoded;
  private char[] ahead = new char[0];
  private int aheadAt;
  private long total;
  private long objectStart;

  private InputText(Reader decoded) {
    this.decoded = decoded;
  }

  static InputText of(InputStream bytes) throws IOException {
    InputStream in = new BufferedInputStream(bytes);
    byte[] start = peek(in);
    if (start[0] == 0x1f && start[1] == (byte) 0x8b) {
      in = new BufferedInputStream(new GZIPInputStream(new Unending(in), BUFFER));
      start = peek(in);
    }
    return new InputText(new InputStreamReader(in, charsetOf(start).newDecoder()));
  }

  private static byte[] peek(InputStream in) throws IOException {
    byte[] start = {1, 1, 1, 1};
    in.mark(start.length);
    in.readNBytes(start, 0, start.length);
    in.reset();
    return start;
  }

  /** By its byte order mark or, without one, by where the zero bytes of an ASCII letter lie. */
  private static Charset charsetOf(byte[] start) {
    if (start[0] == 0 && start[1] == 0) {
      return Charset.forName("UTF-32BE");
    }
    if (start[0] == 0 || (start[0] == (byte) 0xfe && start[1] == (byte) 0xff)) {
      return StandardCharsets.UTF_16BE;
    }
    if (start[1] == 0 || (start[0] == (byte) 0xff && start[1] == (byte) 0xfe)) {
      return start[2] == 0 && start[3] == 0
          ? Charset.forName("UTF-32LE")
          : StandardCharsets.UTF_16LE;
    }
    return StandardCharsets.UTF_8;
  }

  /** Up to this many of the first characters, which {@link #read} then gives again. */
  String opening(int most) throws IOException {
    char[] opening = new char[most];
    int length = 0;
    while (length < most) {
      int count = decode(opening, length, most - length);
      if (count < 0) {
        break;
      }
      length += count;
    }
    ahead = Arrays.copyOf(opening, length);
    return new String(ahead);
  }

  /** Starts counting towards {@link Limits#OBJECT_SIZE} again. */
  void objectEnded() {
    objectStart = total;
  }

  @Override
  public int read(char[] into, int offset, int most) throws IOException {
    if (aheadAt == ahead.length) {
      return most == 0 ? 0 : decode(into, offset, most);
    }
    int count = Math.min(most, ahead.length - aheadAt);
    System.arraycopy(ahead, aheadAt, into, offset, count);
    aheadAt += count;
    return count;
  }

  private int decode(char[] into, int offset, int most) throws IOException {
    int kept = 0;
    while (kept == 0) {
      int count;
      try {
        count = decoded.read(into, offset, most);
      } catch (CharacterCodingException notText) {
        throw new UnreadableException("is not UTF-8 or UTF-16 text; save it in the UTF-8 encoding");
      }
      if (count < 0) {
        return count;
      }
      charge(count);
      // Files that were joined end to end have a mark where each one began.
      while (kept < count && into[offset + kept] != BYTE_ORDER_MARK) {
        kept++;
      }
      for (int i = offset + kept; i < offset + count; i++) {
        if (into[i] != BYTE_ORDER_MARK) {
          into[offset + kept++] = into[i];
        }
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
