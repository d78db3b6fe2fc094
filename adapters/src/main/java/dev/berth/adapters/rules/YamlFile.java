package dev.berth.adapters.rules;

import dev.berth.adapters.input.document.Document;
import dev.berth.adapters.input.document.DocumentReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A data or test file, parsed as every other input is. */
record YamlFile(Path path, String text, List<Document> documents) {
  /** Throws a {@link RuleException} if it is not YAML, or has a key twice. */
  static YamlFile read(Path path) {
    String text = RuleFolder.text(path);
    List<Document> documents = new ArrayList<>();
    try {
      new DocumentReader()
          .readPlain(
              path.toString(),
              new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)),
              documents::add);
    } catch (IOException malformed) {
      throw RuleFolder.problem(path, String.valueOf(malformed.getMessage()));
    }
    Problems problems = new Problems();
    for (Document document : documents) {
      document
          .faults()
          .forEach(fault -> problems.add(path, 0, fault.field() + " " + fault.message()));
    }
    problems.throwIfAny();
    return new YamlFile(path, text, documents);
  }
}
