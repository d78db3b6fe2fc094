package dev.berth.benchmarks;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.input.SnapshotReader;
import dev.berth.adapters.input.Source;
import dev.berth.adapters.report.Json;
import dev.berth.adapters.report.KubeList;
import dev.berth.adapters.report.Text;
import dev.berth.adapters.rules.RuleLoader;
import dev.berth.benchmarks.fleet.PlantedFleet;
import dev.berth.benchmarks.fleet.Recipe;
import dev.berth.benchmarks.measure.Run;
import dev.berth.benchmarks.measure.Table;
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
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The options that scenarios share, and how they get a fleet and time {@code ./berth} on it. */
final class Bench {
  static final Path HOME = Path.of(System.getProperty("berth.home", "."));
  static final String BERTH = HOME.resolve("berth").toString();
  static final String CLUSTERS = "cluster.karmada.io/v1alpha1";
  static final String POLICIES = "policy.karmada.io/v1alpha1";

  /** A fleet on disk. The optimum is empty for a user's own snapshot. */
  record Input(String name, Path path, OptionalInt optimum) {}

  /** A measured run, and what it printed. Of a plan, that is the fields up to the warnings. */
  record Result(Run run, JsonNode output) {
    int count(String field) {
      return output.path("summary").path(field).asInt();
    }

    int placed() {
      return count("placed") + count("partial");
    }

    String ending() {
      if (!output.path("verified").asBoolean()) {
        return "unverified";
      }
      String cut = output.path("ending").asText().equals("Complete") ? "" : ", cut by time";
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
      String own = String.valueOf(path.toAbsolutePath().normalize().getFileName());
      return new Input(own, path, OptionalInt.empty());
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
    Snapshot snapshot = read(builtInRules(), input.path());
    List<JsonNode> clusters = new ArrayList<>(snapshot.objects(CLUSTERS, "Cluster"));
    Collections.shuffle(clusters, new Random(new SplittableRandom(seed).nextLong()));
    List<JsonNode> objects = new ArrayList<>(clusters.stream().skip(lost).toList());
    objects.addAll(snapshot.objects(POLICIES, "FederatedResourceQuota"));
    objects.addAll(snapshot.objects("work.karmada.io/v1alpha2", "ResourceBinding"));
    String name = input.name() + "-less-" + lost;
    return new Input(name, write(name + ".json", objects), OptionalInt.empty());
  }

  Path write(String name, List<JsonNode> objects) throws IOException {
    return Files.write(file(name), Json.bytes(KubeList.of(objects)));
  }

  /** The median of the runs of {@code berth} with these arguments, and JSON as its output. */
  Result time(Object... arguments) throws IOException, InterruptedException {
    Path output = file(arguments[0] + ".json");
    Run run = Run.median(runs(), () -> once(output, "json", arguments));
    boolean plan = arguments[0].equals("plan");
    return new Result(run, plan ? head(output) : Json.MAPPER.readTree(output.toFile()));
  }

  /** Runs {@code berth} with these arguments, and its output in that format going to the file. */
  Run once(Path output, String format, Object... arguments)
      throws IOException, InterruptedException {
    prime();
    List<String> command = new ArrayList<>(List.of(BERTH));
    Stream.of(arguments).map(Object::toString).forEach(command::add);
    command.addAll(List.of("-o", format));
    return Run.of(command, output);
  }

  /** No measurement should include a build, the archive or the built-in rules' compilation. */
  void prime() throws IOException, InterruptedException {
    if (!primed) {
      primed = true;
      once(file("plan.json"), "json", "plan", "-f", Startup.SAMPLE);
    }
  }

  /** Prints what one more option changes of a plan. */
  void compare(String title, Path input, String addition, String option, Path value)
      throws IOException, InterruptedException {
    Result without = time("plan", "-f", input);
    Result with = time("plan", "-f", input, option, value);
    Run added = new Run(with.run().seconds() - without.run().seconds(), 0);
    Table table = Table.of(title, "Run | Placed | Says | Time | Added | Peak memory");
    row(table, "Without", without, "");
    row(table, "With " + addition, with, added.time());
  }

  private static void row(Table table, String name, Result result, String added) {
    Run run = result.run();
    table.row(name, result.placed(), result.ending(), run.time(), added, run.memory());
  }

  Run planOnce(Path input, Path rules) throws IOException, InterruptedException {
    return once(file("plan.json"), "json", "plan", "-f", input, "--rules", rules);
  }

  static Snapshot read(RuleBook rules, Path... inputs) {
    return SnapshotReader.read(Stream.of(inputs).map(Source::of).toList(), () -> rules);
  }

  static RuleBook builtInRules() {
    return RuleLoader.load(List.of(), List.of());
  }

  private static JsonNode head(Path plan) throws IOException {
    ObjectNode head = Json.MAPPER.createObjectNode();
    try (JsonParser parser = Json.MAPPER.createParser(plan.toFile())) {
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
