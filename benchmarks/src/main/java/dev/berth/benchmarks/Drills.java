package dev.berth.benchmarks;

import dev.berth.benchmarks.measure.Run;
import dev.berth.benchmarks.measure.Table;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** How long it takes to lose every cluster of a full fleet in turn. */
@Command(
    name = "drill",
    description = "Places a fleet, then times berth drill on it. Exit 1 past 20 s.")
final class Drills extends Scenario {
  private static final int TARGET_SECONDS = 20;

  @Parameters(
      arity = "0..1",
      paramLabel = "FLEET",
      description = "A snapshot or a size. Default: 5000x40.")
  private String fleet = "5000x40";

  @Override
  public Integer call() throws IOException, InterruptedException {
    Bench.Input input = bench.input(fleet);
    RunningFleet running = RunningFleet.of(bench, input, "default", 1);
    Bench.Result result = bench.time("drill", "-f", running.clusters(), running.bindings());
    Run run = result.run();
    Table.of("Drill", "Fleet | Losses | Survived | Quotas | Excess workloads | Time | Peak memory")
        .row(
            input.name(),
            result.count("tried"),
            result.count("survived"),
            result.output().at("/recommendation/quotas").size(),
            result.output().at("/recommendation/excess").size(),
            run.time(),
            run.memory());
    return run.seconds() <= TARGET_SECONDS ? 0 : 1;
  }
}
