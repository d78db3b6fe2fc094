package dev.berth.api.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.input.SnapshotReader;
import dev.berth.adapters.input.Source;
import dev.berth.adapters.rules.RuleLoader;
import dev.berth.api.Fleets;
import dev.berth.engine.model.Share;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.rebalance.BadOperationException;
import dev.berth.engine.rebalance.Budget;
import dev.berth.engine.rebalance.Cooldown;
import dev.berth.engine.rebalance.Goal;
import dev.berth.engine.rebalance.RebalanceOptions;
import dev.berth.engine.rules.RuleBook;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UseCasesTest {
  private static final RuleBook RULES = RuleLoader.load(List.of(), List.of());

  private static Snapshot read(String yaml) {
    return SnapshotReader.read(
        List.of(
            Source.of("fleet", new ByteArrayInputStream(yaml.getBytes(StandardCharsets.UTF_8)))),
        () -> RULES);
  }

  @Test
  void aRebalanceThatNamesNothingPlacesPendingWorkUnderTheDefaultBudget() {
    assertThat(new RebalanceRequest(null, null, null, null, 0, false, null).checked())
        .isEqualTo(
            new RebalanceOptions(
                List.of(Goal.parse("place-pending")), Budget.DEFAULT, Cooldown.DEFAULT));
  }

  @Test
  void aRebalanceWithANegativeBudgetIsRefusedBeforeItRuns() {
    assertThatThrownBy(
            () -> new RebalanceRequest(List.of("level"), null, -1, null, 0, false, 0).checked())
        .isInstanceOf(BadOperationException.class);
  }

  @Test
  void everyOperationRefusesAnInputWithNoCluster() {
    Snapshot empty = read("");
    PlanOptions options = PlanOptions.defaults();
    assertThat(
            List.<ThrowingCallable>of(
                () ->
                    Rebalancing.run(
                        new RebalanceOptions(List.of(Goal.parse("level")), Budget.DEFAULT),
                        empty,
                        RULES,
                        options),
                () -> new DrillRequest(List.of(), true).run(empty, RULES, options),
                () -> new MigrateRequest("a", "b", 10).run(empty, RULES, PlanOptions.defaults()),
                () -> new FailoverRequest(Instant.EPOCH, null).run(empty, RULES, options),
                () -> new OnboardRequest(List.of("a")).run(empty, RULES, options),
                () ->
                    new RulesDiffRequest(
                            List.of(),
                            List.of(),
                            List.of(),
                            List.of("preemption"),
                            Map.of(),
                            null,
                            Instant.EPOCH)
                        .run(rules -> empty, options)))
        .allSatisfy(useCase -> assertThatThrownBy(useCase).hasMessageContaining("has no Cluster"));
  }

  @Test
  void theBaselineDropsOwnRulesButKeepsTheTimeToJudgeBy(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("paris.drl"), Fleets.DENY_PARIS);
    Snapshot tainted =
        read(
            Fleets.STRANDED
                .replace(
                    "metadata: {name: paris}",
                    "metadata: {name: paris}\nspec: {taints: [{key: fire, effect: NoExecute, timeAdded: \"2020-01-01T00:00:00Z\"}]}")
                .replace(
                    "  placement:",
                    "  placement:\n    clusterTolerations: [{key: fire, operator: Exists, effect: NoExecute, tolerationSeconds: 60}]"));
    RuleBook own = RuleLoader.load(List.of(folder), List.of());
    Instant tolerated = Instant.parse("2020-01-01T00:00:30Z");

    assertThat(baseline(tainted, own.at(tolerated)))
        .isEqualTo(baseline(tainted, RULES.at(tolerated)))
        .contains("paris");
    assertThat(baseline(tainted, own)).doesNotContain("paris");
  }

  private static List<String> baseline(Snapshot snapshot, RuleBook rules) {
    return Planning.of(snapshot, rules, SolverChoice.KARMADA)
        .plan(PlanOptions.defaults().withSolver(SolverChoice.KARMADA))
        .decisions()
        .stream()
        .flatMap(each -> each.clusters().stream())
        .map(Share::cluster)
        .toList();
  }
}
