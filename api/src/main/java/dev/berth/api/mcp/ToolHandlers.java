package dev.berth.api.mcp;

import static dev.berth.adapters.report.ListViews.mapped;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.adapters.input.Source;
import dev.berth.adapters.report.Json;
import dev.berth.adapters.report.PlacementDocument;
import dev.berth.adapters.report.StatusCounts;
import dev.berth.adapters.rules.ExplanationReport;
import dev.berth.adapters.rules.WorkloadNames;
import dev.berth.api.app.DrillRequest;
import dev.berth.api.app.RebalanceRequest;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each tool of {@code tools.yaml} answers. The arguments have passed its schema. */
record ToolHandlers(FleetView fleet) {
  private static final int MOST_STAYING = 20;

  private record FleetSummary(
      String basis,
      FleetTotals summary,
      List<String> warnings,
      List<WaitingCount> causes,
      List<ClusterSummary> clusters) {}

  private record FleetTotals(
      int clusters,
      int bindings,
      @JsonUnwrapped StatusCounts statuses,
      long adrift,
      Resources allocatable,
      Resources used) {}

  private record ClusterSummary(
      String name,
      String region,
      List<String> zones,
      List<String> taints,
      @Nullable Resources allocatable,
      Resources used) {}

  private record Cause(Status status, String cause, String rule) {}

  private record WaitingCount(@JsonUnwrapped Cause cause, long bindings) {}

  private record PendingList(
      List<PlacementDocument> placements, int total, List<WaitingCount> causes) {}

  private record Attempt(List<String> warnings, List<PlacementDocument> placements) {}

  ToolResult answer(String tool, JsonNode arguments) {
    return switch (tool) {
      case "summarise_fleet" -> summary();
      case "list_pending" -> pending(arguments);
      case "explain_workload" -> explanation(arguments);
      case "try_manifest" -> attempt(arguments);
      case "run_drill" -> drill(arguments);
      case "preview_rebalance" -> rebalance(arguments);
      default -> throw new IllegalArgumentException("nothing answers the tool " + tool);
    };
  }

  private ToolResult summary() {
    FleetView.Decided decided = fleet.decided();
    List<Cluster> clusters = fleet.clusters();
    List<Decision> decisions = decided.decisions();
    FleetTotals totals =
        new FleetTotals(
            clusters.size(),
            decisions.size(),
            StatusCounts.of(decisions),
            decisions.stream().filter(each -> !each.drift().isEmpty()).count(),
            sum(clusters, Cluster::allocatable),
            sum(clusters, Cluster::used));
    ObjectNode body =
        tree(
            new FleetSummary(
                fleet.basis(),
                totals,
                decided.warnings(),
                causes(waiting(decided).toList()),
                mapped(clusters, ToolHandlers::cluster)));
    return new ToolResult(body, "clusters", "list_pending has the bindings behind the causes.");
  }

  private static Resources sum(List<Cluster> clusters, Function<Cluster, Resources> part) {
    return clusters.stream()
        .filter(Cluster::capacityKnown)
        .map(part)
        .reduce(Resources.NONE, Resources::plus)
        .roundedUp();
  }

  private static ClusterSummary cluster(Cluster cluster) {
    return new ClusterSummary(
        cluster.name(),
        cluster.region(),
        cluster.zones(),
        mapped(cluster.taints(), Object::toString),
        cluster.capacityKnown() ? cluster.allocatable().roundedUp() : null,
        cluster.used().roundedUp());
  }

  private static Stream<Decision> waiting(FleetView.Decided decided) {
    return decided.decisions().stream()
        .filter(each -> each.status() != Status.PLACED && each.status() != Status.KEPT);
  }

  /** The commonest first. */
  private static List<WaitingCount> causes(List<Decision> waiting) {
    Map<Cause, Long> counts =
        waiting.stream()
            .map(each -> new Cause(each.status(), each.cause(), each.rule()))
            .collect(
                Collectors.groupingBy(
                    Function.identity(), LinkedHashMap::new, Collectors.counting()));
    return counts.entrySet().stream()
        .map(each -> new WaitingCount(each.getKey(), each.getValue()))
        .sorted(Comparator.comparingLong(WaitingCount::bindings).reversed())
        .toList();
  }

  private ToolResult pending(JsonNode arguments) {
    List<Decision> waiting =
        waiting(fleet.decided())
            .filter(each -> passes(arguments.path("namespace"), each.workload().namespace()))
            .filter(each -> passes(arguments.path("rule"), each.rule()))
            .sorted(Comparator.comparingInt(Decision::priority).reversed())
            .toList();
    ObjectNode body =
        tree(
            new PendingList(
                mapped(waiting, PlacementDocument::of), waiting.size(), causes(waiting)));
    return new ToolResult(body, "placements", "namespace and rule narrow the list.");
  }

  private static boolean passes(JsonNode filter, String value) {
    return filter.isMissingNode() || filter.asText().equals(value);
  }

  private ToolResult explanation(JsonNode arguments) {
    Workload workload = find(arguments.path("workload").asText());
    var explanation = fleet.explain(workload);
    ObjectNode body = tree(ExplanationReport.document(explanation));
    JsonNode wanted = arguments.path("cluster");
    ArrayNode clusters = body.withArrayProperty("clusters");
    clusters.removeIf(each -> !passes(wanted, each.path("name").asText()));
    if (clusters.isEmpty() && !wanted.isMissingNode()) {
      throw new ToolException("the explanation has no cluster " + wanted);
    }
    sort(clusters, ToolHandlers::obstacleRank);
    return new ToolResult(body, "clusters", "cluster asks about one cluster.");
  }

  /** Its own clusters, then those with no obstacle or only passing ones, then the rest. */
  private static int obstacleRank(JsonNode cluster) {
    if (cluster.path("chosen").asBoolean()) {
      return 0;
    }
    JsonNode obstacles = cluster.path("obstacles");
    return obstacles.valueStream().allMatch(each -> each.path("curable").asBoolean()) ? 1 : 2;
  }

  private Workload find(String name) {
    List<Workload> all = fleet.decided().decisions().stream().map(Decision::workload).toList();
    return WorkloadNames.find(Fleet.of(List.of(), all, List.of()), name);
  }

  private ToolResult attempt(JsonNode arguments) {
    byte[] manifest = arguments.path("manifest").asText().getBytes(StandardCharsets.UTF_8);
    FleetView.Decided decided =
        fleet.attempt(Source.of("manifest", new ByteArrayInputStream(manifest)));
    ObjectNode body =
        tree(new Attempt(decided.warnings(), mapped(decided.decisions(), PlacementDocument::of)));
    if (decided.decisions().isEmpty()) {
      body.withArrayProperty("warnings")
          .insert(0, "nothing to place: send a binding, or a workload that a policy selects");
    }
    return new ToolResult(body, "placements", "Or try fewer objects at once.");
  }

  private ToolResult drill(JsonNode arguments) {
    FleetView.Document drill =
        fleet.drill(
            new DrillRequest(
                arguments.path("lose").valueStream().map(JsonNode::asText).toList(),
                arguments.path("quotas").asBoolean()));
    ObjectNode body = tree(drill.content());
    ArrayNode losses = body.withArrayProperty("losses");
    sort(losses, loss -> -loss.path("stranded").asInt());
    for (JsonNode loss : losses) {
      // Only a stranded workload has this field.
      sort(loss.withArrayProperty("workloads"), each -> each.has("crowdedOut") ? 0 : 1);
    }
    return new ToolResult(
        body,
        "losses",
        "Name a single loss to see more of it. " + drill.whole() + " has everything.");
  }

  private ToolResult rebalance(JsonNode arguments) {
    JsonNode fields = arguments.<ObjectNode>deepCopy().without(List.of("limit", "offset"));
    FleetView.Document rebalance =
        fleet.rebalance(Json.MAPPER.convertValue(fields, RebalanceRequest.class).checked());
    ObjectNode body = tree(rebalance.content());
    JsonNode waves = body.path("waves");
    body.retain(
        "ending",
        "summary",
        "cost",
        "warnings",
        "moves",
        "movesBound",
        "dips",
        "restarts",
        "goals",
        "notes");
    if (body.get("cost") instanceof ObjectNode cost) {
      cost.retain("before", "after", "bound", "gap", "byRule", "curve");
    }
    for (JsonNode goal : body.path("goals")) {
      List<JsonNode> staying = goal.path("staying").valueStream().toList();
      ((ObjectNode) goal)
          .put("stayingInAll", staying.size())
          .putArray("staying")
          .addAll(staying.subList(0, Math.min(staying.size(), MOST_STAYING)));
    }
    body.put("waves", waves.size()).put("wholePlan", rebalance.whole());
    ArrayNode steps = body.putArray("steps");
    for (int wave = 0; wave < waves.size(); wave++) {
      for (JsonNode move : waves.get(wave).path("moves")) {
        steps.addObject().put("wave", wave + 1).setAll((ObjectNode) move);
      }
    }
    return new ToolResult(body, "steps", rebalance.whole() + " has everything.");
  }

  private static void sort(ArrayNode array, ToIntFunction<JsonNode> rank) {
    List<JsonNode> sorted = array.valueStream().sorted(Comparator.comparingInt(rank)).toList();
    array.removeAll().addAll(sorted);
  }

  private static ObjectNode tree(Object document) {
    return Json.read(Json.bytes(document), ObjectNode.class);
  }
}
