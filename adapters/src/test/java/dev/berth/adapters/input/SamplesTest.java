package dev.berth.adapters.input;

import static dev.berth.adapters.input.Inputs.bytes;
import static dev.berth.adapters.input.Inputs.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.adapters.binding.BindingsWriter;
import dev.berth.engine.Planner;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SamplesTest {
  static List<String> samples() {
    return Samples.names();
  }

  @ParameterizedTest
  @MethodSource("samples")
  void givesItsExpectedPlanWithNoWarning(String name) {
    Snapshot snapshot = Samples.read(name);

    assertThat(plan(name, snapshot).decisions())
        .map(SamplesTest::line)
        .containsExactlyElementsOf(
            Samples.text(Samples.folder(name).resolve("expected.txt")).lines().toList());
    assertThat(snapshot.warnings()).isEmpty();
    assertThat(Samples.text(Samples.folder(name).resolve("README.md")))
        .contains("./berth plan -f samples/" + name);
  }

  @ParameterizedTest
  @MethodSource("samples")
  void planningItsBindingsAgainMovesNothing(String name) throws IOException {
    Snapshot first = Samples.read(name);
    ByteArrayOutputStream bindings = new ByteArrayOutputStream();
    BindingsWriter.write(first, plan(name, first), bindings);
    List<Source> again = new ArrayList<>(List.of(bytes("bindings.json", bindings.toByteArray())));
    for (String kind :
        List.of(
            "cluster.karmada.io/v1alpha1 Cluster",
            "policy.karmada.io/v1alpha1 FederatedResourceQuota")) {
      first
          .objects(kind.substring(0, kind.indexOf(' ')), kind.substring(kind.indexOf(' ') + 1))
          .forEach(each -> again.add(Source.of(kind, each)));
    }

    Plan second = plan(name, read(again.toArray(Source[]::new)));

    assertThat(second.decisions())
        .hasSameSizeAs(first.fleet().workloads())
        .noneMatch(Decision::changed);
    assertThat(bindings.toString(StandardCharsets.UTF_8)).doesNotContain("not-a-real-key");
  }

  @ParameterizedTest
  @ValueSource(strings = {"stranded-batch", "training-together"})
  void oneAtATimeSchedulingPlacesOneFewer(String name) {
    assertThat(plan(name, Samples.read(name)).gain()).isEqualTo(1);
  }

  @Test
  void theBurstReportsTheGrowthThatItReliesOn() {
    Plan plan = plan("burst-to-autoscaler", Samples.read("burst-to-autoscaler"));

    assertThat(plan.clusters()).map(use -> use.growth().amount("cpu")).containsExactly(12.0, 0.0);
  }

  private static Plan plan(String name, Snapshot snapshot) {
    return Planner.plan(
        snapshot.fleet(), Samples.rules(name).evaluate(snapshot.fleet()), PlanOptions.defaults());
  }

  private static String line(Decision decision) {
    String status = decision.status().name();
    StringJoiner line =
        new StringJoiner(" ")
            .add(decision.workload().toString())
            .add(status.charAt(0) + status.substring(1).toLowerCase(Locale.ROOT));
    if (decision.workload().hasPlacement()) {
      decision.clusters().forEach(share -> line.add(share.toString()));
    } else {
      line.add("follows").add(String.join(" ", decision.follows()));
    }
    return line.toString();
  }
}
