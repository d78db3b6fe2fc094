package dev.berth.api.overview;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.berth.adapters.report.Choices;
import dev.berth.api.service.Firings;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.rules.RuleFile;
import dev.berth.engine.rules.RuleInfo;
import dev.berth.engine.verdict.RuleMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rules in force, with their text and how often each has fired. */
public record RuleList(List<RuleDocument> items) {
  record RuleDocument(
      String name,
      String file,
      int line,
      boolean builtIn,
      @Choices({"enforced", "soft", "warn"}) String enforcement,
      @JsonPropertyDescription("Of a soft rule: the cost of each unit of a breach.")
          @Nullable Double penalty,
      long fired,
      String source) {}

  public static RuleList of(RuleBook book, Firings firings) {
    Map<RuleFile, List<String>> linesByFile = new HashMap<>();
    List<RuleDocument> items = new ArrayList<>();
    for (RuleInfo rule : book.rules()) {
      List<String> lines =
          linesByFile.computeIfAbsent(rule.file(), file -> file.text().lines().toList());
      int first = rule.line();
      // The comment above a rule belongs to it.
      while (first > 1 && lines.get(first - 2).stripLeading().startsWith("//")) {
        first--;
      }
      String source =
          String.join("\n", lines.subList(first - 1, Math.min(rule.lastLine(), lines.size())));
      RuleMode mode = book.mode(rule.name());
      items.add(
          new RuleDocument(
              rule.name(),
              rule.file().path(),
              first,
              rule.builtIn(),
              mode.enforcement().word(),
              mode.soft() ? mode.penalty() : null,
              firings.of(rule.name()),
              source));
    }
    return new RuleList(items);
  }
}
