package dev.berth.api.mcp;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.adapters.input.SnapshotReader;
import dev.berth.adapters.rules.RuleLoader;
import dev.berth.api.app.DrillRequest;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rebalance.Budget;
import dev.berth.engine.rebalance.Goal;
import dev.berth.engine.rebalance.RebalanceOptions;
import dev.berth.engine.rules.RuleBook;
import java.util.List;
import org.junit.jupiter.api.Test;

class FileFleetTest {
  @Test
  void aFleetWithNoClusterIsNeitherRebalancedNorDrilled() {
    RuleBook rules = RuleLoader.load(List.of(), List.of());
    FileFleet empty =
        new FileFleet(SnapshotReader.read(List.of(), () -> rules), rules, PlanOptions.defaults());
    RebalanceOptions level = new RebalanceOptions(List.of(Goal.parse("level")), Budget.UNLIMITED);

    assertThatThrownBy(() -> empty.rebalance(level)).hasMessageContaining("has no Cluster");
    assertThatThrownBy(() -> empty.drill(new DrillRequest(List.of(), false)))
        .hasMessageContaining("has no Cluster");
  }
}
