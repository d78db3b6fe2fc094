package dev.berth.adapters.binding;

import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.Trees;
import dev.berth.engine.incremental.Reservation;
import dev.berth.engine.model.Component;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Topology;
import dev.berth.engine.model.Workload;
import dev.berth.engine.needs.Field;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The merge patches that take a binding to where a decision leaves it. An empty one is not sent.
 */
public final class BindingPatches {

  private BindingPatches() {}

  /** Whether the binding is placed by this decision, as opposed to being left where it was. */
  public static boolean places(Decision decision) {
    Workload workload = decision.workload();
    return decision.status() != Status.PENDING
        && (decision.status() == Status.PLACED
            || decision.changed()
            || workload.placementChanged()
            || workload.rescheduleRequested());
  }

  /**
   * For the binding itself, on a control plane. The clusters keep their stored order unless they
   * change.
   */
  public static MergePatch main(
      KubeObject binding, Decision decision, List<Reservation> reservations, Instant now) {
    MergePatch patch = MergePatch.EMPTY;
    if (decision.changed()) {
      String note = new PlacementNote(now, decision.term(), reservations).text(decision.clusters());
      patch = clusters(decision).withAnnotation(PlacementNote.ANNOTATION, note);
    }
    // On a binding that keeps its clusters for want of others, it would hide that it has to move.
    boolean applies =
        places(decision)
            || (!decision.workload().running()
                && ScheduledCondition.of(decision).reason().equals(ScheduledCondition.NO_FIT));
    String placement = Trees.toJson(binding.at("spec.placement").value());
    String applied = binding.annotation(BindingFields.APPLIED);
    if (applies && !placement.equals(Trees.fromJson(applied).map(Trees::toJson).orElse(""))) {
      patch = patch.withAnnotation(BindingFields.APPLIED, placement);
    }
    return patch;
  }

  /** Takes a binding's clusters away. */
  public static MergePatch withdrawn() {
    return MergePatch.EMPTY
        .with(null, "spec", "clusters")
        .withAnnotation(PlacementNote.ANNOTATION, null);
  }

  /** Takes back what {@link #main} has changed of a binding's clusters. */
  public static MergePatch restored(KubeObject before) {
    return MergePatch.EMPTY
        .with(before.at("spec.clusters").value(), "spec", "clusters")
        .withAnnotationOf(before, PlacementNote.ANNOTATION);
  }

  /** For {@code spec.clusters} alone. */
  public static MergePatch clusters(Decision decision) {
    return MergePatch.EMPTY.withSpecList("clusters", targets(decision));
  }

  /** A decision's clusters as {@code spec.clusters} has them. */
  public static List<Map<String, Object>> targets(Decision decision) {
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

  /** For the status of a binding that stands as decided, at the generation that it now has. */
  public static MergePatch success(KubeObject binding, Decision decision, Instant now) {
    Map<String, @Nullable Object> status = new HashMap<>();
    boolean scheduled = BindingFields.condition(binding).key("status").text().equals("True");
    Field lastTime = PlacementNote.completed(binding).at("status.lastScheduledTime");
    if (places(decision) || !scheduled || decision.status() == Status.PARTIAL) {
      condition(binding, ScheduledCondition.of(decision), now, status);
    }
    String time = places(decision) || !lastTime.present() ? now.toString() : lastTime.text();
    set(binding, "lastScheduledTime", time, status);
    set(binding, BindingFields.TERM, decision.term(), status);
    if (!BindingFields.observed(binding)) {
      status.put("schedulerObservedGeneration", binding.at("metadata.generation").value());
    }
    return status.isEmpty() ? MergePatch.EMPTY : MergePatch.EMPTY.with(status, "status");
  }

  /**
   * The generation stays behind: were it up to date, graceful eviction could delete the last copy.
   *
   * @param term to record; null for none
   */
  public static MergePatch failure(
      KubeObject binding, ScheduledCondition condition, @Nullable String term, Instant now) {
    Map<String, @Nullable Object> status = new HashMap<>();
    condition(binding, condition, now, status);
    if (term != null) {
      set(binding, BindingFields.TERM, term, status);
    }
    return status.isEmpty() ? MergePatch.EMPTY : MergePatch.EMPTY.with(status, "status");
  }

  private static void set(
      KubeObject binding, String field, String value, Map<String, @Nullable Object> status) {
    if (!binding.at("status").key(field).text().equals(value)) {
      status.put(field, value.isEmpty() ? null : value);
    }
  }

  /** A merge patch replaces a whole list, so other controllers' conditions are sent back. */
  private static void condition(
      KubeObject binding,
      ScheduledCondition wanted,
      Instant now,
      Map<String, @Nullable Object> status) {
    Field old = BindingFields.condition(binding);
    String holds = wanted.holds() ? "True" : "False";
    boolean flips = !old.key("status").text().equals(holds);
    if (!flips
        && wanted.equals(
            new ScheduledCondition(old.key("reason").text(), old.key("message").text()))) {
      return;
    }
    List<@Nullable Object> all = new ArrayList<>();
    binding.at("status.conditions").items().forEach(each -> all.add(each.value()));
    String since = flips ? now.toString() : old.key("lastTransitionTime").text(now.toString());
    Map<String, String> scheduled =
        Map.of(
            "type",
            "Scheduled",
            "status",
            holds,
            "reason",
            wanted.reason(),
            "message",
            wanted.message(),
            "lastTransitionTime",
            since);
    if (old.present()) {
      all.set(old.index(), scheduled);
    } else {
      all.add(0, scheduled);
    }
    status.put("conditions", all);
  }
}
