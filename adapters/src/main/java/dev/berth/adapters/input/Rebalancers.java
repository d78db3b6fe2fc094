package dev.berth.adapters.input;

import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.needs.Field;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Does to bindings what Karmada's controller does for each WorkloadRebalancer. */
final class Rebalancers {
  static final ResourceType TYPE =
      new ResourceType("apps.karmada.io/v1alpha1", "WorkloadRebalancer");

  private Rebalancers() {}

  /** The bindings that a rebalancer asks for, each with its {@code rescheduleTriggeredAt} set. */
  static Map<WorkloadId, Binding> triggered(
      Inventory inventory, Map<WorkloadId, Binding> bindings, Findings findings) {
    Map<WorkloadId, Binding> triggered = new HashMap<>();
    for (KubeObject rebalancer : inventory.all(TYPE)) {
      Field root = findings.read(rebalancer);
      Instant created = Times.read(root.at("metadata.creationTimestamp"));
      Set<WorkloadId> finished =
          rebalancer.at("status.observedWorkloads").items().stream()
              .filter(entry -> entry.key("result").present())
              .map(entry -> bindingOf(entry.key("workload")))
              .collect(Collectors.toSet());
      Field workloads = root.at("spec.workloads");
      if (workloads.items().isEmpty()) {
        workloads.reject("must name at least one workload");
      }
      for (Field workload : workloads.items()) {
        WorkloadId id = bindingOf(workload);
        Binding binding = triggered.getOrDefault(id, bindings.get(id));
        if (binding == null) {
          findings.warn(rebalancer, "names " + id + ", a binding that is not in the input");
        } else if (!finished.contains(id)) {
          trigger(binding, created).ifPresent(changed -> triggered.put(id, changed));
        }
      }
    }
    return triggered;
  }

  private static WorkloadId bindingOf(Field workload) {
    return Binding.idFor(
        workload.key("namespace").text(),
        workload.key("name").required().text(),
        workload.key("kind").required().text());
  }

  /** A rebalancer with no creation time has not been applied yet, so it is later than all else. */
  private static Optional<Binding> trigger(Binding binding, @Nullable Instant created) {
    Instant scheduled = Times.orEpoch(binding.object().at("status.lastScheduledTime"));
    Instant asked = Times.orEpoch(binding.object().at("spec.rescheduleTriggeredAt"));
    Instant time = created == null ? scheduled.plusSeconds(1) : created;
    if (!time.isAfter(scheduled)) {
      return Optional.empty();
    }
    String latest = (asked.isAfter(time) ? asked : time).toString();
    return Optional.of(
        binding.with(binding.object().with(latest, "spec", "rescheduleTriggeredAt")));
  }
}
