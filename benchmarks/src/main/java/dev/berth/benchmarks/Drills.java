package dev.berth.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.input.SnapshotReader;
import dev.berth.adapters.input.Source;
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
    String berth = Bench.HOME.resolve("berth").toString();
    Path bindings = bench.file("drill-bindings.json");
    Run.of(List.of(berth, "plan", "-f", input.path().toString(), "-o", "bindings"), bindings);
    Path result = bench.file("drill.json");
    List<String> command =
        List.of(
            berth,
            "drill",
            "-f",
            surroundings(input).toString(),
            bindings.toString(),
            "-o",
            "json");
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

  /** The quotas and clusters, the latter without a reported use, so that the bindings count. */
  private Path surroundings(Bench.Input input) throws IOException {
    Snapshot snapshot = SnapshotReader.read(List.of(Source.of(input.path())), Bench::builtInRules);
    List<JsonNode> clusters = snapshot.objects("cluster.karmada.io/v1alpha1", "Cluster");
    for (JsonNode cluster : clusters) {
      if (cluster.at("/status/resourceSummary") instanceof ObjectNode summary) {
        summary.remove("allocated");
      }
    }
    ObjectNode list = JSON.createObjectNode().put("apiVersion", "v1").put("kind", "List");
    list.putArray("items")
        .addAll(clusters)
        .addAll(snapshot.objects("policy.karmada.io/v1alpha1", "FederatedResourceQuota"));
    Path file = bench.file("drill-clusters.json");
    JSON.writeValue(file.toFile(), list);
    return file;
  }
}
