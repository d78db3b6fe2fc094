package dev.berth.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.berth.adapters.input.Snapshot;
import dev.berth.engine.model.Quantity;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A fleet on disk as a solver leaves it, for the commands that start from running work. */
record RunningFleet(Path clusters, Path bindings) {

  /** Afterwards each cluster has {@code room} times as much as it had. */
  static RunningFleet of(Bench bench, Bench.Input input, String solver, double room)
      throws IOException, InterruptedException {
    String name = "running-" + input.name();
    Path bindings = bench.file(name + "-bindings.json");
    bench.once(bindings, "bindings", "plan", "-f", input.path(), "--solver", solver);
    return new RunningFleet(
        bench.write(name + "-clusters.json", surroundings(input, room)), bindings);
  }

  /** The quotas and clusters, the latter without a reported use, so that the bindings count. */
  private static List<JsonNode> surroundings(Bench.Input input, double room) {
    Snapshot snapshot = Bench.read(Bench.builtInRules(), input.path());
    List<JsonNode> objects = new ArrayList<>(snapshot.objects(Bench.CLUSTERS, "Cluster"));
    for (JsonNode cluster : objects) {
      if (cluster.at("/status/resourceSummary") instanceof ObjectNode summary) {
        summary.remove("allocated");
        summary
            .path("allocatable")
            .properties()
            .forEach(amount -> amount.setValue(times(amount.getValue(), room)));
      }
    }
    objects.addAll(snapshot.objects(Bench.POLICIES, "FederatedResourceQuota"));
    return objects;
  }

  private static JsonNode times(JsonNode amount, double factor) {
    BigDecimal scaled =
        Quantity.parse(amount.asText()).value().multiply(BigDecimal.valueOf(factor));
    return factor == 1 ? amount : TextNode.valueOf(scaled.toBigInteger().toString());
  }
}
