package dev.berth.api.ui;

import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;

/** The dashboard's page, and the few files that it loads. */
public final class Dashboard {
  /** Only this server's own files, and no markup from strings. */
  public static final String SECURITY_POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types 'none'";

  /** A file with its media type and entity tag. */
  public record File(String type, byte[] content, String tag) {
    private static File of(String type, String text) {
      return new File(
          type + "; charset=utf-8",
          text.getBytes(StandardCharsets.UTF_8),
          '"' + Assets.hash(text) + '"');
    }
  }

  private final File page;
  private final Map<String, File> files =
      Map.of(
          "dashboard.js", File.of("text/javascript", Assets.script("dashboard/main.js")),
          "d3.js", File.of("text/javascript", Assets.d3()),
          "dashboard.css", File.of("text/css", Assets.styles()),
          "icon.svg", File.of("image/svg+xml", Assets.text("icon.svg")));

  /** With {@code tokens}, the page asks for one before it calls the server. */
  public Dashboard(boolean tokens) {
    page =
        File.of(
            "text/html",
            Assets.text("dashboard.html").replace("{{tokens}}", Boolean.toString(tokens)));
  }

  public File page() {
    return page;
  }

  public Optional<File> file(String name) {
    return Optional.ofNullable(files.get(name));
  }
}
