package dev.berth.engine.explain;

import static dev.berth.engine.kit.Fleets.cluster;
import static dev.berth.engine.kit.Fleets.dynamic;
import static dev.berth.engine.kit.Fleets.only;
import static dev.berth.engine.kit.Fleets.placement;
import static dev.berth.engine.kit.Fleets.shares;
import static dev.berth.engine.kit.Fleets.workload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What older schedulers have left, and what Karmada's webhook will say. */
class BesideKarmadaTest {
  /** Of 7 at 6:3:1, the exact shares are 4.2, 2.1 and 0.7, and Webster's are 4, 2 and 1. */
  @ParameterizedTest
  @CsvSource({"a:4 b:2 c:1, 0", "a:5 b:2, 0", "a:4 b:3, 0", "a:6 b:1, 1", "a:3 b:3 c:1, 1"})
  void anyRoundingOfTheWeightsIsSettled(String running, int drift) {
    Placement.Builder weighted =
        placement(Strategy.WEIGHTED)
            .staticWeights(
                List.of(
                    new Placement.StaticWeight(only("a"), 6),
                    new Placement.StaticWeight(only("b"), 3),
                    new Placement.StaticWeight(only("c"), 1)));

    Decision decision =
        Scenario.of(
                cluster("a", "cpu=50"),
                cluster("b", "cpu=50"),
                cluster("c", "cpu=50"),
                workload("web", 7, "cpu=1", weighted)
                    .placementChanged(false)
                    .clusters(shares(running)))
            .decision("web");

    assertThat(decision.status()).isEqualTo(Status.KEPT);
    assertThat(decision.drift()).hasSize(drift);
  }

  /** Both run 5 replicas of 2 cpu, under a quota of 13. */
  @ParameterizedTest
  @CsvSource({"4, 5, 18", "3, 3, 16", "1, 5,", "4, 1,", "5, 5,"})
  void aShrinkThatTheWebhookRefusesSaysSo(int web, int api, Integer left) {
    Decision decision =
        Scenario.of(
                cluster("a", "cpu=50"),
                new Quota("test", "team", Resources.parse("cpu=13,pods=1"), List.of()),
                workload("web", web, "cpu=2", dynamic())
                    .placementChanged(false)
                    .clusters(shares("a:5")),
                workload("api", api, "cpu=2", dynamic())
                    .placementChanged(false)
                    .clusters(shares("a:5")))
            .decision("web");

    assertThat(decision.clusters()).isEqualTo(shares("a:" + web));
    assertThat(decision.consequences())
        .hasSize(left == null ? 0 : 1)
        .allMatch(each -> each.endsWith("the quota test/team: it leaves " + left + " cpu of 13"));
  }
}
