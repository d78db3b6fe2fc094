package dev.berth.api.overview;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.berth.adapters.loop.FleetState;
import dev.berth.api.service.Json;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Node;
import dev.berth.engine.model.NodeGrade;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Taint;
import dev.berth.engine.model.Workload;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The clusters and quotas, and how the workloads stand. */
public final class FleetOverview {
  private final FleetState state;
  private final List<Quota> quotas;
  private final Tally tally = new Tally();
  private final Map<String, Integer> residents = new HashMap<>();

  /** What each namespace with a quota uses of each cluster. */
  private final Map<String, Map<String, Use>> quotaUse = new HashMap<>();

  /** Workloads share few sizes, so counting by size saves most of the arithmetic. */
  private record Use(Map<Resources, Long> units) {
    Resources total() {
      return units.entrySet().stream()
          .map(each -> each.getKey().times(each.getValue()))
          .reduce(Resources.NONE, Resources::plus);
    }
  }

  public FleetOverview(FleetState state) {
    this.state = state;
    quotas = state.quotas();
    quotas.forEach(quota -> quotaUse.put(quota.namespace(), new HashMap<>()));
    for (FleetState.Entry entry : state.bindings().values()) {
      tally.add(entry.latest());
      count(entry.workload());
    }
  }

  private void count(Workload workload) {
    Map<String, Use> byCluster = quotaUse.get(workload.namespace());
    for (Share share : workload.clusters()) {
      residents.merge(share.cluster(), 1, Integer::sum);
      if (byCluster != null) {
        byCluster
            .computeIfAbsent(share.cluster(), first -> new Use(new HashMap<>()))
            .units
            .merge(
                workload.requests(), (long) workload.needs().unitsOf(share.replicas()), Long::sum);
      }
    }
  }

  public void writeFields(JsonGenerator out) throws IOException {
    tally.writeStates(out);
    tally.writeCauses(out);
    out.writeArrayFieldStart("clusters");
    for (Cluster cluster : state.clusters()) {
      write(cluster, out);
    }
    out.writeEndArray();
    out.writeArrayFieldStart("quotas");
    for (Quota quota : quotas) {
      write(quota, out);
    }
    out.writeEndArray();
  }

  private void write(Cluster cluster, JsonGenerator out) throws IOException {
    out.writeStartObject();
    out.writeStringField("name", cluster.name());
    out.writeStringField("provider", cluster.provider());
    out.writeStringField("region", cluster.region());
    Json.strings("zones", cluster.zones(), out);
    labels(cluster.labels(), out);
    out.writeBooleanField("ready", cluster.ready());
    out.writeBooleanField("cordoned", cluster.cordoned());
    out.writeBooleanField("terminating", cluster.terminating());
    taints(cluster.taints(), out);
    out.writeNumberField("workloads", residents.getOrDefault(cluster.name(), 0));
    out.writeNumberField("nodes", cluster.nodes().size());
    out.writeArrayFieldStart("grades");
    for (NodeGrade grade : cluster.grades()) {
      if (grade.grade() == NodeGrade.UNCOUNTED) {
        continue;
      }
      out.writeStartObject();
      out.writeNumberField("grade", grade.grade());
      out.writeNumberField("nodes", grade.count());
      Json.resources("free", grade.offer(), out);
      out.writeEndObject();
    }
    out.writeEndArray();
    if (cluster.capacityKnown()) {
      Json.resources("allocatable", cluster.allocatable(), out);
    }
    Json.resources("used", cluster.used(), out);
    Json.resources("reserved", state.reserved(cluster.name()), out);
    Json.resources(
        "setAside",
        state.setAside().map(each -> each.amounts().get(cluster.name())).orElse(Resources.NONE),
        out);
    out.writeEndObject();
  }

  private void write(Quota quota, JsonGenerator out) throws IOException {
    Map<String, Use> byCluster = quotaUse.getOrDefault(quota.namespace(), Map.of());
    out.writeStartObject();
    out.writeStringField("namespace", quota.namespace());
    out.writeStringField("name", quota.name());
    Json.resources("limit", Quota.asRequested(quota.overall()), out);
    Json.resources(
        "used",
        byCluster.values().stream().map(Use::total).reduce(Resources.NONE, Resources::plus),
        out);
    out.writeArrayFieldStart("clusters");
    for (Quota.Assignment assignment : quota.staticAssignments()) {
      Use use = byCluster.get(assignment.cluster());
      out.writeStartObject();
      out.writeStringField("name", assignment.cluster());
      Json.resources("limit", Quota.asRequested(assignment.hard()), out);
      Json.resources("used", use == null ? Resources.NONE : use.total(), out);
      out.writeEndObject();
    }
    out.writeEndArray();
    out.writeEndObject();
  }

  public static void write(Node node, JsonGenerator out) throws IOException {
    out.writeStartObject();
    out.writeStringField("name", node.name());
    labels(node.labels(), out);
    taints(node.taints(), out);
    Json.resources("free", node.free(), out);
    out.writeEndObject();
  }

  private static void taints(List<Taint> taints, JsonGenerator out) throws IOException {
    Json.strings("taints", taints.stream().map(Taint::toString).toList(), out);
  }

  static void labels(Map<String, String> labels, JsonGenerator out) throws IOException {
    out.writeObjectFieldStart("labels");
    for (Map.Entry<String, String> label : labels.entrySet()) {
      out.writeStringField(label.getKey(), label.getValue());
    }
    out.writeEndObject();
  }
}
