package dev.berth.adapters.apply;

import dev.berth.adapters.apply.Client.RequestException;
import dev.berth.adapters.apply.Pinning.Use;
import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.kube.ControlPlane;
import dev.berth.adapters.saved.SavedPlan;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.waves.Move;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Pins dependencies for the waves that the live scheduler commits. Such a wave is done once it is
 * written, so its pins are removed later, as the old copies go. One thread at a time may use it.
 */
public final class RolloutPins {
  private final Client client;
  private final Function<ObjectKey, Optional<KubeObject>> watched;
  private final Map<Use, Pinning> open = new HashMap<>();

  /** Those of a wave that is not written yet, whose pins only look needless. */
  private final Set<Use> starting = new HashSet<>();

  /** {@code watched} gives the objects as last seen, without a request. */
  public RolloutPins(ControlPlane plane, Function<ObjectKey, Optional<KubeObject>> watched) {
    this.client = new Client(plane);
    this.watched = watched;
  }

  /** Pins what the moves need, and gives what they still wait for. */
  List<String> prepare(SavedPlan plan, List<Move> moves, Fleet fleet) {
    Pinning pinning = new Pinning(fleet, BindingMoves.of(plan.waves()), this::binding);
    PinSteps steps = new PinSteps(client, pinning);
    List<String> waits = new ArrayList<>();
    starting.clear();
    for (Move move : moves) {
      List<Use> uses = pinning.around(move);
      uses.forEach(use -> open.put(use, pinning));
      starting.addAll(uses);
      try {
        if (!uses.isEmpty()) {
          client
              .binding(move.workload())
              .flatMap(live -> steps.pin(move, live).or(() -> steps.arrival(move)))
              .ifPresent(why -> waits.add(move.workload() + ": " + why));
        }
      } catch (RequestException failed) {
        waits.add(move.workload() + ": " + failed.getMessage());
      }
    }
    return waits;
  }

  /** The wave that was prepared has been written, or never will be. */
  public void endWave() {
    starting.clear();
  }

  /** Removes the pins that no copy needs any more. */
  public void release() {
    open.entrySet()
        .removeIf(
            each -> !starting.contains(each.getKey()) && released(each.getKey(), each.getValue()));
  }

  private boolean released(Use use, Pinning pinning) {
    LiveDependency seen = binding(use.dependency()).map(LiveDependency::new).orElse(null);
    if (seen != null) {
      Set<String> pinned = seen.pinnedFor(use.user());
      if (!pinned.isEmpty() && pinned.equals(pinning.needed(use, binding(use.user()), seen))) {
        return false;
      }
    }
    PinSteps steps = new PinSteps(client, pinning);
    try {
      steps.unpin(use);
      return !steps.pinned().contains(use.dependency());
    } catch (RequestException triedAgainNextTime) {
      return false;
    }
  }

  private Optional<LiveBinding> binding(WorkloadId id) {
    return watched.apply(ObjectKey.of(id)).map(LiveBinding::new);
  }
}
