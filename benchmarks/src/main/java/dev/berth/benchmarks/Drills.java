package dev.berth.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.berth.benchmarks.measure.Run;
import dev.berth.benchmarks.measure.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** How long it takes to lose every cluster of a full fleet in turn. */
@Command(
    name = "drill",
    description = "Places a fleet, then times berth drill on it. Exit 1 past 20 s.")
final class Drills implements Callable<Integer> {
  private static final int TARGET_SECONDS = 20;
  private static final ObjectMapper JSON = new ObjectMapper();

  @Mixin private final Bench bench = new Bench();

  @Parameters(
      arity = "0..1",
      paramLabel = "FLEET",
      description = "A snapshot or a size. Default: 5000x40.")
  private String fleet = "5000x40";

  @Override
  public Integer call() throws IOException, InterruptedException {
    Bench.Input input = bench.input(fleet);
    List<String> command = RunningFleet.of(bench, input, "default", 1).command(List.of("drill"));
    Path result = bench.file("drill.json");
    Run run = Run.median(bench.runs(), repetition -> Run.of(command, result));

    JsonNode report = JSON.readTree(result.toFile());
    Table.of(
            "Drill",
            "Fleet",
            "Losses",
            "Survived",
            "Quotas",
            "Excess workloads",
            "Time",
            "Peak memory")
        .row(
            input.name(),
            report.at("/summary/tried").asInt(),
            report.at("/summary/survived").asInt(),
            report.at("/recommendation/quotas").size(),
            report.at("/recommendation/excess").size(),
            run.time(),
            run.memory());
    return run.seconds() <= TARGET_SECONDS ? 0 : 1;
  }
}
