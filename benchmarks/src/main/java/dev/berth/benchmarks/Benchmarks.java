package dev.berth.benchmarks;

import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** {@code benchmarks/run}. */
@Command(
    name = "benchmarks/run",
    description = "Runs one scenario, or with none given: startup, exactness and fleets.",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    usageHelpWidth = 100,
    subcommands = {
      Fleets.class,
      Scale.class,
      Exactness.class,
      MoveCounts.class,
      Startup.class,
      Warm.class,
      Serve.class,
      Queue.class,
      Live.class,
      Manifests.class,
      Migrate.class,
      Nodes.class,
      Drills.class,
      Replays.class,
      Operations.class,
      UserRules.class,
      Micro.class
    })
public final class Benchmarks implements Callable<Integer> {
  private Benchmarks() {}

  public static void main(String[] args) {
    CommandLine line =
        new CommandLine(new Benchmarks())
            .setExecutionExceptionHandler(
                (failure, command, parsed) -> {
                  System.err.println("error: " + failure);
                  return 3;
                });
    System.exit(line.execute(args));
  }

  @Override
  public Integer call() throws Exception {
    int worst = 0;
    for (Callable<Integer> scenario : List.of(new Startup(), new Exactness(), new Fleets())) {
      worst = Math.max(worst, scenario.call());
    }
    return worst;
  }
}
