package dev.berth.benchmarks;

import dev.berth.benchmarks.fleet.ManifestFleet;
import dev.berth.benchmarks.measure.Run;
import dev.berth.benchmarks.measure.Table;
import dev.berth.engine.rules.RuleBook;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** From policies and workloads, instead of from bindings. */
@Command(
    name = "manifests",
    description = "Deployments in YAML, each with its own policy and ConfigMap, on 100 clusters.")
final class Manifests extends Scenario {
  @Parameters(paramLabel = "DEPLOYMENTS", description = "Default: 7500 15000 30000.")
  private List<Integer> sizes = List.of(7_500, 15_000, 30_000);

  @Override
  public Integer call() throws IOException, InterruptedException {
    RuleBook rules = Bench.builtInRules();
    Bench.read(rules, write(3_000));
    Table table =
        Table.of(
            "Manifests",
            "Deployments | Bindings | Pending | Reading and matching, warm | For each | Whole process | Peak memory");
    for (int size : sizes) {
      Path folder = write(size);
      Run matching =
          Run.median(
              bench.runs(),
              () -> {
                long start = System.nanoTime();
                Bench.read(rules, folder);
                return new Run((System.nanoTime() - start) / 1e9, 0);
              });
      Bench.Result whole = bench.time("plan", "-f", folder);
      table.row(
          size,
          whole.count("bindings"),
          whole.count("pending"),
          matching.time(),
          Math.round(matching.seconds() * 1e6 / size) + " us",
          whole.run().time(),
          whole.run().memory());
    }
    return 0;
  }

  private Path write(int deployments) throws IOException {
    Path folder = bench.file("manifests-" + deployments);
    ManifestFleet.write(deployments, bench.seed(), folder);
    return folder;
  }
}
