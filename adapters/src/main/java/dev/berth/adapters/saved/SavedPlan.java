package dev.berth.adapters.saved;

import dev.berth.adapters.input.Snapshot;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.rebalance.Operation;
import dev.berth.engine.rebalance.Wave;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * An operation's waves, with what they were worked out from.
 *
 * @param command the command that made it, such as {@code rebalance}
 * @param rules the hash of the rules
 * @param objects the bindings that it changes, their group peers, their clusters and quotas
 */
public record SavedPlan(
    String command,
    String rules,
    String solver,
    long seed,
    List<ObjectVersion> objects,
    List<Wave> waves) {
  public SavedPlan {
    objects = List.copyOf(objects);
    waves = List.copyOf(waves);
  }

  /** Throws IllegalArgumentException for the baseline's answer, which must never be applied. */
  public static SavedPlan of(
      String command, Operation operation, Snapshot snapshot, String rulesHash) {
    Plan plan = operation.plan();
    if (!plan.verified()) {
      throw new IllegalArgumentException("an unverified plan cannot be saved");
    }
    return new SavedPlan(
        command,
        rulesHash,
        plan.solver(),
        plan.seed(),
        Reliance.of(operation.waves(), snapshot),
        operation.waves());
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
    Set<List<String>> present = new HashSet<>();
    Set<ObjectVersion.Key> wanted =
        objects.stream().map(ObjectVersion::key).collect(Collectors.toSet());
    Reliance.versions(now, wanted::contains).forEach(each -> present.add(each.content()));
    return objects.stream().filter(each -> !present.contains(each.content())).toList();
  }
}
