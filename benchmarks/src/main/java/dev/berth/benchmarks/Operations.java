package dev.berth.benchmarks;

import dev.berth.benchmarks.measure.Run;
import dev.berth.benchmarks.measure.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** How the time of each rebalance goal, and of a drill, grows with the fleet. */
@Command(
    name = "operations",
    description = "Goals and a drill on a placed fleet with 30%% more room, and on a larger one.")
final class Operations implements Callable<Integer> {
  private static final double ROOM = 1.3;

  @Mixin private final Bench bench = new Bench();

  @Option(names = "--small", paramLabel = "FLEET", description = "Default: 3000x100.")
  private String small = "3000x100";

  @Option(names = "--large", paramLabel = "FLEET", description = "Default: 30000x100.")
  private String large = "30000x100";

  @Parameters(
      paramLabel = "GOAL",
      description = "A goal, or drill for the loss of each region. Default: all that name nothing.")
  private List<String> goals =
      List.of(
          "place-pending",
          "fix-drift",
          "level",
          "consolidate",
          "survive=cluster",
          "survive=region",
          "drill");

  @Override
  public Integer call() throws IOException, InterruptedException {
    RunningFleet smaller = RunningFleet.of(bench, bench.input(small), "default", ROOM);
    RunningFleet larger = RunningFleet.of(bench, bench.input(large), "default", ROOM);
    Table table = Table.of("Operations", "Goal", small, large, "Ratio", "Peak memory");
    for (String goal : goals) {
      Run few = time(smaller, goal);
      Run many = time(larger, goal);
      table.row(
          goal,
          few.time(),
          many.time(),
          String.format(Locale.ROOT, "%.1f", many.seconds() / few.seconds()),
          many.memory());
    }
    return 0;
  }

  private Run time(RunningFleet fleet, String goal) throws IOException, InterruptedException {
    List<String> command =
        fleet.command(
            goal.equals("drill")
                ? List.of("drill", "--lose", "region")
                : List.of("rebalance", "--goal", goal));
    Path result = bench.file("operation.json");
    return Run.median(bench.runs(), repetition -> Run.of(command, result));
  }
}
