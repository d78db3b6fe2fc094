package dev.berth.benchmarks;

import dev.berth.adapters.report.Text;
import dev.berth.benchmarks.fleet.Recipe;
import dev.berth.benchmarks.measure.Chart;
import dev.berth.benchmarks.measure.Run;
import dev.berth.benchmarks.measure.Table;
import dev.berth.engine.plan.SolverChoice;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** How many each solver places, and how soon. */
@Command(
    name = "fleets",
    description = "Berth beside the Karmada baseline and CP-SAT; draws placed against time.")
final class Fleets extends Scenario {
  private static final String EXACT = "cp-sat";

  @Parameters(
      paramLabel = "FLEET",
      description =
          "A snapshot, a size such as 30000x100, or roomy, tight, few-large, groups, spread or quotas. Default: those six.")
  private List<String> fleets = Recipe.STANDARD.stream().map(Recipe::name).toList();

  @Option(
      names = "--solvers",
      split = ",",
      paramLabel = "NAME",
      description = "Any that berth takes, or cp-sat. Default: karmada,default,cp-sat.")
  private List<String> solvers = List.of("karmada", "default", EXACT);

  @Option(
      names = "--exact-seconds",
      paramLabel = "N",
      description = "CP-SAT's limit for its one run. Default: 10.")
  private int exactSeconds = 10;

  @Option(
      names = "--peer",
      paramLabel = "COMMAND",
      description = "Also times this shell command, in which $1 is the fleet's file. Repeatable.")
  private List<String> peers = List.of();

  @Option(
      names = "--without",
      paramLabel = "N",
      description = "Makes each fleet overfull by taking out N clusters, which --seed picks.")
  private int lost;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Table table =
        Table.of(
            "Placed and time",
            "Fleet | Optimum | Solver | Placed | Validly one at a time | Says | Time | Peak memory");
    for (String name : fleets) {
      Bench.Input input = lost == 0 ? bench.input(name) : bench.without(bench.input(name), lost);
      String optimum =
          input.optimum().isPresent() ? ", optimum " + Text.number(input.optimum().getAsInt()) : "";
      String title = input.name() + optimum;
      Chart chart = new Chart(title, "seconds since the process started", "bindings placed", false);
      for (String solver : solvers) {
        if (solver.equals(EXACT)) {
          exact(input, table, chart);
        } else {
          berth(input, solver, table, chart);
        }
      }
      for (String peer : peers) {
        peer(input, peer, table);
      }
      chart.write(bench.file("placed-" + input.name() + ".svg"));
    }
    return 0;
  }

  private static void row(
      Table table,
      Bench.Input input,
      String solver,
      Object placed,
      Object alone,
      String says,
      Run run) {
    Object optimum = input.optimum().isPresent() ? input.optimum().getAsInt() : "";
    table.row(input.name(), optimum, solver, placed, alone, says, run.time(), run.memory());
  }

  private void berth(Bench.Input input, String solver, Table table, Chart chart)
      throws IOException, InterruptedException {
    Bench.Result result = bench.time("plan", "-f", input.path(), "--solver", solver);
    boolean baseline = solver.equals(SolverChoice.KARMADA.name());
    Object alone = baseline ? "" : result.placed() - result.count("gain");
    row(table, input, solver, result.placed(), alone, result.ending(), result.run());
    String series = baseline ? "karmada (unverified)" : "berth " + solver;
    chart.add(series, result.run().seconds(), result.placed());
  }

  private void peer(Bench.Input input, String peer, Table table)
      throws IOException, InterruptedException {
    // With exec, the memory that is measured is the peer's and not the shell's.
    List<String> command = List.of("sh", "-c", "exec " + peer, "peer", input.path().toString());
    Path output = bench.file("peer.txt");
    Run run = Run.median(bench.runs(), () -> Run.of(command, output));
    row(table, input, peer, "", "", "", run);
  }

  private void exact(Bench.Input input, Table table, Chart chart)
      throws IOException, InterruptedException {
    ExactProcess.Result result =
        ExactProcess.run(input.path(), exactSeconds, bench.file("cp-sat.txt"));
    String says = result.proved() ? "optimal" : "cut by time";
    row(table, input, EXACT, result.placed(), "", says, result.run());
    // Its first, nearly empty plans would flatten the part of the chart that matters.
    result.steps().stream()
        .filter(step -> step.placed() >= 0.8 * result.placed())
        .forEach(step -> chart.add(EXACT, step.seconds(), step.placed()));
    chart.add(EXACT, result.run().seconds(), result.placed());
  }
}
