package dev.berth.benchmarks;

import dev.berth.adapters.report.Text;
import dev.berth.benchmarks.fleet.Recipe;
import dev.berth.benchmarks.measure.Chart;
import dev.berth.benchmarks.measure.Run;
import dev.berth.benchmarks.measure.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** How time and memory grow with the fleet. */
@Command(
    name = "scale",
    description = "Fleets that are 95%% full, of growing size; draws time against size.")
final class Scale extends Scenario {
  @Parameters(
      paramLabel = "SIZE",
      description =
          "BINDINGSxCLUSTERS. Default: 3000x100 10000x100 30000x100 100000x100 300000x100 30000x1000.")
  private List<String> sizes =
      List.of("3000x100", "10000x100", "30000x100", "100000x100", "300000x100", "30000x1000");

  @Option(
      names = "--solvers",
      split = ",",
      paramLabel = "NAME",
      description = "Default: default,karmada.")
  private List<String> solvers = List.of("default", "karmada");

  @Override
  public Integer call() throws IOException, InterruptedException {
    Table table =
        Table.of("Scale", "Bindings | Clusters | Solver | Placed | Says | Time | Peak memory");
    Chart chart = new Chart("Time against size", "bindings", "seconds, whole process", true);
    for (String size : sizes) {
      int clusters = Recipe.named(size).clusters();
      Path input = bench.input(size).path();
      for (String solver : solvers) {
        Bench.Result result = bench.time("plan", "-f", input, "--solver", solver);
        Run run = result.run();
        int bindings = result.count("bindings");
        table.row(
            bindings, clusters, solver, result.placed(), result.ending(), run.time(), run.memory());
        chart.add(solver + ", " + Text.count(clusters, "cluster"), bindings, run.seconds());
      }
    }
    chart.write(bench.file("time-by-size.svg"));
    return 0;
  }
}
