package dev.berth.adapters.input;

import dev.berth.engine.needs.Field;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The objects that own a workload's replica count. */
final class Autoscalers {
  /** By API group and kind, the field that has the least count. A CronFederatedHPA has none. */
  private static final Map<String, String> MINIMUM =
      Map.of(
          "autoscaling/HorizontalPodAutoscaler", "minReplicas",
          "autoscaling.karmada.io/FederatedHPA", "minReplicas",
          "autoscaling.karmada.io/CronFederatedHPA", "minReplicas",
          "keda.sh/ScaledObject", "minReplicaCount");

  private final Map<Manifest.Identity, Manifest> byTarget = new HashMap<>();

  Autoscalers(Inventory inventory) {
    inventory.types().stream()
        .filter(type -> isOne(Kinds.group(type.apiVersion()), type.kind()))
        .flatMap(type -> inventory.all(type).stream())
        .sorted(Comparator.comparingInt(Autoscalers::minimum).thenComparing(Manifest::toString))
        .forEach(each -> byTarget.put(target(each), each));
  }

  static boolean isOne(String group, String kind) {
    return MINIMUM.containsKey(group + "/" + kind);
  }

  /** KEDA's reference means a Deployment unless it says otherwise. */
  static Manifest.Identity target(Manifest autoscaler) {
    Field target = autoscaler.at("spec.scaleTargetRef");
    return new Manifest.Identity(
        Kinds.group(target.key("apiVersion").text("apps/v1")),
        target.key("kind").text("Deployment"),
        autoscaler.namespace(),
        target.key("name").text());
  }

  /** The kind and name of what scales the binding's object; empty if nothing does. */
  String of(Binding binding) {
    Manifest autoscaler = byTarget.isEmpty() ? null : byTarget.get(binding.resource());
    return autoscaler == null ? "" : autoscaler.kind() + " " + autoscaler.name();
  }

  /**
   * The count of a manifest that gives none. Applying such a manifest leaves the running count
   * alone, and an autoscaler raises it to its minimum at once. Null if the kind's default holds.
   */
  @Nullable Integer impliedReplicas(Manifest template, @Nullable Manifest binding) {
    if (template.at("spec.replicas").present() || !template.at("spec").present()) {
      return null;
    }
    Manifest autoscaler = byTarget.get(template.identity());
    boolean counted =
        binding != null
            && (binding.at("spec.replicas").present()
                || binding.at("spec.replicaRequirements").present());
    if (binding == null || !counted) {
      return autoscaler == null ? null : Math.max(1, minimum(autoscaler));
    }
    int running = binding.at("spec.replicas").count(0);
    // No autoscaler raises a count of zero but KEDA, and that only on demand.
    return running == 0 || autoscaler == null ? running : Math.max(running, minimum(autoscaler));
  }

  private static int minimum(Manifest autoscaler) {
    return autoscaler
        .at("spec")
        .key(MINIMUM.getOrDefault(autoscaler.group() + "/" + autoscaler.kind(), ""))
        .count(0);
  }
}
