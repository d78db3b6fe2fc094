package dev.berth.adapters.saved;

import dev.berth.adapters.binding.Handover;
import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.input.Snapshot;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.rebalance.Operation;
import dev.berth.engine.waves.Move;
import dev.berth.engine.waves.Wave;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * An operation's waves, with what they were worked out from.
 *
 * @param command the command that made it, such as {@code rebalance}
 * @param rules the hash of the rules
 * @param objects the bindings that it changes, their group peers, their clusters and quotas
 * @param details of the bindings that have any
 * @param policies those whose weights have to change along with the waves
 */
public record SavedPlan(
    String command,
    String rules,
    String solver,
    long seed,
    List<ObjectVersion> objects,
    List<Wave> waves,
    Map<WorkloadId, BindingDetails> details,
    List<String> policies) {
  public SavedPlan {
    objects = List.copyOf(objects);
    waves = List.copyOf(waves);
    details = Collections.unmodifiableMap(new TreeMap<>(details));
    policies = List.copyOf(policies);
  }

  /** Throws IllegalArgumentException for the baseline's answer, which must never be applied. */
  public static SavedPlan of(
      String command, Operation operation, Snapshot snapshot, String rulesHash) {
    return of(command, operation, Preconditions.of(operation.waves(), snapshot), rulesHash);
  }

  /** The same from stored objects, of which it records the moved bindings and their clusters. */
  public static SavedPlan ofStored(
      String command,
      Operation operation,
      Function<ObjectKey, Optional<KubeObject>> objects,
      String rulesHash) {
    return of(command, operation, Preconditions.ofStored(operation.waves(), objects), rulesHash);
  }

  private static SavedPlan of(
      String command, Operation operation, List<ObjectVersion> objects, String rulesHash) {
    Plan plan = operation.plan();
    if (!plan.verified()) {
      throw new IllegalArgumentException("an unverified plan cannot be saved");
    }
    List<Wave> waves = operation.waves();
    Set<WorkloadId> moved = moved(waves);
    Map<WorkloadId, BindingDetails> details = new HashMap<>();
    Map<WorkloadId, List<Map<String, Object>>> tasks = Handover.carryingState(waves);
    for (Decision each : plan.decisions()) {
      WorkloadId id = each.workload().id();
      BindingDetails own =
          new BindingDetails(
              each.workload().currentTerm(), each.term(), tasks.getOrDefault(id, List.of()));
      if (moved.contains(id) && !own.equals(BindingDetails.NONE)) {
        details.put(id, own);
      }
    }
    return new SavedPlan(
        command, rulesHash, plan.solver(), plan.seed(), objects, waves, details, List.of());
  }

  static Set<WorkloadId> moved(List<Wave> waves) {
    return waves.stream()
        .flatMap(wave -> wave.moves().stream())
        .map(Move::workload)
        .collect(Collectors.toSet());
  }

  /** The bindings that it changes. */
  public Set<WorkloadId> moved() {
    return moved(waves);
  }

  public BindingDetails details(WorkloadId binding) {
    return details.getOrDefault(binding, BindingDetails.NONE);
  }

  /** The same, with the eviction tasks that a failover gives its bindings. */
  public SavedPlan withEvictions(Map<WorkloadId, List<Map<String, Object>>> tasks) {
    Map<WorkloadId, BindingDetails> all = new HashMap<>(details);
    for (WorkloadId id : moved()) {
      BindingDetails own = details(id);
      List<Map<String, Object>> evictions = tasks.getOrDefault(id, List.of());
      if (!evictions.isEmpty()) {
        all.put(id, new BindingDetails(own.fromTerm(), own.toTerm(), evictions));
      }
    }
    return new SavedPlan(command, rules, solver, seed, objects, waves, all, policies);
  }

  /** The same without some bindings. Waves keep their numbers, so some may be empty. */
  public SavedPlan without(Set<WorkloadId> bindings) {
    Set<ObjectKey> keys = bindings.stream().map(ObjectKey::of).collect(Collectors.toSet());
    List<ObjectVersion> kept =
        objects.stream().filter(each -> !keys.contains(each.object())).toList();
    Predicate<Move> stays = move -> !bindings.contains(move.workload());
    List<Wave> rest =
        waves.stream().map(wave -> new Wave(wave.moves().stream().filter(stays).toList())).toList();
    Map<WorkloadId, BindingDetails> others = new HashMap<>(details);
    others.keySet().removeAll(bindings);
    return new SavedPlan(command, rules, solver, seed, kept, rest, others, policies);
  }

  /** The same, as made under the rules with that hash. */
  public SavedPlan under(String rulesHash) {
    return new SavedPlan(command, rulesHash, solver, seed, objects, waves, details, policies);
  }

  public SavedPlan withPolicies(List<String> reweighted) {
    return new SavedPlan(command, rules, solver, seed, objects, waves, details, reweighted);
  }

  /**
   * An object as a plan would record it.
   *
   * @param moved whether it is a binding that the plan changes
   */
  public static ObjectVersion version(KubeObject object, boolean moved) {
    return Preconditions.version(object, moved);
  }

  /**
   * Reads and closes a saved plan.
   *
   * @throws dev.berth.adapters.input.BadInputException if it is none, or is of a later version
   */
  public static SavedPlan read(String name, InputStream in) {
    return PlanFile.read(name, in);
  }

  /** Writes JSON, the same bytes for the same plan, and leaves the stream open. */
  public void write(OutputStream out) throws IOException {
    PlanFile.write(this, out);
  }

  /** The objects that are gone, or have changed in what planning reads of them. */
  public List<ObjectVersion> stale(Snapshot now) {
    Set<WorkloadId> moved = moved();
    Predicate<ObjectVersion> holds =
        each ->
            Preconditions.current(each.object(), now, moved)
                .filter(current -> current.digest().equals(each.digest()))
                .isPresent();
    return objects.stream().filter(holds.negate()).toList();
  }
}
