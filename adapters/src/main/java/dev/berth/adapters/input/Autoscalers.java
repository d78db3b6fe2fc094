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

  private final Map<ObjectKey, KubeObject> byTarget = new HashMap<>();

  Autoscalers(Inventory inventory) {
    inventory
        .ofKinds(Autoscalers::isOne)
        .sorted(Comparator.comparingInt(Autoscalers::minimum).thenComparing(KubeObject::toString))
        .forEach(each -> byTarget.put(target(each), each));
  }

  static boolean isOne(ObjectKey key) {
    return MINIMUM.containsKey(key.groupKind());
  }

  /** KEDA's reference means a Deployment unless it says otherwise. */
  static ObjectKey target(KubeObject autoscaler) {
    Field target = autoscaler.at("spec.scaleTargetRef");
    return ObjectKey.of(
        target.key("apiVersion").text("apps/v1"),
        target.key("kind").text("Deployment"),
        autoscaler.namespace(),
        target.key("name").text());
  }

  /** The kind and name of what scales the binding's object; empty if nothing does. */
  String of(Binding binding) {
    KubeObject autoscaler = byTarget.isEmpty() ? null : byTarget.get(binding.object().resource());
    return autoscaler == null ? "" : autoscaler.kind() + " " + autoscaler.name();
  }

  /**
   * The count of a manifest that gives none. Applying such a manifest leaves the running count
   * alone, and an autoscaler raises it to its minimum at once. Null if the kind's default holds.
   */
  @Nullable Integer impliedReplicas(KubeObject template, @Nullable KubeObject binding) {
    if (template.at("spec.replicas").present() || !template.at("spec").present()) {
      return null;
    }
    KubeObject autoscaler = byTarget.get(template.key());
    if (binding == null
        || !(binding.at("spec.replicas").present()
            || binding.at("spec.replicaRequirements").present())) {
      return autoscaler == null ? null : Math.max(1, minimum(autoscaler));
    }
    int running = binding.at("spec.replicas").count(0);
    // No autoscaler raises a count of zero but KEDA, and that only on demand.
    return running == 0 || autoscaler == null ? running : Math.max(running, minimum(autoscaler));
  }

  private static int minimum(KubeObject autoscaler) {
    String field = MINIMUM.getOrDefault(autoscaler.key().groupKind(), "");
    return autoscaler.at("spec").key(field).count(0);
  }
}
