package dev.berth.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.adapters.report.Json;
import dev.berth.benchmarks.measure.Run;
import dev.berth.benchmarks.measure.Table;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** How the time of each rebalance goal, and of a drill, grows with the fleet. */
@Command(
    name = "operations",
    description = "Each goal and a drill on a placed fleet, and on a larger one.")
final class Operations extends Scenario {

  @Option(names = "--small", paramLabel = "FLEET", description = "Default: 3000x100.")
  private String small = "3000x100";

  @Option(names = "--large", paramLabel = "FLEET", description = "Default: 30000x100.")
  private String large = "30000x100";

  @Option(
      names = "--room",
      paramLabel = "FACTOR",
      description = "By how much the clusters grow once all is placed. Default: 1.3.")
  private double room = 1.3;

  @Parameters(
      paramLabel = "GOAL",
      description =
          "A goal, drain for that of the first cluster, or drill for the loss of each region. Default: all.")
  private List<String> goals =
      List.of(
          "place-pending",
          "fix-drift",
          "unstick",
          "failback",
          "drain",
          "level",
          "consolidate",
          "cost",
          "survive=cluster",
          "survive=zone",
          "survive=region",
          "drill");

  @Override
  public Integer call() throws IOException, InterruptedException {
    RunningFleet smaller = priced(small);
    RunningFleet larger = priced(large);
    Table table =
        Table.of(
            "Operations",
            "Goal | %s | %s | Ratio | Peak memory | Moves | Ending".formatted(small, large));
    for (String goal : goals) {
      Run few = time(smaller, goal).run();
      Bench.Result result = time(larger, goal);
      Run many = result.run();
      table.row(
          goal,
          few.time(),
          many.time(),
          String.format(Locale.ROOT, "%.1f", many.seconds() / few.seconds()),
          many.memory(),
          result.output().path("moves").asText(),
          result.output().path("ending").asText());
    }
    return 0;
  }

  /** It starts as one at a time leaves it, so that some work is pending. */
  private RunningFleet priced(String name) throws IOException, InterruptedException {
    RunningFleet fleet = RunningFleet.of(bench, bench.input(name), "karmada", room);
    JsonNode list = Json.MAPPER.readTree(fleet.clusters().toFile());
    SplittableRandom random = new SplittableRandom(bench.seed());
    for (JsonNode object : list.path("items")) {
      double cpu = random.nextDouble(0.02, 0.05);
      double memory = random.nextDouble(0.003, 0.006);
      double gpu = random.nextDouble(1, 3);
      String prices =
          String.format(
              Locale.ROOT, "cpu=%.4f, memory=%.4f, nvidia.com/gpu=%.2f", cpu, memory, gpu);
      object.withObject("/metadata/annotations").put("berth.dev/prices", prices);
    }
    Json.MAPPER.writeValue(fleet.clusters().toFile(), list);
    return fleet;
  }

  private Bench.Result time(RunningFleet fleet, String goal)
      throws IOException, InterruptedException {
    String first =
        Json.MAPPER.readTree(fleet.clusters().toFile()).at("/items/0/metadata/name").asText();
    Stream<?> command =
        switch (goal) {
          case "drill" -> Stream.of("drill", "--lose", "region");
          case "drain" -> Stream.of("rebalance", "--goal", "drain=" + first);
          case "cost" -> Stream.of("rebalance", "--goal", goal, "--library", "cost");
          default -> Stream.of("rebalance", "--goal", goal);
        };
    return bench.time(
        Stream.concat(command, Stream.of("-f", fleet.clusters(), fleet.bindings())).toArray());
  }
}
