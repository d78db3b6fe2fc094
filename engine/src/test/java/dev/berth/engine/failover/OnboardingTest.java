package dev.berth.engine.failover;

import static dev.berth.engine.failover.Stage.settled;
import static dev.berth.engine.failover.Stage.site;
import static dev.berth.engine.kit.Fleets.fleet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.engine.kit.Fleets;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rebalance.BadOperationException;
import dev.berth.engine.rules.RuleBook;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OnboardingTest {
  private static Workload.Builder addOn(String name, int cpu, String after) {
    return settled(
            Fleets.workload(name, 1, "cpu=" + cpu, Fleets.placement(Strategy.DUPLICATED)), "old:1")
        .annotations(after.isEmpty() ? Map.of() : Map.of("berth.dev/after", after));
  }

  private static OnboardingPlan onboard(Object... workloads) {
    Fleet fleet =
        fleet(
            Stream.concat(Stream.of(site("old", 99), site("new", 8)), Stream.of(workloads))
                .toArray());
    return Onboarding.plan(fleet, RuleBook.builtIn(), List.of("new"), PlanOptions.defaults());
  }

  private static List<String> waves(OnboardingPlan plan) {
    return plan.waves().stream()
        .map(
            wave ->
                wave.stream().map(each -> each.workload().name()).collect(Collectors.joining(" ")))
        .toList();
  }

  @Test
  void wavesFollowTheOrderAndTheRestComesLast() {
    assertThat(
            waves(
                onboard(
                    addOn("app", 1, ""),
                    addOn("alerts", 1, "metrics, cni"),
                    addOn("metrics", 1, "cni"),
                    addOn("cni", 1, ""))))
        .containsExactly("cni", "metrics", "alerts", "app");
  }

  @Test
  void aCycleIsNamedWithoutWhatOnlyWaitsForIt() {
    assertThatThrownBy(
            () ->
                onboard(
                    addOn("a", 1, "b"), addOn("b", 1, "c"), addOn("c", 1, "d"), addOn("d", 1, "b")))
        .isInstanceOf(BadOperationException.class)
        .hasMessageEndingWith("cycle: test/b after test/c after test/d after test/b");
  }

  @Test
  void whatWaitsForSomethingThatDoesNotFitIsLeftOut() {
    OnboardingPlan plan =
        onboard(
            addOn("cni", 9, ""),
            addOn("metrics", 1, "cni"),
            addOn("alerts", 1, "metrics"),
            addOn("app", 1, "typo"));

    assertThat(waves(plan)).containsExactly("app");
    assertThat(plan.leftOut())
        .map(each -> each.workload().name())
        .containsExactly("alerts", "cni", "metrics");
    assertThat(plan.operation().plan().warnings())
        .containsExactly("test/app comes after test/typo, which is not in the input");
  }

  @Test
  void pendingWorkThatGoesElsewhereIsNotPartOfIt() {
    OnboardingPlan plan =
        onboard(
            Fleets.workload("far", 1, "cpu=1", Fleets.oneCluster().affinity(Fleets.only("old"))),
            Fleets.workload("near", 1, "cpu=1", Fleets.oneCluster().affinity(Fleets.only("new"))));

    assertThat(waves(plan)).containsExactly("near");
    assertThat(plan.operation().plan().decisions())
        .map(Decision::changed)
        .containsExactly(false, true);
  }
}
