package dev.berth.adapters.binding;

import dev.berth.adapters.input.AppliedPlacements;
import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectList;
import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.input.Trees;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives whole bindings as karmada-scheduler would leave them, by applying the patches that a
 * control plane would be sent.
 */
public final class BindingsWriter {
  private final Map<WorkloadId, Decision> decisions = new HashMap<>();
  private final Map<@Nullable Object, String> annotationByPlacement = new HashMap<>();

  /** Takes all of a plan's decisions, from which a dependency learns where its parents are. */
  public BindingsWriter(List<Decision> all) {
    all.forEach(decision -> decisions.put(decision.workload().id(), decision));
  }

  /** Writes a List in JSON, the same bytes for the same plan, and leaves the stream open. */
  public static void write(Snapshot snapshot, Plan plan, OutputStream out) throws IOException {
    write(snapshot, plan, Map.of(), out);
  }

  /** The same, and the bindings that have an entry gain its eviction tasks. */
  public static void write(
      Snapshot snapshot,
      Plan plan,
      Map<WorkloadId, List<Map<String, Object>>> tasks,
      OutputStream out)
      throws IOException {
    BindingsWriter writer = new BindingsWriter(plan.decisions());
    ObjectList.write(
        plan.decisions().stream()
            .map(
                each ->
                    EvictionTasks.added(
                        writer.after(snapshot.toWrite(each.workload()), each),
                        tasks.getOrDefault(each.workload().id(), List.of())))
            .iterator(),
        out);
  }

  public KubeObject after(KubeObject before, Decision decision) {
    Workload workload = decision.workload();
    KubeObject binding =
        workload.requiredBy().isEmpty()
            ? before
            : before.with(parents(before), "spec", "requiredBy");
    if (!workload.hasPlacement()) {
      return binding;
    }
    if (decision.status() == Status.PENDING) {
      return (decision.changed()
              ? binding.patched(BindingPatches.clusters(decision).tree())
              : binding)
          .patched(
              BindingPatches.failure(
                      binding, ScheduledCondition.of(decision), null, latestTime(binding))
                  .tree());
    }
    if (!scheduled(decision)) {
      return binding;
    }
    Field placement = binding.at("spec.placement");
    // No API server has filled in its defaults.
    String applied =
        annotationByPlacement.computeIfAbsent(
            placement.value(), first -> AppliedPlacements.annotationFor(placement));
    return binding
        .patched(BindingPatches.clusters(decision).tree())
        .withAnnotation(BindingFields.APPLIED, applied)
        .patched(BindingPatches.success(binding, decision, latestTime(binding)).tree());
  }

  /** Also true of a binding that asked to be planned again and turned out to be right as it is. */
  private static boolean scheduled(Decision decision) {
    boolean grown = decision.workload().runningNeeds() != null;
    // A cap that it exceeds together with others does not make its own layout wrong.
    boolean right = decision.drift().stream().allMatch(each -> each.curable() && !grown);
    return decision.status() == Status.PLACED
        || (decision.status() != Status.SUSPENDED
            && (decision.changed() || ((grown || BindingPatches.places(decision)) && right)));
  }

  /** Each parent's entry has a copy of its clusters. One that is not in the plan keeps its own. */
  private List<Map<String, Object>> parents(KubeObject binding) {
    List<Map<String, Object>> parents = new ArrayList<>();
    for (Field entry : binding.at("spec.requiredBy").items()) {
      Map<String, Object> parent = Trees.copy(entry.value());
      String namespace = entry.key("namespace").text(binding.key().namespace());
      Decision decision = decisions.get(new WorkloadId(namespace, entry.key("name").text()));
      if (decision != null) {
        Trees.setUnlessEmpty(parent, "clusters", BindingPatches.targets(decision));
      }
      parents.add(parent);
    }
    return parents;
  }

  /** Stands in for the clock. It is never before the reschedule request, which it thus answers. */
  private static Instant latestTime(KubeObject binding) {
    return Stream.of(
            "metadata.creationTimestamp", "spec.rescheduleTriggeredAt", "status.lastScheduledTime")
        .map(path -> BindingFields.time(binding, path))
        .max(Comparator.naturalOrder())
        .orElseThrow();
  }
}
