package dev.berth.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.input.SnapshotReader;
import dev.berth.adapters.input.Source;
import dev.berth.benchmarks.measure.Run;
import dev.berth.engine.model.Quantity;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A fleet on disk as a solver leaves it, for the commands that start from running work. */
record RunningFleet(Path clusters, Path bindings) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Afterwards each cluster has {@code room} times as much as it had. */
  static RunningFleet of(Bench bench, Bench.Input input, String solver, double room)
      throws IOException, InterruptedException {
    Path bindings = bench.file("running-" + input.name() + "-bindings.json");
    Run.of(
        List.of(
            Bench.BERTH,
            "plan",
            "-f",
            input.path().toString(),
            "--solver",
            solver,
            "-o",
            "bindings"),
        bindings);
    Path clusters = bench.file("running-" + input.name() + "-clusters.json");
    JSON.writeValue(clusters.toFile(), surroundings(input, room));
    return new RunningFleet(clusters, bindings);
  }

  /** The quotas and clusters, the latter without a reported use, so that the bindings count. */
  private static JsonNode surroundings(Bench.Input input, double room) {
    Snapshot snapshot = SnapshotReader.read(List.of(Source.of(input.path())), Bench::builtInRules);
    List<JsonNode> clusters = snapshot.objects("cluster.karmada.io/v1alpha1", "Cluster");
    for (JsonNode cluster : clusters) {
      if (cluster.at("/status/resourceSummary") instanceof ObjectNode summary) {
        summary.remove("allocated");
        summary
            .path("allocatable")
            .properties()
            .forEach(amount -> amount.setValue(times(amount.getValue(), room)));
      }
    }
    ObjectNode list = JSON.createObjectNode().put("apiVersion", "v1").put("kind", "List");
    list.putArray("items")
        .addAll(clusters)
        .addAll(snapshot.objects("policy.karmada.io/v1alpha1", "FederatedResourceQuota"));
    return list;
  }

  private static JsonNode times(JsonNode amount, double factor) {
    BigDecimal scaled =
        Quantity.parse(amount.asText()).value().multiply(BigDecimal.valueOf(factor));
    return factor == 1 ? amount : TextNode.valueOf(scaled.toBigInteger().toString());
  }

  /** The command line that runs {@code berth} on this fleet, with JSON as its output. */
  List<String> command(List<String> arguments) {
    List<String> command = new ArrayList<>(List.of(Bench.BERTH));
    command.addAll(arguments);
    command.addAll(List.of("-o", "json", "-f", clusters.toString(), bindings.toString()));
    return command;
  }
}
