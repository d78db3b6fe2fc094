package dev.berth.adapters.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.model.Workload;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** An input that is large enough to be read on several threads reads as a small one does. */
class LargeInputTest {
  private static final int BINDINGS = 6000;

  private static Source bindings(IntFunction<String> spec) {
    String binding =
        """
    {"apiVersion": "work.karmada.io/v1alpha2", "kind": "ResourceBinding",
     "metadata": {"namespace": "shop", "name": "b%04d"},
     "spec": {"resource": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "d"}, %s}}
    """;
    return Inputs.file(
        "in.json",
        IntStream.range(0, BINDINGS)
            .mapToObj(i -> binding.formatted(i, spec.apply(i)))
            .collect(Collectors.joining()));
  }

  @Test
  void keepsEachBindingAndEachWarning() {
    Snapshot snapshot =
        Inputs.read(
            bindings(i -> "\"replicas\": " + i + (i % 5500 == 7 ? "" : ", \"placement\": {}")));

    assertThat(snapshot.fleet().workloads().stream().map(Workload::replicas).toList())
        .isEqualTo(IntStream.range(0, BINDINGS).boxed().toList());
    assertThat(snapshot.warnings())
        .anyMatch(each -> each.contains("shop/b0007, shop/b5507: has no spec.placement"));
  }

  @Test
  void listsTheFirstProblemsInOrder() {
    List<String> problems = Inputs.problems(bindings(i -> "\"replicas\": " + (i < 4500 ? 1 : -1)));

    assertThat(problems).hasSize(1001).endsWith("stopped after too many problems");
    assertThat(problems.get(0)).contains("b4500");
    assertThat(problems.get(999)).contains("b5499");
  }
}
