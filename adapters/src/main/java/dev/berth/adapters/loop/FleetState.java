package dev.berth.adapters.loop;

import dev.berth.engine.incremental.HeldRoom;
import dev.berth.engine.incremental.SetAside;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Cause;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.QueuePlace;
import dev.berth.engine.plan.Status;
import dev.berth.engine.verdict.Verdict;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * What the loop knows, for any thread to read at no cost to it. A batch shows binding by binding.
 */
public final class FleetState {
  /**
   * A binding and the last word on it.
   *
   * @param decision null until the loop has looked at it
   * @param waitingSince null unless it is pending or partial
   */
  public record Entry(Stored stored, @Nullable Decision decision, @Nullable Instant waitingSince) {

    public Workload workload() {
      return stored.workload();
    }

    /** The decision or, until there is one, where the binding stands. */
    public Decision latest() {
      if (decision != null) {
        return decision;
      }
      if (workload().suspended()) {
        return Decision.builder(workload(), Status.SUSPENDED).cause(Cause.HELD).build();
      }
      return workload().running() || !workload().hasPlacement()
          ? Decision.builder(workload(), Status.KEPT).build()
          : Decision.builder(workload(), Status.PENDING)
              .cause(Cause.QUEUED)
              .reason("it is in the queue")
              .build();
    }
  }

  private final ConcurrentSkipListMap<WorkloadId, Entry> inOrder = new ConcurrentSkipListMap<>();

  /** The same, for the loop to look up quickly. */
  private final Map<WorkloadId, Entry> entries = new HashMap<>();

  final Map<String, Quota> quotas = new ConcurrentSkipListMap<>();
  final AdmissionQueue queue = new AdmissionQueue();
  volatile List<Cluster> clusters = List.of();

  volatile HeldRoom heldRoom = HeldRoom.NONE;
  volatile Map<String, Resources> reserved = Map.of();
  volatile @Nullable SetAside setAside;
  volatile int waiting;
  volatile int backlog;

  FleetState() {}

  @Nullable Entry get(WorkloadId id) {
    return entries.get(id);
  }

  void put(Entry entry) {
    entries.put(entry.workload().id(), entry);
    inOrder.put(entry.workload().id(), entry);
    queue.put(entry);
  }

  @Nullable Entry remove(WorkloadId id) {
    inOrder.remove(id);
    queue.remove(id);
    return entries.remove(id);
  }

  /** Notes the rules' order of admission. */
  void admitIn(Verdict.@Nullable Admission order) {
    queue.admitIn(order, inOrder.values());
  }

  public NavigableMap<WorkloadId, Entry> bindings() {
    return Collections.unmodifiableNavigableMap(inOrder);
  }

  /** In name order, with reservations counted as use. */
  public List<Cluster> clusters() {
    return clusters;
  }

  /** In name order. */
  public List<Quota> quotas() {
    return List.copyOf(quotas.values());
  }

  /** What has been promised on a cluster that its reports do not show yet. */
  public Resources reserved(String cluster) {
    return reserved.getOrDefault(cluster, Resources.NONE);
  }

  /** That of the rollout that is under way. */
  public HeldRoom heldRoom() {
    return heldRoom;
  }

  public Optional<SetAside> setAside() {
    return Optional.ofNullable(setAside);
  }

  /** Where the decision leaves its binding in the queue; null unless it waits to start. */
  public @Nullable QueuePlace placeOf(Decision decision) {
    return QueuePlace.waits(decision)
        ? queue.placeOf(decision, setAside().map(SetAside::owner).orElse(null))
        : null;
  }

  /** How many bindings are pending or partial. */
  public int waiting() {
    return waiting;
  }

  /** How many bindings are yet to be looked at, urgent or not. */
  public int backlog() {
    return backlog;
  }
}
