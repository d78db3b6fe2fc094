package dev.berth.adapters.loop;

import dev.berth.engine.incremental.SetAside;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Cause;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import dev.berth.engine.rules.RuleException;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses the one waiting binding for which room is set aside. */
final class Starvation {
  /** Finding room takes a few plans, so only this many bindings are tried before a batch. */
  private static final int TRIED_AT_ONCE = 2;

  private final LoopState loopState;

  /** Pending bindings that have not been tried, in the order in which they began to wait. */
  private final Set<WorkloadId> candidates = new LinkedHashSet<>();

  private final Set<WorkloadId> hopeless = new LinkedHashSet<>();
  private @Nullable SetAside current;
  private @Nullable Workload sized;
  private Instant reconsidered = Instant.MIN;
  private boolean changed;

  Starvation(LoopState loopState) {
    this.loopState = loopState;
  }

  void decided(Decision decision) {
    WorkloadId id = decision.workload().id();
    if (decision.status() != Status.PENDING
        || !decision.workload().hasPlacement()
        || decision.causeType() == Cause.GANG_INCOMPLETE) {
      forget(id);
    } else if (!hopeless.contains(id)) {
      candidates.add(id);
    }
  }

  void forget(WorkloadId id) {
    candidates.remove(id);
    hopeless.remove(id);
    if (current != null && current.owner().equals(id)) {
      end();
    }
  }

  /** Clusters, quotas or rules have changed, so earlier trials may no longer hold. */
  void circumstancesChanged() {
    changed = true;
  }

  private void end() {
    current = null;
    loopState.state.setAside = null;
    loopState.workQueue.wake();
  }

  @Nullable SetAside setAside() {
    Instant now = loopState.now();
    if (current != null
        && (changed || !requestUnchanged(current.owner()))
        && !stillHolds(current)) {
      end();
    }
    if (changed && now.isAfter(reconsidered.plus(loopState.options.setAsideAfter()))) {
      candidates.addAll(hopeless);
      hopeless.clear();
      reconsidered = now;
    }
    changed = false;
    for (int tried = 0;
        current == null && tried < TRIED_AT_ONCE && !candidates.isEmpty();
        tried++) {
      // Under admission by age, the first in the queue need not wait for its room.
      Optional<WorkloadId> first =
          loopState.state.queue.byAge()
              ? loopState.state.queue.inOrderOfAdmission().filter(candidates::contains).findFirst()
              : Optional.empty();
      FleetState.Entry longest = loopState.known(first.orElse(candidates.iterator().next()));
      if (first.isEmpty()
          && now.isBefore(
              Objects.requireNonNullElse(longest.waitingSince(), now)
                  .plus(loopState.options.setAsideAfter()))) {
        break;
      }
      sized = longest.workload();
      current = find(sized, first.isPresent()).orElse(null);
      if (current == null) {
        candidates.remove(sized.id());
        hopeless.add(sized.id());
      }
    }
    loopState.state.setAside = current;
    return current;
  }

  private boolean requestUnchanged(WorkloadId id) {
    Workload now = loopState.known(id).workload();
    return sized != null
        && sized.needs().equals(now.needs())
        && sized.placement().equals(now.placement());
  }

  /**
   * It stays where it is for as long as it can, since room that has been gathered is otherwise
   * lost.
   */
  private boolean stillHolds(SetAside aside) {
    try {
      return requestUnchanged(aside.owner())
          && aside.couldSuffice(
              loopState.incrementalFleet,
              loopState.known(aside.owner()).workload(),
              loopState.options.forBatch(1));
    } catch (RuleException failed) {
      return false;
    }
  }

  private Optional<SetAside> find(Workload workload, boolean evenIfFree) {
    try {
      return SetAside.find(
          loopState.incrementalFleet, workload, evenIfFree, loopState.options.forBatch(1));
    } catch (RuleException failed) {
      return Optional.empty();
    }
  }
}
