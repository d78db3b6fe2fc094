package dev.berth.engine.rebalance;

import dev.berth.engine.problem.AffinityComponent;
import dev.berth.engine.problem.Item;
import dev.berth.engine.waves.Change;
import dev.berth.engine.waves.Wave;
import dev.berth.engine.waves.WavePlanner;
import dev.berth.engine.waves.Waves;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts the changes of a working plan in waves, and knows how closely the search has to check that.
 */
final class ChangeOrder {
  private final RebalancePlan working;
  private final @Nullable AffinityComponent[] components;
  private final @Nullable Change[] changes;
  private boolean plansEachStep;
  private long effortLeft = Long.MAX_VALUE;

  ChangeOrder(RebalancePlan working, @Nullable AffinityComponent[] components) {
    this.working = working;
    this.components = components;
    changes = new Change[components.length];
  }

  WavePlanner sequence() {
    List<Item> items = working.changed();
    effortLeft -= items.size();
    items.sort(Comparator.comparingInt(Item::rank));
    return WavePlanner.of(
        working.problem(),
        components,
        items.stream().map(this::change).toList(),
        item -> working.booking(item).turn());
  }

  List<Wave> waves() {
    return Waves.of(sequence(), item -> working.booking(item).reason());
  }

  Change change(Item item) {
    Change change = changes[item.index()];
    if (change == null || !change.to().equals(working.layout(item))) {
      change = Change.of(working.problem(), item, working.layout(item));
      changes[item.index()] = change;
    }
    return change;
  }

  /** From now on, the waves are planned anew for each step. */
  void planEachStep() {
    plansEachStep = true;
  }

  boolean plansEachStep() {
    return plansEachStep;
  }

  /** Once that many changes have been put in waves, it {@link #sparesEffort}. */
  void limitEffort(long mostChanges) {
    effortLeft = mostChanges;
  }

  /** Whether an improvement is given up if only planning all waves could show its place. */
  boolean sparesEffort() {
    return working.improving() && effortLeft < 0;
  }
}
