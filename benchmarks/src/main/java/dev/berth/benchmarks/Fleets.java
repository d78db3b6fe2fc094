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
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** How many each solver places, and how soon. */
@Command(
    name = "fleets",
    description = "Berth beside the Karmada baseline and CP-SAT; draws placed against time.")
final class Fleets implements Callable<Integer> {
  private static final String EXACT = "cp-sat";

  @Mixin private final Bench bench = new Bench();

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
            "Fleet",
            "Optimum",
            "Solver",
            "Placed",
            "Validly one at a time",
            "Says",
            "Time",
            "Peak memory");
    for (String name : fleets) {
      Bench.Input input = lost == 0 ? bench.input(name) : bench.without(bench.input(name), lost);
      String optimum =
          input.optimum().isPresent() ? ", optimum " + Text.number(input.optimum().getAsInt()) : "";
      Chart chart =
          new Chart(
              input.name() + optimum,
              "seconds since the process started",
              "bindings placed",
              false);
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

  private void berth(Bench.Input input, String solver, Table table, Chart chart)
      throws IOException, InterruptedException {
    Bench.Result result = bench.plan(input.path(), "--solver", solver);
    boolean baseline = solver.equals(SolverChoice.KARMADA.name());
    table.row(
        input.name(),
        input.optimumOrBlank(),
        solver,
        result.placed(),
        baseline ? "" : result.placed() - result.count("gain"),
        result.ending(),
        result.run().time(),
        result.run().memory());
    chart.add(
        baseline ? "karmada (unverified)" : "berth " + solver,
        result.run().seconds(),
        result.placed());
  }

  private void peer(Bench.Input input, String peer, Table table)
      throws IOException, InterruptedException {
    // With exec, the memory that is measured is the peer's and not the shell's.
    List<String> command = List.of("sh", "-c", "exec " + peer, "peer", input.path().toString());
    Path output = bench.file("peer.txt");
    Run run = Run.median(bench.runs(), repetition -> Run.of(command, output));
    table.row(input.name(), input.optimumOrBlank(), peer, "", "", "", run.time(), run.memory());
  }

  private void exact(Bench.Input input, Table table, Chart chart)
      throws IOException, InterruptedException {
    ExactProcess.Result result =
        ExactProcess.run(input.path(), exactSeconds, bench.file("cp-sat.txt"));
    table.row(
        input.name(),
        input.optimumOrBlank(),
        EXACT,
        result.placed(),
        "",
        result.proved() ? "optimal" : "cut by time",
        result.run().time(),
        result.run().memory());
    // Its first, nearly empty plans would flatten the part of the chart that matters.
    result.steps().stream()
        .filter(step -> step.placed() >= 0.8 * result.placed())
        .forEach(step -> chart.add(EXACT, step.seconds(), step.placed()));
    chart.add(EXACT, result.run().seconds(), result.placed());
  }
}
