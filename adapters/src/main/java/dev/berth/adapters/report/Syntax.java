package dev.berth.adapters.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import dev.berth.adapters.input.ObjectList;
import java.io.IOException;
import java.io.OutputStream;

/** The two ways to write one document. Both give the same bytes on every platform. */
public enum Syntax {
  JSON,
  YAML;

  /** Streams a document that ends in a line break, and leaves {@code out} open. */
  public void write(Object document, OutputStream out) throws IOException {
    try (JsonGenerator generator = this == JSON ? json(out) : yaml(out)) {
      generator.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
      Json.MAPPER.writeValue(generator, document);
    }
    if (this == JSON) {
      out.write('\n');
    }
    out.flush();
  }

  private static JsonGenerator json(OutputStream out) throws IOException {
    return new JsonFactory().createGenerator(out).setPrettyPrinter(ObjectList.layout());
  }

  private static JsonGenerator yaml(OutputStream out) throws IOException {
    return YAMLFactory.builder()
        .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER)
        .disable(YAMLGenerator.Feature.SPLIT_LINES)
        .build()
        .createGenerator(out);
  }
}
