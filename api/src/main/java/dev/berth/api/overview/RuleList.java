package dev.berth.api.overview;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.berth.api.service.Firings;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.rules.RuleFile;
import dev.berth.engine.rules.RuleInfo;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The rules in force, with their text and how often each has fired. */
public final class RuleList {
  private RuleList() {}

  public static void writeFields(RuleBook book, Firings firings, JsonGenerator out)
      throws IOException {
    Map<RuleFile, List<String>> linesByFile = new HashMap<>();
    out.writeArrayFieldStart("items");
    for (RuleInfo rule : book.rules()) {
      List<String> lines =
          linesByFile.computeIfAbsent(rule.file(), file -> file.text().lines().toList());
      int first = rule.line();
      // The comment above a rule belongs to it.
      while (first > 1 && lines.get(first - 2).stripLeading().startsWith("//")) {
        first--;
      }
      out.writeStartObject();
      out.writeStringField("name", rule.name());
      out.writeStringField("file", rule.file().path());
      out.writeNumberField("line", first);
      out.writeBooleanField("builtIn", rule.builtIn());
      out.writeNumberField("fired", firings.of(rule.name()));
      out.writeStringField(
          "source",
          String.join("\n", lines.subList(first - 1, Math.min(rule.lastLine(), lines.size()))));
      out.writeEndObject();
    }
    out.writeEndArray();
  }
}
