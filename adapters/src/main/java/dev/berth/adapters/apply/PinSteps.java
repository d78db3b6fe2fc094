package dev.berth.adapters.apply;

import dev.berth.adapters.apply.Pinning.Use;
import dev.berth.adapters.binding.MergePatch;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.waves.Move;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** Writes and removes pins. Each step gives what it waits for, and can be repeated. */
final class PinSteps {
  private final Client client;
  private final Pinning pinning;
  private final SortedSet<WorkloadId> pinned = new TreeSet<>();

  PinSteps(Client client, Pinning pinning) {
    this.client = client;
    this.pinning = pinning;
  }

  /** The dependencies that had a pin when they were last seen. */
  SortedSet<WorkloadId> pinned() {
    return pinned;
  }

  Optional<String> pin(Move move, LiveBinding moved) {
    for (Use use : pinning.around(move)) {
      Optional<LiveBinding> user =
          use.user().equals(move.workload()) ? Optional.of(moved) : client.binding(use.user());
      LiveDependency dependency = dependency(use).orElse(null);
      if (dependency != null && user.isPresent()) {
        write(use, dependency, pinning.wanted(move, use, user.get(), dependency));
      }
    }
    return Optional.empty();
  }

  /** Waits for all that is on its way to where the move starts a copy. */
  Optional<String> arrival(Move move) {
    for (Use use : pinning.by(move)) {
      for (String cluster : Pinning.arrivals(move, use)) {
        Optional<String> absence =
            dependency(use)
                .filter(dependency -> dependency.clusters().contains(cluster))
                .flatMap(dependency -> dependency.absence(cluster));
        if (absence.isPresent()) {
          return Optional.of("it needs " + use.dependency() + ", and " + absence.get());
        }
      }
    }
    return Optional.empty();
  }

  /** Removes the pins that no copy needs. */
  Optional<String> unpin(Use use) {
    LiveDependency dependency = dependency(use).orElse(null);
    if (dependency == null || dependency.pinnedFor(use.user()).isEmpty()) {
      return Optional.empty();
    }
    Optional<LiveBinding> user = client.binding(use.user());
    // Another plan may be about to move it.
    if (user.isPresent() && !pinning.moves(use.user())) {
      return Optional.empty();
    }
    write(use, dependency, pinning.needed(use, user, dependency));
    return pinning.awaited(use, user, dependency);
  }

  private void write(Use use, LiveDependency dependency, Set<String> clusters) {
    MergePatch patch = dependency.pin(use.user(), clusters);
    note(new LiveDependency(client.patch(dependency.binding(), patch)));
  }

  private Optional<LiveDependency> dependency(Use use) {
    Optional<LiveDependency> found = client.binding(use.dependency()).map(LiveDependency::new);
    found.ifPresent(this::note);
    return found;
  }

  void note(LiveDependency dependency) {
    if (dependency.pins().isEmpty()) {
      pinned.remove(dependency.id());
    } else {
      pinned.add(dependency.id());
    }
  }
}
