package dev.berth.adapters.input.document;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** Decodes small files as editors save them. */
public final class Encodings {
  private Encodings() {}

  /**
   * UTF-8, or what a byte order mark says, without the marks. Bytes that do not fit become U+FFFD.
   */
  public static String decode(byte[] bytes) throws IOException {
    try (YamlUnicodeReader reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes))) {
      var unused = reader.read(new char[0]);
      return new String(bytes, reader.getEncoding()).replace("\uFEFF", "");
    }
  }
}
