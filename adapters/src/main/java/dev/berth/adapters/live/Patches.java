package dev.berth.adapters.live;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.KubeObjects;
import dev.berth.engine.incremental.Reservation;
import dev.berth.engine.model.Workload;
import dev.berth.engine.needs.Field;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The merge patches that take a binding to where a decision leaves it. An empty one is not sent.
 */
final class Patches {
  private static final ObjectMapper JSON = new ObjectMapper();

  private Patches() {}

  /** Whether the binding is placed by this decision, as opposed to being left where it was. */
  static boolean places(Decision decision) {
    Workload workload = decision.workload();
    return decision.status() != Status.PENDING
        && (decision.status() == Status.PLACED
            || decision.changed()
            || workload.placementChanged()
            || workload.rescheduleRequested());
  }

  /** For the binding itself. The clusters keep their stored order unless they change. */
  static Map<String, Object> main(
      KubeObject binding, Decision decision, List<Reservation> reservations, Instant now) {
    Map<String, @Nullable Object> annotations = new HashMap<>();
    Map<String, @Nullable Object> spec = new HashMap<>();
    if (decision.changed()) {
      spec.put("clusters", decision.clusters().isEmpty() ? null : KubeObjects.targets(decision));
      annotations.put(
          PlacementNote.ANNOTATION,
          new PlacementNote(now, decision.term(), reservations).text(decision.clusters()));
    }
    // On a binding that keeps its clusters for want of others, it would hide that it has to move.
    boolean applies =
        places(decision)
            || (!decision.workload().running()
                && Condition.of(decision).reason().equals(Condition.NO_FIT));
    JsonNode placement = JSON.valueToTree(binding.at("spec.placement").value());
    if (applies && !placement.equals(applied(binding))) {
      annotations.put(BindingFields.APPLIED, placement.toString());
    }
    Map<String, Object> patch = new HashMap<>();
    if (!annotations.isEmpty()) {
      patch.put("metadata", Map.of("annotations", annotations));
    }
    if (!spec.isEmpty()) {
      patch.put("spec", spec);
    }
    return patch;
  }

  private static JsonNode applied(KubeObject binding) {
    try {
      return JSON.readTree(binding.at("metadata.annotations").key(BindingFields.APPLIED).text());
    } catch (JsonProcessingException damaged) {
      return JSON.missingNode();
    }
  }

  /** For the status of a binding that stands as decided, at the generation that it now has. */
  static Map<String, Object> success(KubeObject binding, Decision decision, Instant now) {
    Map<String, @Nullable Object> status = new HashMap<>();
    boolean scheduled = BindingFields.condition(binding).key("status").text().equals("True");
    Field lastTime = PlacementNote.completed(binding).at("status.lastScheduledTime");
    if (places(decision) || !scheduled || decision.status() == Status.PARTIAL) {
      condition(binding, Condition.of(decision), now, status);
    }
    set(
        binding,
        "lastScheduledTime",
        places(decision) || !lastTime.present() ? now.toString() : lastTime.text(),
        status);
    set(binding, BindingFields.TERM, decision.term(), status);
    if (!BindingFields.observed(binding)) {
      status.put("schedulerObservedGeneration", BindingFields.generation(binding));
    }
    return status.isEmpty() ? Map.of() : Map.of("status", status);
  }

  /**
   * The generation stays behind: were it up to date, graceful eviction could delete the last copy.
   *
   * @param term to record; null for none
   */
  static Map<String, Object> failure(
      KubeObject binding, Condition condition, @Nullable String term, Instant now) {
    Map<String, @Nullable Object> status = new HashMap<>();
    condition(binding, condition, now, status);
    if (term != null) {
      set(binding, BindingFields.TERM, term, status);
    }
    return status.isEmpty() ? Map.of() : Map.of("status", status);
  }

  private static void set(
      KubeObject binding, String field, String value, Map<String, @Nullable Object> status) {
    if (!binding.at("status").key(field).text().equals(value)) {
      status.put(field, value.isEmpty() ? null : value);
    }
  }

  /** A merge patch replaces a whole list, so other controllers' conditions are sent back. */
  private static void condition(
      KubeObject binding, Condition wanted, Instant now, Map<String, @Nullable Object> status) {
    Field old = BindingFields.condition(binding);
    String holds = wanted.holds() ? "True" : "False";
    boolean flips = !old.key("status").text().equals(holds);
    if (!flips
        && wanted.equals(new Condition(old.key("reason").text(), old.key("message").text()))) {
      return;
    }
    List<@Nullable Object> all = new ArrayList<>();
    binding.at("status.conditions").items().forEach(each -> all.add(each.value()));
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
            flips ? now.toString() : old.key("lastTransitionTime").text(now.toString()));
    if (old.present()) {
      all.set(old.index(), scheduled);
    } else {
      all.add(scheduled);
    }
    status.put("conditions", all);
  }
}
