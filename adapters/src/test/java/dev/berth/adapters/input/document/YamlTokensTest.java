package dev.berth.adapters.input.document;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.adapters.input.document.Tokens.Token;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** Holds the quick reader of plain lines to SnakeYAML's answer. */
class YamlTokensTest {
  private static final List<String> UNREADABLE = List.of("unreadable");
  private static final List<String> STARTS =
      List.of(
          "a: ", "b:", "key-2: ", "- ", "-", "- c: ", "- - ", "- d:", "", "\"q\": ", "<<: ", "? ",
          ": ", "&k e: ", "f g : ", "# ");
  private static final List<String> VALUES =
      List.of(
          "",
          "",
          "",
          "",
          "x",
          "two words",
          "1",
          "-1",
          "1.10",
          "true",
          "~",
          "a:b",
          "a: b",
          "a#b",
          "a #b",
          "# c",
          "'s'",
          "'it''s'",
          "'open",
          "\"d\"",
          "\"e\\n\"",
          "\"x\" y",
          "\"x\"#c",
          "close\"",
          "[]",
          "{}",
          "[1, 2]",
          "{a: 1}",
          "[",
          "]",
          "|",
          "|-",
          ">",
          "|+",
          "&x",
          "&x y",
          "*x",
          "!!str 1",
          "!t",
          "-",
          "- z",
          "--",
          "---",
          "...",
          "é😀",
          "x ",
          "%y",
          "@",
          "http://h:1/p");
  private static final List<String> WHOLE_LINES =
      List.of("---", "--- ", "--- # c", "--- x", "...", "", "  ", "# c", "%YAML 1.1");

  @Property(tries = 200, seed = "7")
  void agreesOnRandomLines(@ForAll long seed) {
    Random random = new Random(seed);
    for (int round = 0; round < 100; round++) {
      assertAgreement(randomLines(random));
    }
  }

  @Property(tries = 100, seed = "11")
  void agreesOnWhatAnEmitterWrites(@ForAll long seed) {
    Random random = new Random(seed);
    DumperOptions style = new DumperOptions();
    style.setDefaultFlowStyle(
        random.nextBoolean() ? DumperOptions.FlowStyle.BLOCK : DumperOptions.FlowStyle.AUTO);
    style.setIndent(2 + random.nextInt(3));
    style.setWidth(10 + random.nextInt(70));
    style.setLineBreak(
        random.nextBoolean() ? DumperOptions.LineBreak.WIN : DumperOptions.LineBreak.UNIX);
    String yaml =
        new Yaml(style)
            .dumpAll(
                Stream.generate(() -> Map.of("root", randomTree(random, 4)))
                    .limit(1 + random.nextInt(30))
                    .iterator());

    assertThat(read(yaml, YamlTokens::new))
        .as(yaml)
        .isEqualTo(read(yaml, YamlEvents::new))
        .isNotEqualTo(UNREADABLE);
  }

  @Test
  void takesTabsWhereKubectlDoes() {
    assertThat(read("a:\tb\t\n\t\nc: \"d\"\t# note\n", YamlTokens::new))
        .isEqualTo(read("a: b\nc: d\n", YamlEvents::new));
  }

  private static void assertAgreement(String yaml) {
    List<String> expected = read(yaml, YamlEvents::new);
    // YAML 1.2 lets a bare document follow "...", and SnakeYAML does not.
    if (!expected.equals(UNREADABLE) || !yaml.contains("...")) {
      assertThat(read(yaml, YamlTokens::new)).as("<%s>", yaml).isEqualTo(expected);
    }
  }

  private static String randomLines(Random random) {
    StringBuilder yaml = new StringBuilder();
    String lineBreak = pick(random, List.of("\n", "\n", "\r\n", "\r"));
    int indent = 0;
    for (int line = random.nextInt(6); line >= 0; line--) {
      if (random.nextInt(8) == 0) {
        yaml.append(pick(random, WHOLE_LINES));
      } else {
        yaml.append(" ".repeat(indent))
            .append(pick(random, STARTS.subList(0, random.nextBoolean() ? 7 : STARTS.size())))
            .append(pick(random, VALUES.subList(0, random.nextBoolean() ? 7 : VALUES.size())));
      }
      yaml.append(line > 0 || random.nextBoolean() ? lineBreak : "");
      indent = Math.max(0, indent + pick(random, List.of(0, 0, 0, 2, 2, -2, 1)));
    }
    return yaml.toString();
  }

  private static Object randomTree(Random random, int depth) {
    int kind = depth == 0 ? 0 : random.nextInt(3);
    if (kind == 0) {
      return Stream.generate(() -> pick(random, VALUES))
          .limit(random.nextInt(3) == 0 ? 12 : 1)
          .collect(Collectors.joining(random.nextBoolean() ? " " : "\n"));
    }
    Map<String, Object> map = new TreeMap<>();
    for (int size = random.nextInt(5); size > 0; size--) {
      map.put(
          random.nextInt(4) == 0 ? pick(random, VALUES) : "key" + size,
          randomTree(random, depth - 1));
    }
    return kind == 1 ? map : new ArrayList<>(map.values());
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Every token but the null of an empty document, which no caller sees. */
  private static List<String> read(String yaml, Function<YamlText, Tokens> reader) {
    List<String> seen = new ArrayList<>();
    try {
      Tokens tokens = reader.apply(new YamlText(new StringReader(yaml)));
      int depth = 0;
      for (Token token = tokens.next(); token != Token.END_OF_INPUT; token = tokens.next()) {
        depth += token == Token.MAP || token == Token.LIST ? 1 : token == Token.END ? -1 : 0;
        if (token != Token.SCALAR) {
          seen.add(token + " " + tokens.anchor());
        } else if (depth > 0 || tokens.scalar() != null) {
          seen.add(
              tokens.scalar()
                  + " "
                  + (tokens.scalar() instanceof String)
                  + " "
                  + tokens.anchor()
                  + " "
                  + tokens.mergeKey());
        }
      }
      return seen;
    } catch (IOException unreadable) {
      return UNREADABLE;
    }
  }
}
