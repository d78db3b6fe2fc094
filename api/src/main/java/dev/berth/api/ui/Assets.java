package dev.berth.api.ui;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/** The packaged scripts and style sheets. */
final class Assets {
  private static final String D3 = "/META-INF/resources/webjars/d3/7.9.0/";

  private Assets() {}

  /** The chart library, under its licence. */
  static String d3() {
    return "/*\n" + text(D3 + "LICENSE") + "*/\n" + text(D3 + "dist/d3.min.js");
  }

  static String script(String entry) {
    return Linker.link(entry, Assets::text);
  }

  static String styles() {
    return Stream.of("theme", "page", "parts", "charts")
        .map(name -> text("styles/" + name + ".css"))
        .collect(Collectors.joining("\n"));
  }

  /** With Unix line ends, as a browser has it when it checks a hash. */
  static String text(String path) {
    try (InputStream in = Assets.class.getResourceAsStream(path)) {
      if (in == null) {
        throw new IllegalStateException(path + " is not packaged");
      }
      return new String(in.readAllBytes(), StandardCharsets.UTF_8).replace("\r\n", "\n");
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  /** In the form that a content security policy takes. */
  static String hash(String text) {
    return "sha256-" + Base64.getEncoder().encodeToString(DigestUtils.sha256(text));
  }
}
