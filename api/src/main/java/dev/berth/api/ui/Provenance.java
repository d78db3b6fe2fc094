package dev.berth.api.ui;

import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.rules.RuleFile;
import java.util.List;
import java.util.stream.Stream;

/** What a report was made from, so that its reader can tell which one it is, and make it again. */
public record Provenance(List<Origin> origins) {
  public static final Provenance NONE = new Provenance(List.of());

  /** As many digits of a hash as tell any two apart. */
  public static final int HASH_DIGITS = 12;

  record Origin(String term, List<String> lines) {}

  public Provenance with(String term, List<String> lines) {
    return new Provenance(
        Stream.concat(origins.stream(), Stream.of(new Origin(term, lines))).toList());
  }

  public Provenance with(String term, RuleBook rules) {
    return with(
        term,
        Stream.concat(
                Stream.of(
                    "hash " + rules.hash().substring(0, HASH_DIGITS) + ": the built-in rules"),
                rules.files().files().stream()
                    .map(RuleFile::path)
                    .filter(path -> !path.matches("rules/(core|workloads)/.*"))
                    .map(path -> "and " + path))
            .toList());
  }

  /** One line for each term. */
  public List<String> lines() {
    return origins.stream().map(each -> each.term + ": " + String.join("; ", each.lines)).toList();
  }
}
