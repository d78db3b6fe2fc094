package dev.berth.benchmarks;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.input.SnapshotReader;
import dev.berth.adapters.input.Source;
import dev.berth.adapters.report.Text;
import dev.berth.adapters.rules.RuleLoader;
import dev.berth.benchmarks.fleet.PlantedFleet;
import dev.berth.benchmarks.fleet.Recipe;
import dev.berth.benchmarks.measure.Run;
import dev.berth.benchmarks.measure.Table;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.rules.RuleBook;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.SplittableRandom;
import picocli.CommandLine.Option;

/** The options that scenarios share, and how they get a fleet and time {@code ./berth} on it. */
final class Bench {
  static final Path HOME = Path.of(System.getProperty("berth.home", "."));
  static final String BERTH = HOME.resolve("berth").toString();

  /** A fleet on disk. The optimum is empty for a user's own snapshot. */
  record Input(String name, Path path, OptionalInt optimum) {
    Object optimumOrBlank() {
      return optimum.isPresent() ? optimum.getAsInt() : "";
    }
  }

  /** A measured run, with its plan's fields up to the warnings. */
  record Result(Run run, JsonNode plan) {
    int count(String field) {
      return plan.path("summary").path(field).asInt();
    }

    int placed() {
      return count("placed") + count("partial");
    }

    String ending() {
      if (!plan.path("verified").asBoolean()) {
        return "unverified";
      }
      String cut = plan.path("ending").asText().equals("Complete") ? "" : ", cut by time";
      return (count("gap") == 0 ? "optimal" : "at most " + Text.number(count("gap")) + " more")
          + cut;
    }
  }

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "Runs to take the median of. Default: 3.")
  private int runs = 3;

  @Option(names = "--seed", paramLabel = "N", description = "Seeds the generators. Default: 1.")
  private long seed = 1;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "For fleets, plans and charts. Default: benchmarks/target/results.")
  private Path out = HOME.resolve("benchmarks/target/results");

  private boolean primed;

  int runs() {
    return Math.max(1, runs);
  }

  long seed() {
    return seed;
  }

  Path file(String name) throws IOException {
    return Files.createDirectories(out).resolve(name);
  }

  /** A snapshot at that path, or else a generated fleet of that name. */
  Input input(String name) throws IOException {
    Path path = Path.of(name);
    if (Files.exists(path)) {
      return new Input(
          String.valueOf(path.toAbsolutePath().normalize().getFileName()),
          path,
          OptionalInt.empty());
    }
    return generate(Recipe.named(name), name, seed);
  }

  Input generate(Recipe recipe, String name, long fleetSeed) throws IOException {
    PlantedFleet fleet = new PlantedFleet(recipe, fleetSeed);
    Path file = file(name + ".json");
    fleet.write(file);
    return new Input(name, file, OptionalInt.of(fleet.optimum()));
  }

  /** The input's clusters, bindings and quotas, less that many clusters that the seed picks. */
  Input without(Input input, int lost) throws IOException {
    Snapshot snapshot = SnapshotReader.read(List.of(Source.of(input.path())), Bench::builtInRules);
    List<JsonNode> clusters =
        new ArrayList<>(snapshot.objects("cluster.karmada.io/v1alpha1", "Cluster"));
    Collections.shuffle(clusters, new Random(new SplittableRandom(seed).nextLong()));
    ObjectMapper json = new ObjectMapper();
    ObjectNode list = json.createObjectNode().put("apiVersion", "v1").put("kind", "List");
    list.putArray("items")
        .addAll(clusters.stream().skip(lost).toList())
        .addAll(snapshot.objects("policy.karmada.io/v1alpha1", "FederatedResourceQuota"))
        .addAll(snapshot.objects("work.karmada.io/v1alpha2", "ResourceBinding"));
    String name = input.name() + "-less-" + lost;
    Path file = file(name + ".json");
    json.writeValue(file.toFile(), list);
    return new Input(name, file, OptionalInt.empty());
  }

  /** The median of the runs of {@code berth plan}. */
  Result plan(Path input, String... options) throws IOException, InterruptedException {
    Run run = Run.median(runs(), repetition -> planOnce(input, options));
    return new Result(run, head(file("plan.json")));
  }

  /** Prints what an addition to the command changes. */
  void compare(String title, Path input, String addition, String... options)
      throws IOException, InterruptedException {
    Result without = plan(input);
    Result with = plan(input, options);
    Run added = new Run(with.run().seconds() - without.run().seconds(), 0);
    Table table = Table.of(title, "Run", "Placed", "Says", "Time", "Added", "Peak memory");
    table.row(
        "Without",
        without.placed(),
        without.ending(),
        without.run().time(),
        "",
        without.run().memory());
    table.row(
        "With " + addition,
        with.placed(),
        with.ending(),
        with.run().time(),
        added.time(),
        with.run().memory());
  }

  Run planOnce(Path input, String... options) throws IOException, InterruptedException {
    if (!primed) {
      // No measurement should include a build, the archive or the built-in rules' compilation.
      primed = true;
      planOnce(Startup.SAMPLE);
    }
    List<String> command =
        new ArrayList<>(List.of(BERTH, "plan", "-f", input.toString(), "-o", "json"));
    command.addAll(List.of(options));
    return Run.of(command, file("plan.json"));
  }

  static Fleet read(Path input, RuleBook rules) {
    return SnapshotReader.read(List.of(Source.of(input)), () -> rules).fleet();
  }

  static RuleBook builtInRules() {
    return RuleLoader.load(List.of(), List.of());
  }

  private static JsonNode head(Path plan) throws IOException {
    ObjectMapper json = new ObjectMapper();
    ObjectNode head = json.createObjectNode();
    try (JsonParser parser = json.createParser(plan.toFile())) {
      parser.nextToken();
      while (parser.nextToken() == JsonToken.FIELD_NAME
          && !parser.currentName().equals("warnings")) {
        String field = parser.currentName();
        parser.nextToken();
        head.set(field, parser.readValueAsTree());
      }
    }
    return head;
  }
}
