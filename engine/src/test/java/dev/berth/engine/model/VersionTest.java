package dev.berth.engine.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VersionTest {
  @ParameterizedTest
  @CsvSource({
    "1.9, 1.29, -1",
    "1.30, 1.3, 1",
    "v1.29.0-gke.100, 1.29, 0",
    "1.29, 1.29.1, -1",
    "10, 1, 1"
  })
  void partsCompareAsNumbers(String one, String other, int order) {
    assertThat(Integer.signum(Version.of(one).compareTo(Version.of(other)))).isEqualTo(order);
    assertThat(Version.of(one).equals(Version.of(other))).isEqualTo(order == 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "latest", "1,29", "1.x"})
  void otherTextIsRefused(String text) {
    assertThatIllegalArgumentException().isThrownBy(() -> Version.of(text));
  }
}
