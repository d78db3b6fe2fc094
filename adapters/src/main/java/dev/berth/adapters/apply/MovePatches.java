package dev.berth.adapters.apply;

import dev.berth.adapters.binding.BindingFields;
import dev.berth.adapters.binding.BindingPatches;
import dev.berth.adapters.binding.EvictionTasks;
import dev.berth.adapters.binding.Handover;
import dev.berth.adapters.binding.MergePatch;
import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.saved.BindingDetails;
import dev.berth.engine.jsonpath.JsonPath;
import dev.berth.engine.jsonpath.JsonPathException;
import dev.berth.engine.model.FailoverPolicy;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.needs.Field;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import dev.berth.engine.waves.CarriedState;
import dev.berth.engine.waves.Move;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The merge patches of one move. Most moves are one write. One is <i>held</i>, for a second write,
 * where a scheduler or the eviction controller would act too soon on the first. One that leaves a
 * cluster and grows a copy that stays has {@code suppressDeletion} until that copy is ready at its
 * new size. Where Karmada has evicted already, its task stays and the move only places.
 */
record MovePatches(Move move, Workload workload, BindingDetails details) {
  private static final String SUPPRESS = "suppressDeletion";
  private static final String STATE = "preservedLabelState";

  /** The first write, which gives the binding the target layout, or one on the way there. */
  MergePatch begin(LiveBinding live, boolean surge, boolean startsLast) {
    LayoutDifference shift = new LayoutDifference(live.clusters(), move.to());
    boolean surges = surge && !move.dip() && !shift.gaining().isEmpty();
    List<Share> layout = startsLast ? shift.common() : surges ? shift.surged() : move.to();
    boolean partway = !new LayoutDifference(layout, move.to()).none();
    // A scheduler would mend a layout that does not add up, and would judge any by the old status.
    boolean suspend =
        partway || !live.term().equals(details.toTerm()) || workload.rescheduleRequested();
    // Karmada would take the health that a copy reported at its old size for that of its new one.
    boolean keep = !move.dip() && !shift.left().isEmpty() && shift.growsInPlace();
    MergePatch handover =
        Handover.patch(withEvictions(live), decision(live, layout), List.of(), move.dip(), now());
    MergePatch patch =
        MergePatch.EMPTY
            .with(handover.at("spec").value(), "spec")
            .withTasks(
                handover.at("spec").key(EvictionTasks.FIELD).items(),
                (task, copy) -> {
                  boolean leaves = shift.left().contains(task.key("fromCluster").text());
                  if (leaves && keep && ours(task)) {
                    copy.put(SUPPRESS, true);
                  } else if (leaves && partway && task.key(STATE).present()) {
                    // It carries state to the new copy, so it has to outlast the hold.
                    copy.putIfAbsent("gracePeriodSeconds", Handover.GRACE_SECONDS);
                  }
                });
    Field placement = handover.at("metadata.annotations").key(BindingFields.APPLIED);
    if (placement.present()) {
      patch = patch.withAnnotation(BindingFields.APPLIED, placement.value());
    }
    return marked(suspension(patch, live, suspend), suspend || keep);
  }

  /** Whether a held binding waits for nothing but its status. */
  boolean arrived(LiveBinding live) {
    return new LayoutDifference(live.clusters(), move.to()).none()
        && live.tasks().stream().noneMatch(task -> ours(task) && task.key(SUPPRESS).flag());
  }

  /** The second write. It is made whatever else has changed, which the scheduler then sees to. */
  MergePatch release(LiveBinding live) {
    Decision target = decision(live, LayoutDifference.without(move.to(), live.failedOverFrom()));
    MergePatch patch =
        (target.changed() ? BindingPatches.clusters(target) : MergePatch.EMPTY)
            .withTasks(
                live.tasks(),
                (task, copy) -> {
                  if (ours(task)) {
                    copy.remove(SUPPRESS);
                  }
                });
    return marked(suspension(patch, live, false), false);
  }

  /** The status that a scheduler has to find on release. It claims no generation. */
  MergePatch term() {
    return MergePatch.EMPTY
        .with(details.toTerm().isEmpty() ? null : details.toTerm(), "status", BindingFields.TERM)
        .with(now().toString(), "status", "lastScheduledTime");
  }

  /** The status of a binding that is scheduled as it stands. */
  MergePatch scheduled(LiveBinding live) {
    return BindingPatches.success(live.object(), decision(live, live.clusters()), now());
  }

  private MergePatch marked(MergePatch patch, boolean held) {
    return patch.withAnnotation(
        LiveBinding.MARK, LiveBinding.mark(LayoutDifference.of(move), held));
  }

  private static MergePatch suspension(MergePatch patch, LiveBinding live, boolean wanted) {
    if (!wanted && !live.suspended()) {
      return patch;
    }
    return !wanted && live.object().at("spec.suspension").entries().size() == 1
        ? patch.with(null, "spec", "suspension")
        : patch.with(wanted ? true : null, "spec", "suspension", "scheduling");
  }

  private Decision decision(LiveBinding live, List<Share> layout) {
    return Decision.builder(workload.toBuilder().clusters(live.clusters()).build(), Status.PLACED)
        .clusters(layout)
        .term(details.toTerm())
        .build();
  }

  /** Adds the planned tasks, but none for a cluster that Karmada has evicted it from itself. */
  private KubeObject withEvictions(LiveBinding live) {
    List<Map<String, Object>> tasks = new ArrayList<>();
    List<String> leaving = new LayoutDifference(live.clusters(), move.to()).left();
    for (Map<String, Object> planned : details.evictions()) {
      String cluster = String.valueOf(planned.get("fromCluster"));
      if (leaving.contains(cluster) && !live.evictedFrom().contains(cluster)) {
        Map<String, Object> task = new TreeMap<>(planned);
        task.put("creationTimestamp", now().toString());
        if (task.containsKey(STATE)) {
          task.put(STATE, state(Field.root(planned, fault -> {}), live, cluster));
        }
        tasks.add(task);
      }
    }
    return EvictionTasks.added(live.object(), tasks);
  }

  /** A job goes on after the plan is made, so its state is read again where it can be. */
  private Map<String, String> state(Field task, LiveBinding live, String cluster) {
    Map<String, String> state = new TreeMap<>(task.key(STATE).textMap());
    FailoverPolicy.Handling handling =
        task.key("reason").text().equals("ApplicationFailure")
            ? workload.failover().application()
            : workload.failover().cluster();
    List<FailoverPolicy.StateRule> rules =
        ours(task) ? CarriedState.rules(workload) : handling == null ? List.of() : handling.state();
    Object status = live.report(cluster).map(report -> report.key("status").value()).orElse(null);
    if (status != null) {
      for (FailoverPolicy.StateRule rule : rules) {
        try {
          state.put(rule.aliasLabelName(), JsonPath.parse(rule.jsonPath()).evaluate(status));
        } catch (JsonPathException noLongerReported) {
          // The planned value is the last one known.
        }
      }
    }
    return state;
  }

  private static boolean ours(Field task) {
    return task.key("reason").text().equals(Handover.REASON);
  }

  private static Instant now() {
    return Instant.now().truncatedTo(ChronoUnit.SECONDS);
  }
}
