package dev.berth.adapters.binding;

import dev.berth.adapters.input.KubeObject;
import dev.berth.engine.incremental.Reservation;
import dev.berth.engine.model.PurgeMode;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.needs.Field;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.waves.CarriedState;
import dev.berth.engine.waves.Wave;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Moves running work through Karmada's graceful eviction: each cluster that it leaves gets a task,
 * and Karmada's controllers remove that copy once the new ones are healthy.
 */
public final class Handover {
  /** Tells these tasks from a failover's. */
  public static final String REASON = "BerthMove";

  /** Karmada's own 10 minutes would delete the only healthy copy before anyone had looked. */
  public static final int GRACE_SECONDS = (int) Duration.ofDays(7).toSeconds();

  private Handover() {}

  /**
   * The patch for the binding itself.
   *
   * @param stopFirst whether the old copies go at once
   */
  public static MergePatch patch(
      KubeObject binding,
      Decision decision,
      List<Reservation> reservations,
      boolean stopFirst,
      Instant now) {
    Set<String> staying =
        decision.clusters().stream().map(Share::cluster).collect(Collectors.toSet());
    List<@Nullable Object> tasks = new ArrayList<>();
    Set<String> named = new HashSet<>(staying);
    for (Field task : binding.at("spec").key(EvictionTasks.FIELD).items()) {
      // A copy that is wanted back must not be deleted.
      if (named.add(task.key("fromCluster").text())) {
        tasks.add(task.value());
      }
    }
    for (Share share : decision.workload().clusters()) {
      if (named.add(share.cluster())) {
        Map<String, String> state =
            stopFirst ? CarriedState.of(decision.workload(), decision.clusters()) : Map.of();
        Map<String, Object> task = task(share, stopFirst || decision.clusters().isEmpty(), state);
        task.put("creationTimestamp", now.toString());
        tasks.add(task);
      }
    }
    return BindingPatches.main(binding, decision, reservations, now)
        .withSpecList(EvictionTasks.FIELD, tasks);
  }

  /** The tasks of the moves that carry state. Whoever writes one to a control plane dates it. */
  public static Map<WorkloadId, List<Map<String, Object>>> carryingState(List<Wave> waves) {
    Map<WorkloadId, List<Map<String, Object>>> tasks = new HashMap<>();
    waves.stream()
        .flatMap(wave -> wave.moves().stream())
        .filter(move -> !move.state().isEmpty())
        .forEach(
            move ->
                tasks.put(move.workload(), List.of(task(move.from().get(0), true, move.state()))));
    return tasks;
  }

  private static Map<String, Object> task(
      Share from, boolean stopFirst, Map<String, String> state) {
    return EvictionTasks.task(
        from, REASON, stopFirst ? PurgeMode.DIRECTLY : PurgeMode.GRACEFULLY, GRACE_SECONDS, state);
  }
}
