package dev.berth.adapters.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.adapters.input.KubeObject;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Taint;
import dev.berth.engine.rules.RuleBook;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class InterpreterTest {
  @Test
  void aClusterWithAMalformedAnnotationIsClosedButStaysWhereItIs() {
    Cluster cluster =
        Interpreter.cluster(
            KubeObject.served(
                Map.of(
                    "apiVersion",
                    "cluster.karmada.io/v1alpha1",
                    "kind",
                    "Cluster",
                    "metadata",
                    Map.of("name", "oslo", "annotations", Map.of("berth.dev/headroom", "lots")),
                    "spec",
                    Map.of(
                        "region",
                        "north",
                        "taints",
                        List.of(Map.of("key", "gpu", "effect", "NoSchedule"))))),
            RuleBook::builtIn);
    assertThat(cluster.region()).isEqualTo("north");
    assertThat(cluster.taints()).extracting(Taint::key).containsExactly("gpu");
    assertThat(cluster.apisKnown()).isTrue();
    assertThat(cluster.apis()).isEmpty();
  }
}
