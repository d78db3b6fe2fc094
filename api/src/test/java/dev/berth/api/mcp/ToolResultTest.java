package dev.berth.api.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ToolResultTest {
  private static ToolResult answer(int entries, int notes, int length) {
    ObjectNode body = JsonNodeFactory.instance.objectNode();
    ArrayNode rows = body.putArray("rows");
    for (int id = 0; id < entries; id++) {
      ArrayNode list = rows.addObject().put("id", id).putArray("notes");
      IntStream.range(0, notes).forEach(note -> list.add("x".repeat(length)));
    }
    return new ToolResult(body, "rows", "Ask again.");
  }

  @Property(tries = 12, seed = "1")
  void pagesAreBoundedAndGiveEachEntryOnce(
      @ForAll @IntRange(max = 40) int entries,
      @ForAll @IntRange(max = 40) int notes,
      @ForAll @IntRange(max = 1200) int length,
      @ForAll @IntRange(min = 1, max = 500) int limit) {
    ToolResult answer = answer(entries, notes, length);
    List<Integer> seen = new ArrayList<>();
    for (int offset = 0; offset >= 0; ) {
      JsonNode page = answer.page(offset, limit);
      assertThat(page.toString().length()).isLessThanOrEqualTo(ToolResult.MOST_CHARACTERS);
      assertThat(page.get("rows").size()).isLessThanOrEqualTo(limit);
      assertThat(page.has("omitted"))
          .isEqualTo(!page.get("rows").equals(answer.body().get("rows")));
      page.get("rows").forEach(row -> seen.add(row.get("id").asInt()));
      offset = page.path("nextOffset").asInt(-1);
    }
    assertThat(seen).isEqualTo(IntStream.range(0, entries).boxed().toList());
  }

  @Test
  void saysWhatItLeftOut() {
    JsonNode page = answer(3, 30, 1).page(0, 2);
    assertThat(page.get("omitted").toString().replace('"', '\''))
        .isEqualTo(
            "[{'field':'rows[].notes','shown':40,'of':60},{'field':'rows','shown':2,'of':3}]");
    assertThat(page.get("more").asText()).contains("offset 2").endsWith("Ask again.");
  }

  @Test
  void neverCutsACharacterInTwo() {
    assertThat(ToolResult.shortened("a🚢b", 2)).isEqualTo("a…");
  }
}
