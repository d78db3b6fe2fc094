package dev.berth.api.ui;

import dev.berth.adapters.report.Json;
import dev.berth.adapters.report.Page;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;

/** A command's result as one HTML file: its JSON, and the dashboard's code that draws it. */
public final class HtmlReport {
  /** Larger data is packed, so that the file can still be attached. */
  private static final int LARGEST_PLAIN = 1 << 20;

  private static final Pattern SLOT = Pattern.compile("\\{\\{(\\w+)}}");

  private HtmlReport() {}

  /**
   * Equal results give equal bytes.
   *
   * @param command its name, which chooses the view
   * @param document what it writes as JSON
   * @param table what is shown where scripts may not run, as in many previews of attachments
   */
  public static void write(
      String command,
      Object document,
      Consumer<Page> table,
      Provenance provenance,
      OutputStream out)
      throws IOException {
    byte[] json = Json.bytes(document);
    boolean packed = json.length > LARGEST_PLAIN;
    Page text = new Page(false);
    table.accept(text);
    String script = Assets.d3() + "\n" + Assets.script("report/main.js");
    String styles = Assets.styles();
    // Only a "<" can end a script element, and JSON has it only in strings.
    String data =
        packed ? packed(json) : new String(json, StandardCharsets.UTF_8).replace("<", "\\u003c");
    Map<String, String> slots =
        Map.of(
            "command", escaped(command),
            "scriptHash", Assets.hash(script),
            "stylesHash", Assets.hash(styles),
            "script", script,
            "styles", styles,
            "text", escaped(text.toString()),
            "provenance", markup(provenance),
            "encoding", packed ? "gzip" : "plain",
            "data", data);
    // In one pass, so that no user's text is taken for a slot.
    String html =
        SLOT.matcher(Assets.text("report.html"))
            .replaceAll(
                slot -> Matcher.quoteReplacement(Objects.requireNonNull(slots.get(slot.group(1)))));
    out.write(html.getBytes(StandardCharsets.UTF_8));
    out.flush();
  }

  private static String markup(Provenance provenance) {
    StringBuilder html = new StringBuilder();
    for (Provenance.Origin origin : provenance.origins()) {
      html.append("<dt>").append(escaped(origin.term())).append("</dt><dd>");
      origin.lines().forEach(line -> html.append("<p>").append(escaped(line)).append("</p>"));
      html.append("</dd>");
    }
    return html.toString();
  }

  private static String packed(byte[] json) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
      out.write(json);
    }
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }

  private static String escaped(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;");
  }
}
