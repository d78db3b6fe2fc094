package dev.berth.api.service;

import dev.berth.adapters.apply.Rollout;
import dev.berth.adapters.loop.SchedulingLoop;
import dev.berth.adapters.store.RolloutStore;
import dev.berth.engine.incremental.HeldRoom;
import dev.berth.engine.waves.Wave;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The rollouts, kept the same in memory, in the store and in the room that the loop holds. Any
 * thread may read it, and one at a time write.
 */
public final class RolloutRegister {
  private static final Logger LOG = LoggerFactory.getLogger(RolloutRegister.class);

  /** Of those that are not under way. */
  private static final int KEPT = 20;

  private final Map<String, StoredRollout> rollouts = new ConcurrentHashMap<>();
  private final Set<String> unreadable = ConcurrentHashMap.newKeySet();
  private final RolloutStore store;
  private final SchedulingLoop loop;
  private final Events events;
  private HeldRoom held = HeldRoom.NONE;
  private boolean changingOver;

  RolloutRegister(RolloutStore store, SchedulingLoop loop, Events events) {
    this.store = store;
    this.loop = loop;
    this.events = events;
  }

  /** Must come before the loop's first batch, which would give the held room away. */
  void load() {
    for (RolloutStore.Documents each : store.all()) {
      try {
        rollouts.put(each.id(), RolloutFormat.read(each));
      } catch (IOException | RuntimeException damaged) {
        unreadable.add(each.id());
        LOG.error(
            "rollout {} cannot be read, and is left out until DELETE /v1/rollouts/{} removes it: {}",
            each.id(),
            each.id(),
            damaged.getMessage());
      }
    }
    holdRoom();
  }

  public Optional<StoredRollout> find(String id) {
    return Optional.ofNullable(rollouts.get(id));
  }

  /** Oldest first. */
  public List<StoredRollout> all() {
    return rollouts.values().stream()
        .sorted(Comparator.comparing(StoredRollout::created).thenComparing(StoredRollout::id))
        .toList();
  }

  /** What was reviewed, as JSON. */
  public Optional<byte[]> result(String id) {
    return store.result(id);
  }

  /** There is at most one. */
  Optional<StoredRollout> underWay() {
    return rollouts.values().stream().filter(each -> each.progress().underWay()).findFirst();
  }

  void add(StoredRollout rollout, byte[] result) {
    List<StoredRollout> idle = all().stream().filter(each -> !each.progress().underWay()).toList();
    for (StoredRollout old : idle.subList(0, Math.max(0, idle.size() + 1 - KEPT))) {
      remove(old.id());
    }
    store.add(RolloutFormat.documents(rollout), result);
    saved(rollout);
  }

  /** Says whether there was one, readable or not. */
  boolean remove(String id) {
    boolean known = rollouts.containsKey(id) || unreadable.contains(id);
    if (known) {
      store.remove(id);
      rollouts.remove(id);
      unreadable.remove(id);
    }
    return known;
  }

  StoredRollout update(StoredRollout rollout) {
    StoredRollout old = rollouts.get(rollout.id());
    if (!rollout.equals(old)) {
      store.update(rollout.id(), RolloutFormat.progress(rollout));
      saved(rollout);
    }
    return rollout;
  }

  private void saved(StoredRollout rollout) {
    rollouts.put(rollout.id(), rollout);
    holdRoom();
    events.publish(EventType.ROLLOUT, RolloutDocument.of(rollout));
  }

  /** Holds a rollout's room throughout the writes that put it in another's place. */
  StoredRollout changeOverTo(StoredRollout next, Supplier<StoredRollout> writes) {
    hold(room(next));
    changingOver = true;
    try {
      return writes.get();
    } finally {
      changingOver = false;
      holdRoom();
    }
  }

  private void holdRoom() {
    if (!changingOver) {
      hold(underWay().map(RolloutRegister::room).orElse(HeldRoom.NONE));
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The loop takes its calls in order.
  private void hold(HeldRoom room) {
    if (!room.equals(held)) {
      held = room;
      loop.hold(room);
    }
  }

  private static HeldRoom room(StoredRollout rollout) {
    Rollout progress = rollout.progress();
    List<Wave> waves = new ArrayList<>(Collections.nCopies(progress.done(), new Wave(List.of())));
    waves.addAll(progress.remaining());
    return new HeldRoom(rollout.id(), waves);
  }
}
