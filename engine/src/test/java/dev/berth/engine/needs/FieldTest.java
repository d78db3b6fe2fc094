package dev.berth.engine.needs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FieldTest {
  @ParameterizedTest
  @CsvSource({
    "memory, 512m, 512Mi",
    "ephemeral-storage, 2048m, 2048Mi",
    "memory, 1288490188800m,",
    "memory, 512M,",
    "memory, 0m,",
    "cpu, 512m,"
  })
  void aFewMillibytesAreTakenForASlip(String resource, String amount, String meant) {
    List<Fault> faults = new ArrayList<>();
    Field.root(Map.of(resource, amount), faults::add).resources();
    String doubt = "is " + amount + ", in thousandths of a byte; did you mean " + meant + "?";
    assertThat(faults)
        .isEqualTo(meant == null ? List.of() : List.of(new Fault(resource, doubt, false)));
  }
}
