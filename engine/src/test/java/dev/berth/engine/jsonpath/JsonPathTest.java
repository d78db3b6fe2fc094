package dev.berth.engine.jsonpath;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonPathTest {
  private static final Map<String, Object> STATUS = status();

  private static Map<String, Object> status() {
    Map<String, Object> status =
        new HashMap<>(
            Map.of(
                "job",
                    Map.of(
                        "id",
                        "a1b2",
                        "started",
                        1_700_000_000_000L,
                        "ratio",
                        new BigDecimal("0.50"),
                        "live",
                        true),
                "slots", List.of(10, 20, 30, 40),
                "points",
                    List.of(
                        Map.of("path", "s3://one", "kind", "full", "size", 3),
                        Map.of("path", "s3://two", "kind", "delta", "size", 8, "last", true)),
                "a.b", "dotted",
                "note", Map.of("z", "<x>", "big", 1e21, "count", 1_000_000)));
    status.put("nothing", null);
    return status;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {.job.id}                                  | a1b2
      job-{$.job.id}-{ @.job .live }             | job-a1b2-true
      .job.id                                    | .job.id
      {.job['id']}                               | a1b2
      {['job.id']}                               | a1b2
      {.a\\.b}                                   | dotted
      {.job.started}                             | 1700000000000
      {.note.count}                              | 1000000
      {.job.ratio}                               | 0.5
      {.nothing}                                 | null
      {.note}                                    | {"big":1000000000000000000000,"count":1000000,"z":"\\u003cx\\u003e"}
      {.slots}                                   | [10,20,30,40]
      {.slots[*]}                                | 10 20 30 40
      {.slots[-1]}                               | 40
      {.slots[1:3]}                              | 20 30
      {.slots[::2]}                              | 10 30
      {.slots[:-3]}                              | 10
      {.slots[3, 0]}                             | 40 10
      {.points[0].*}                             | full s3://one 3
      {.points[*]['kind','size']}                | full delta 3 8
      {..path}                                   | s3://one s3://two
      {.points[?(@.kind=="delta")].path}         | s3://two
      {.points[?(@.kind != 'delta')].path}       | s3://one
      {.points[?(@.size>=8.0)].path}             | s3://two
      {.points[?(@.last)].path}                  | s3://two
      ({.points[?(@.kind=="none")].path})        | ()
      {range .points[*]}{.kind}{"\\x3d"}{.size};{end}. | full=3;delta=8;.
      """)
  void givesTheTextOfWhatItSelects(String template, String expected) throws JsonPathException {
    assertThat(JsonPath.parse(template).evaluate(STATUS)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {.job.ID}                          | "ID" is not found
      {.slots[4]}                        | out of range
      {.slots[-5]}                       | out of range
      {.slots[0:2:0]}                    | step must be above 0
      {.job[0]}                          | not a list
      {.points[?(@.size>3)]}             | compare them with 1.0
      {.points[?(@.last==true)]}         | "last" is not found
      {.job.id                           | } is expected at position 9
      {job}                              | 'j' cannot start a step at position 2
      {.slots[x]}                        | ] is expected
      {.points[?(@.kind=~"d")]}          | )] is expected
      {end}                              | has no {range}
      {range .slots[*]}{@}               | has no {end}
      {....id}                           | one .. follows another
      """)
  void saysWhatIsWrong(String template, String message) {
    assertThatThrownBy(() -> JsonPath.parse(template).evaluate(STATUS))
        .isInstanceOf(JsonPathException.class)
        .hasMessageContaining(message);
  }

  @Test
  void refusesTemplatesThatMultiplyOrNestWithoutEnd() {
    assertThatThrownBy(() -> JsonPath.parse("{range @}".repeat(100)))
        .hasMessageContaining("nested");
    assertThatThrownBy(() -> JsonPath.parse("x".repeat(5000))).hasMessageContaining("longer");
    Object deep = "leaf";
    for (int level = 0; level < 40; level++) {
      deep = List.of(deep);
    }
    Map<String, Object> tree = Map.of("deep", deep);
    assertThatThrownBy(() -> JsonPath.parse("{.deep" + "[0,0]".repeat(40) + "}").evaluate(tree))
        .hasMessageContaining("more than a million");
  }

  @Property(tries = 5000, seed = "6")
  void anyTextGivesAResultOrItsOwnError(@ForAll("templates") String template) {
    assertThat(outcome(template)).isEqualTo(outcome(template)).doesNotContain("Whole[", "NULL");
  }

  @Property(tries = 500, seed = "6")
  void anEscapedKeyFindsItsValue(@ForAll("keys") String key) throws JsonPathException {
    String escaped =
        key.chars().mapToObj(letter -> "\\" + (char) letter).collect(Collectors.joining());
    assertThat(JsonPath.parse("{." + escaped + "}").evaluate(Map.of(key, "found")))
        .isEqualTo("found");
  }

  @Provide
  Arbitrary<String> templates() {
    return Arbitraries.of(
            "{",
            "}",
            "}{",
            ".",
            "..",
            ".job",
            ".id",
            ".slots",
            ".points",
            ".kind",
            ".nothing",
            ".*",
            "[",
            "]",
            "[*]",
            "[0]",
            "[?(",
            ")]",
            "@",
            "$",
            ":",
            ",",
            "-",
            "1",
            "2.5",
            "99999999999999999999",
            "'",
            "\"",
            "\\",
            "\\u",
            "==",
            "<",
            "!",
            " ",
            "\n",
            "range ",
            "{end}",
            "true",
            "é")
        .list()
        .ofMaxSize(9)
        .flatMap(
            parts ->
                Arbitraries.of("{%s}", "{.points%s}", "{.points[?(%s)]}", "%s")
                    .map(frame -> frame.replace("%s", String.join("", parts))));
  }

  @Provide
  Arbitrary<String> keys() {
    return Arbitraries.strings().withChars("ab.[]{}$@*, '\"/é").ofMinLength(1).ofMaxLength(12);
  }

  private static String outcome(String template) {
    try {
      return JsonPath.parse(template).evaluate(STATUS);
    } catch (JsonPathException refused) {
      return "error: " + refused.getMessage();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "9007199254740993, 9007199254740993",
    "4.2E+7, 42000000",
    "0.00001, 0.00001",
    "1E+999999, 1E+999999"
  })
  void aNumberKeepsEveryDigit(BigDecimal offset, String printed) throws JsonPathException {
    assertThat(JsonPath.parse("{.offset}").evaluate(Map.of("offset", offset))).isEqualTo(printed);
  }
}
