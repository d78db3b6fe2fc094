package dev.berth.engine.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuantityTextTest {
  @ParameterizedTest
  @CsvSource({
    "126750m, 126.75, 126750m",
    "0.5, 500m, 500m",
    "2k, 2000, 2k",
    "1536Mi, 1.5Gi, 1536Mi",
    "981400027136, 914Gi, 981400027136",
    "1500M, 1.5G, 1500M",
    "1025Mi, 1025Mi, 1025Mi",
    "-1500m, -1.5, -1500m"
  })
  void peopleAndStoredObjectsEachHaveTheirSpelling(String given, String text, String canonical) {
    assertThat(Quantity.parse(given)).hasToString(text);
    assertThat(Quantity.parse(given).canonical()).isEqualTo(canonical);
  }

  @ParameterizedTest
  @CsvSource({
    "935834Mi, 913Gi, 914Gi",
    "11000001Ki, 10.25Gi, 10.5Gi",
    "1073741825, 1Gi, 1025Mi",
    "126751m, 126.751, 126.751"
  })
  void longAmountsAreRoundedOneWay(String given, String down, String up) {
    assertThat(Quantity.parse(given).roundedDown()).hasToString(down);
    assertThat(Quantity.parse(given).roundedUp()).hasToString(up);
  }

  @Property(tries = 500, seed = "13")
  void theTextIsExactAndRoundingKeepsItsSide(
      @ForAll @LongRange(min = 0, max = 1L << 50) long number,
      @ForAll @IntRange(min = -2, max = 3) int scale,
      @ForAll boolean binary) {
    Quantity quantity = Quantity.of(BigDecimal.valueOf(number, scale), binary);
    assertThat(Quantity.parse(quantity.toString()))
        .isEqualTo(quantity)
        .isBetween(quantity.roundedDown(), quantity.roundedUp());
  }
}
