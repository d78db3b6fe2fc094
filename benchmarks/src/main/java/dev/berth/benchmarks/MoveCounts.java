package dev.berth.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.adapters.report.Json;
import dev.berth.benchmarks.exact.FewestMoves;
import dev.berth.benchmarks.fleet.Recipe;
import dev.berth.benchmarks.measure.Table;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.rules.RuleBook;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** How few moves the goal place-pending needs, beside an exact solver. */
@Command(
    name = "moves",
    description =
        "The moves of place-pending beside SCIP's, which starts from Berth's plan, on fragmented fleets. Exit 1 unless each is within 5%% of SCIP's bound.")
final class MoveCounts extends Scenario {
  private static final double TOLERANCE = 1.05;

  @Parameters(
      paramLabel = "SNAPSHOT",
      description = "Fleets of your own, with running and pending work.")
  private List<Path> snapshots = List.of();

  @Option(
      names = "--count",
      paramLabel = "N",
      description = "Generated fleets, as one at a time leaves them. Default: 10.")
  private int count = 10;

  @Option(
      names = "--exact-seconds",
      paramLabel = "N",
      description = "SCIP's limit for each fleet. Its answers are kept in --out. Default: 30.")
  private int exactSeconds = 30;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Table table =
        Table.of("Moves", "Fleet | Left pending | Berth | Its bound | SCIP | Its bound | Time");
    boolean met = true;
    for (Path snapshot : snapshots) {
      met &= compare(String.valueOf(snapshot.getFileName()), List.of(snapshot), table);
    }
    for (long seed = bench.seed(); seed < bench.seed() + count; seed++) {
      Bench.Input input = bench.generate(Recipe.PLATFORM, "platform-" + seed, seed);
      RunningFleet fleet = RunningFleet.of(bench, input, "karmada", 1);
      met &= compare(input.name(), List.of(fleet.clusters(), fleet.bindings()), table);
    }
    return met ? 0 : 1;
  }

  private boolean compare(String name, List<Path> files, Table table)
      throws IOException, InterruptedException {
    Stream<?> command = Stream.of("rebalance", "--goal", "place-pending", "-f");
    Bench.Result result = bench.time(Stream.concat(command, files.stream()).toArray());
    JsonNode operation = result.output();
    int pending = result.count("pending");
    int moves = operation.path("moves").asInt();
    int bound = operation.path("movesBound").asInt();
    FewestMoves.Result exact = exact(files, operation);
    table.row(name, pending, moves, bound, exact.moves(), exact.bound(), result.run().time());
    return pending == 0 && moves <= TOLERANCE * exact.bound() && bound <= exact.moves();
  }

  private FewestMoves.Result exact(List<Path> files, JsonNode operation) throws IOException {
    CRC32 content = new CRC32();
    for (Path file : files) {
      content.update(Files.readAllBytes(file));
    }
    Path kept = bench.file("scip-" + content.getValue() + "-" + exactSeconds + "s.json");
    if (!Files.exists(kept)) {
      RuleBook rules = Bench.builtInRules();
      Fleet fleet = Bench.read(rules, files.toArray(Path[]::new)).fleet();
      Map<WorkloadId, List<String>> known = new HashMap<>();
      for (JsonNode entry : operation.path("placements")) {
        known.put(
            new WorkloadId(entry.path("namespace").asText(), entry.path("name").asText()),
            entry.path("clusters").findValuesAsText("name"));
      }
      Json.MAPPER.writeValue(
          kept.toFile(),
          new FewestMoves(fleet, rules.evaluate(fleet), known)
              .solve(Duration.ofSeconds(exactSeconds)));
    }
    return Json.MAPPER.readValue(kept.toFile(), FewestMoves.Result.class);
  }
}
