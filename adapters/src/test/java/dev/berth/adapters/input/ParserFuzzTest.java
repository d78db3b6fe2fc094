package dev.berth.adapters.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.model.Expression;
import dev.berth.engine.model.LabelSelector;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Resources;
import dev.berth.engine.needs.Fault;
import dev.berth.engine.needs.Field;
import dev.berth.engine.needs.Sizes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The parsers that Berth has of its own take any text: they give a value or name a fault. */
class ParserFuzzTest {
  private static final List<String> PIECES =
      List.of(
          "0",
          "1",
          "9",
          "999999999999999999",
          ".",
          "-",
          "+",
          "e",
          "E",
          "E999",
          "e-999",
          "i",
          "m",
          "Mi",
          "Ei",
          "g",
          "kb",
          "n",
          " ",
          "=",
          ",",
          "cpu",
          "/",
          "٣",
          "\0",
          "😀",
          "_",
          "a.b");

  @Property(tries = 200, seed = "1")
  void aQuantityIsRefusedOrPrintsAsItself(@ForAll long seed) {
    for (String text : texts(seed)) {
      Quantity quantity;
      try {
        quantity = Quantity.parse(text);
      } catch (IllegalArgumentException refused) {
        assertThat(refused)
            .isExactlyInstanceOf(IllegalArgumentException.class)
            .hasMessageContaining("quantity");
        continue;
      }
      assertThat(Quantity.parse(quantity.toString()))
          .as(text)
          .isEqualTo(quantity)
          .hasSameHashCodeAs(quantity);
      assertThat(quantity.units("cpu") - quantity.unitsRoundedDown("cpu"))
          .as(text)
          .isBetween(0L, 1L);
    }
  }

  @Property(tries = 200, seed = "2")
  void aResourceListIsRefusedOrPrintsAsItself(@ForAll long seed) {
    for (String text : texts(seed)) {
      Resources resources;
      try {
        resources = Resources.parse("cpu=" + text);
      } catch (IllegalArgumentException refused) {
        assertThat(refused).isExactlyInstanceOf(IllegalArgumentException.class);
        continue;
      }
      assertThat(Resources.parse(resources.toString())).as(text).isEqualTo(resources);
    }
  }

  @Property(tries = 200, seed = "3")
  void sizesCountsAndTimesAreNeverNegativeAndFaultInsteadOfThrowing(@ForAll long seed) {
    for (String text : texts(seed)) {
      List<Fault> faults = new ArrayList<>();
      Field field = Field.root(text, faults::add);

      assertThat(Sizes.flink(field)).as(text).isGreaterThanOrEqualTo(Quantity.ZERO);
      assertThat(Sizes.share(Sizes.spark(field, "1g"), field.number(0.1), "1"))
          .as(text)
          .isGreaterThan(Quantity.ZERO);
      assertThat(field.count(1)).as(text).isNotNegative();
      assertThat(Times.read(field)).as(text).isNull();
      assertThat(faults).as(text).isNotEmpty();
    }
  }

  @Property(tries = 200, seed = "4")
  void aSelectorThatWarnsMatchesNothing(@ForAll long seed) {
    Random random = new Random(seed);
    List<String> texts = texts(seed);
    for (int i = 2; i < texts.size(); i++) {
      String key = random.nextBoolean() ? "app" : texts.get(i);
      String value = texts.get(i - 1);
      String operator =
          List.of("In", "NotIn", "Exists", "DoesNotExist", "Gt", texts.get(i - 2))
              .get(random.nextInt(6));
      List<String> values = random.nextBoolean() ? List.of(value) : List.of();
      List<Fault> faults = new ArrayList<>();

      LabelSelector selector =
          Selectors.labels(
              Field.root(
                  Map.of(
                      "matchExpressions",
                      List.of(Map.of("key", key, "operator", operator, "values", values))),
                  faults::add));

      // A sound expression tells an object with the label from one without it.
      int matches =
          (selector.matches(Map.of(key, value)) ? 1 : 0) + (selector.matches(Map.of()) ? 1 : 0);
      assertThat(matches).as("%s %s %s", key, operator, values).isEqualTo(faults.isEmpty() ? 1 : 0);
      assertThat(new Expression(key, Expression.Operator.GT, List.of(value)).holdsFor(value))
          .isFalse();
    }
  }

  @Test
  @Timeout(60)
  void veryLongTextIsRefused() {
    for (String piece : PIECES) {
      String text = piece.repeat(200_000) + "!";
      List<Fault> faults = new ArrayList<>();
      Field field = Field.root(text, faults::add);

      assertThat(List.of(field.quantity(), Sizes.flink(field), Sizes.spark(field, "0")))
          .containsOnly(Quantity.ZERO);
      assertThat(field.count(7)).isEqualTo(7);
      assertThat(faults).hasSize(4);
      assertThat(Selectors.isLabelKey(text + "/a")).isFalse();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "2048m, 2Gi, 2Gi",
    "2G, 2Gi, 2Gi",
    "2 gb, 2Gi, 2Gi",
    "1.5g, 1536Mi, 1536Mi",
    "512, 512, 512Mi"
  })
  void sizesArePowersOf1024(String text, String forFlink, String forSpark) {
    assertThat(Sizes.flink(Trees.ignoringFaults(text))).isEqualTo(Quantity.parse(forFlink));
    assertThat(Sizes.spark(Trees.ignoringFaults(text), "0")).isEqualTo(Quantity.parse(forSpark));
  }

  private static List<String> texts(long seed) {
    Random random = new Random(seed);
    return Stream.generate(
            () ->
                random
                    .ints(1 + random.nextInt(5), 0, random.nextBoolean() ? 16 : PIECES.size())
                    .mapToObj(PIECES::get)
                    .collect(Collectors.joining()))
        .limit(100)
        .toList();
  }
}
