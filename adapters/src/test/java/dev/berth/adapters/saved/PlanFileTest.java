package dev.berth.adapters.saved;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.input.SnapshotReader;
import dev.berth.adapters.input.Source;
import dev.berth.engine.rules.RuleBook;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanFileTest {
  private static String text(String name) throws IOException {
    try (InputStream in = PlanFileTest.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  private static InputStream stream(String text) {
    return new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8));
  }

  private static SavedPlan released() throws IOException {
    return SavedPlan.read("plan-1.json", stream(text("plan-1.json")));
  }

  private static Snapshot snapshot(String fleet) {
    return SnapshotReader.read(List.of(Source.of("fleet.yaml", stream(fleet))), RuleBook::builtIn);
  }

  @Test
  void aPlanOfVersion1IsWrittenBackWithOnlyTheFieldsAddedSince() throws IOException {
    ByteArrayOutputStream again = new ByteArrayOutputStream();
    released().write(again);
    assertThat(again.toString(StandardCharsets.UTF_8).replaceAll(" *\"restarts\": false,\n", ""))
        .isEqualTo(text("plan-1.json"));
  }

  @Test
  void itsDigestsMatchTheObjectsThatItWasMadeFromAndNoOthers() throws IOException {
    String fleet = text("fleet.yaml");
    assertThat(released().objects()).hasSize(4);
    assertThat(released().stale(snapshot(fleet))).isEmpty();
    assertThat(released().stale(snapshot(fleet.replace("tier: gold", "tier: tin"))))
        .map(ObjectVersion::name)
        .containsExactly("oslo");
  }
}
