package dev.berth.engine.rules;

import static dev.berth.engine.kit.Fleets.DEPLOYMENT;
import static dev.berth.engine.kit.Fleets.cluster;
import static dev.berth.engine.kit.Fleets.dynamic;
import static dev.berth.engine.kit.Fleets.workload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Reference;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The cluster lists Deployments and nothing else. */
class CoreApiDependencyTest {
  private static final ResourceType SECRET = new ResourceType("v1", "Secret");

  private static Decision decide(Workload.Builder workload) {
    return Scenario.of(cluster("a", "cpu=8").apisKnown(true).apis(Set.of(DEPLOYMENT)), workload)
        .decision("web");
  }

  private static Workload.Builder naming(ResourceType type) {
    return workload("web", 1, "cpu=1", dynamic())
        .references(List.of(new Reference(type, "key", Map.of(), Map.of())));
  }

  @Test
  void aCoreDependencyClosesNoCluster() {
    assertThat(decide(naming(SECRET)).status()).isEqualTo(Status.PLACED);
  }

  @Test
  void anyOtherDependencyNeedsItsApi() {
    assertThat(decide(naming(new ResourceType("example.com/v1", "Key"))).rule())
        .isEqualTo("api-enablement");
  }

  @Test
  void aCoreObjectWithItsOwnPolicyNeedsItsApi() {
    assertThat(decide(workload("web", 1, "cpu=1", dynamic()).type(SECRET)).rule())
        .isEqualTo("api-enablement");
  }
}
