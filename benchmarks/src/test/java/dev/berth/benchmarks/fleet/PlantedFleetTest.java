package dev.berth.benchmarks.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.input.SnapshotReader;
import dev.berth.adapters.input.Source;
import dev.berth.adapters.rules.RuleLoader;
import dev.berth.benchmarks.exact.ExactModel;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.rules.RuleBook;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PlantedFleetTest {
  @TempDir Path folder;

  private static Snapshot read(Path path) {
    return SnapshotReader.read(List.of(Source.of(path)), PlantedFleetTest::rules);
  }

  private static RuleBook rules() {
    return RuleLoader.load(List.of(), List.of());
  }

  static List<Recipe> recipes() {
    return Recipe.STANDARD;
  }

  @ParameterizedTest
  @MethodSource("recipes")
  void theOptimumIsWhatCpSatProves(Recipe full) throws IOException {
    Recipe small = new Recipe(full.name(), 4, 16, full.fill(), full.kinds(), full.contended());
    PlantedFleet planted = new PlantedFleet(small, 3);
    planted.write(folder.resolve("fleet.json"));
    Snapshot snapshot = read(folder);
    Fleet fleet = snapshot.fleet();
    ExactModel.Solution best =
        new ExactModel(fleet, rules().evaluate(fleet))
            .solve(Duration.ofSeconds(60), 1, placed -> {});

    assertThat(snapshot.warnings()).isEmpty();
    assertThat(best.proved()).isTrue();
    assertThat(best.layouts()).hasSize(planted.optimum());
    assertThat(fleet.workloads().size() > planted.optimum()).isEqualTo(full.contended());
  }

  @Test
  void theSeedAloneDecides() {
    Recipe recipe = Recipe.named("50x5");
    assertThat(new PlantedFleet(recipe, 1).objects().toList())
        .isEqualTo(new PlantedFleet(recipe, 1).objects().toList())
        .isNotEqualTo(new PlantedFleet(recipe, 2).objects().toList());
  }

  @Test
  void nodesAreTiedToTheirClusters() throws IOException {
    new PlantedFleet(Recipe.named("10x3"), 1).write(folder.resolve("fleet.json"));
    NodeExports.write(3, 7, 1, folder);
    assertThat(read(folder).fleet().clusters())
        .hasSize(3)
        .allMatch(each -> each.nodes().size() == 7);
  }

  @Test
  void eachDeploymentHasItsOwnPolicyAndConfigMap() throws IOException {
    ManifestFleet.write(10, 1, folder);
    Snapshot snapshot = read(folder);
    assertThat(snapshot.warnings()).isEmpty();
    assertThat(snapshot.fleet().workloads())
        .hasSize(20)
        .filteredOn(each -> each.requiredBy().size() == 1)
        .hasSize(10);
  }
}
