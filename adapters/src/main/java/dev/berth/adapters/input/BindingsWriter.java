package dev.berth.adapters.input;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import dev.berth.engine.model.Component;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Topology;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.needs.Field;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.Status;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a plan as the List of bindings that karmada-scheduler would leave behind. */
public final class BindingsWriter {
  private static final String SCHEDULED = "Scheduled";

  private final Function<WorkloadId, Binding> sources;
  private final Map<WorkloadId, Decision> decisions = new HashMap<>();
  private final Memo<String> annotations = new Memo<>(AppliedPlacements::annotationFor);

  BindingsWriter(Function<WorkloadId, Binding> sources, List<Decision> all) {
    this.sources = sources;
    all.forEach(decision -> decisions.put(decision.workload().id(), decision));
  }

  /** Writes JSON, the same bytes for the same plan, and leaves the stream open. */
  public static void write(Snapshot snapshot, Plan plan, OutputStream out) throws IOException {
    write(plan, new BindingsWriter(snapshot::source, plan.decisions())::after, out);
  }

  /** Like {@link #write}, and the bindings that have an entry gain its eviction tasks. */
  public static void write(
      Snapshot snapshot,
      Plan plan,
      Map<WorkloadId, List<Map<String, Object>>> tasks,
      OutputStream out)
      throws IOException {
    BindingsWriter writer = new BindingsWriter(snapshot::source, plan.decisions());
    write(
        plan,
        decision -> {
          List<Map<String, Object>> own = tasks.get(decision.workload().id());
          return own == null ? writer.after(decision) : writer.afterEviction(decision, own);
        },
        out);
  }

  /** Like {@link #write}, but only the bindings that have an entry change, and gain its tasks. */
  public static void writeEvictions(
      Snapshot snapshot,
      Plan plan,
      Map<WorkloadId, List<Map<String, Object>>> tasks,
      OutputStream out)
      throws IOException {
    BindingsWriter writer = new BindingsWriter(snapshot::source, plan.decisions());
    write(
        plan, decision -> writer.afterEviction(decision, tasks.get(decision.workload().id())), out);
  }

  private Map<String, Object> afterEviction(
      Decision decision, @Nullable List<Map<String, Object>> tasks) {
    if (tasks == null) {
      return after(decision.toBuilder().status(Status.SUSPENDED).build());
    }
    Map<String, Object> tree = after(decision);
    Field earlier = Trees.quietly(tree).at("spec.gracefulEvictionTasks");
    Trees.setUnlessEmpty(
        Trees.edit(tree, "spec"),
        "gracefulEvictionTasks",
        Stream.concat(earlier.items().stream().map(Field::value), tasks.stream()).toList());
    return tree;
  }

  private static void write(
      Plan plan, Function<Decision, Map<String, Object>> trees, OutputStream out)
      throws IOException {
    try (JsonGenerator json = Trees.JSON.createGenerator(out)) {
      json.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
      json.setPrettyPrinter(layout());
      json.writeStartObject();
      json.writeStringField("apiVersion", "v1");
      json.writeStringField("kind", "List");
      json.writeArrayFieldStart("items");
      for (Decision decision : plan.decisions()) {
        Trees.write(trees.apply(decision), json);
      }
      json.writeEndArray();
      json.writeEndObject();
      json.writeRaw('\n');
    }
  }

  private static DefaultPrettyPrinter layout() {
    DefaultIndenter indenter = new DefaultIndenter("  ", "\n");
    Separators separators =
        Separators.createDefaultInstance()
            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
            .withObjectEmptySeparator("")
            .withArrayEmptySeparator("");
    return new DefaultPrettyPrinter(separators)
        .withObjectIndenter(indenter)
        .withArrayIndenter(indenter);
  }

  Map<String, Object> after(Decision decision) {
    Workload workload = decision.workload();
    Binding binding = sources.apply(workload.id());
    Map<String, Object> tree = Trees.copy(binding.object().tree());
    Map<String, Object> metadata = Trees.edit(tree, "metadata");
    Map<String, Object> notes = Trees.copy(metadata.get("annotations"));
    Map<String, Object> spec = Trees.edit(tree, "spec");
    Map<String, Object> status = Trees.copy(tree.get("status"));
    Trees.setUnlessEmpty(metadata, "namespace", workload.namespace());
    notes
        .entrySet()
        .removeIf(each -> ManifestCopies.isCopy(each.getKey(), String.valueOf(each.getValue())));
    Trees.setUnlessEmpty(notes, TemplateMetadata.ANNOTATION, TemplateMetadata.noteFor(binding));
    if (binding.template() != null) {
      Trees.setUnlessEmpty(
          notes,
          TemplateFactsNote.ANNOTATION,
          TemplateFactsNote.of(workload.template(), workload.kind()));
    }
    if (!workload.requiredBy().isEmpty()) {
      spec.put("requiredBy", parents(binding));
    }
    if (scheduled(decision)) {
      Trees.setUnlessEmpty(spec, "clusters", targets(decision));
      notes.put(
          AppliedPlacements.ANNOTATION,
          annotations.read(binding.object().at("spec.placement"), fault -> {}));
      status.put("lastScheduledTime", latestTime(binding));
      Trees.setUnlessEmpty(status, "schedulerObservingAffinityName", decision.term());
      Trees.set(status, "schedulerObservedGeneration", metadata.get("generation"));
      String message =
          decision.status() == Status.PARTIAL
              ? decision.reason()
              : "Binding has been scheduled successfully.";
      condition(status, binding, "True", "Success", message);
    } else if (decision.status() == Status.PENDING && workload.hasPlacement()) {
      if (decision.changed()) {
        Trees.setUnlessEmpty(spec, "clusters", targets(decision));
      }
      condition(status, binding, "False", "Unschedulable", decision.reason());
    }
    Trees.setUnlessEmpty(metadata, "annotations", notes);
    Trees.setUnlessEmpty(tree, "status", status);
    return tree;
  }

  /** Also true of a binding that asked to be planned again and turned out to be right as it is. */
  private static boolean scheduled(Decision decision) {
    Workload workload = decision.workload();
    boolean asked =
        workload.placementChanged()
            || workload.rescheduleRequested()
            || workload.runningNeeds() != null;
    return workload.hasPlacement()
        && switch (decision.status()) {
          case PLACED -> true;
          case KEPT, PARTIAL -> decision.changed() || (asked && decision.drift().isEmpty());
          case PENDING, SUSPENDED -> false;
        };
  }

  static List<Map<String, Object>> targets(Decision decision) {
    Workload workload = decision.workload();
    List<Component> components =
        Objects.requireNonNullElse(workload.storedNeeds(), workload.needs()).components();
    boolean oneWholeSet =
        components.size() > 1
            && workload
                .placement()
                .spreadConstraints()
                .contains(new Placement.SpreadConstraint(Topology.CLUSTER, 1, 1));
    List<Map<String, Object>> targets = new ArrayList<>();
    for (Share share : decision.clusters()) {
      Map<String, Object> target = new TreeMap<>(Map.of("name", share.cluster()));
      Trees.setUnlessEmpty(target, "replicas", share.replicas());
      if (oneWholeSet) {
        target.put(
            "components",
            components.stream()
                .map(each -> Map.of("name", each.name(), "replicas", each.replicas()))
                .toList());
      }
      targets.add(target);
    }
    return targets;
  }

  /** Each parent's entry has a copy of its clusters. One that is not in the plan keeps its own. */
  private List<Map<String, Object>> parents(Binding binding) {
    List<Map<String, Object>> parents = new ArrayList<>();
    for (Field entry : binding.object().at("spec.requiredBy").items()) {
      Map<String, Object> parent = Trees.copy(entry.value());
      Decision decision =
          decisions.get(
              new WorkloadId(
                  entry.key("namespace").text(binding.id().namespace()), entry.key("name").text()));
      if (decision != null) {
        Trees.setUnlessEmpty(parent, "clusters", targets(decision));
      }
      parents.add(parent);
    }
    return parents;
  }

  private static void condition(
      Map<String, Object> status, Binding binding, String holds, String reason, String message) {
    List<@Nullable Object> conditions = new ArrayList<>();
    String since = latestTime(binding);
    for (Field each : binding.object().at("status.conditions").items()) {
      if (!each.key("type").text().equals(SCHEDULED)) {
        conditions.add(each.value());
      } else if (each.key("status").text().equals(holds)) {
        since = each.key("lastTransitionTime").text(since);
      }
    }
    conditions.add(
        0,
        Map.of(
            "type",
            SCHEDULED,
            "status",
            holds,
            "reason",
            reason,
            "message",
            message,
            "lastTransitionTime",
            since));
    status.put("conditions", conditions);
  }

  /** Stands in for the clock. It is never before the reschedule request, which it thus answers. */
  private static String latestTime(Binding binding) {
    return Stream.of(
            "metadata.creationTimestamp", "spec.rescheduleTriggeredAt", "status.lastScheduledTime")
        .map(
            path ->
                Objects.requireNonNullElse(Times.read(binding.object().at(path)), Instant.EPOCH))
        .max(Comparator.naturalOrder())
        .orElseThrow()
        .toString();
  }
}
