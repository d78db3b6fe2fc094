package dev.berth.api.service;

import dev.berth.adapters.loop.Change;
import dev.berth.adapters.loop.FleetState;
import dev.berth.adapters.loop.Observer;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The long polls. Each costs nothing until there is news of its own binding. */
public final class PlacementWaits implements Observer {
  private static final int MOST_WAITING = 10_000;

  private final FleetState state;
  private final Map<WorkloadId, List<CompletableFuture<Boolean>>> waits = new HashMap<>();
  private int count;
  private boolean closed;

  PlacementWaits(FleetState state) {
    this.state = state;
  }

  /**
   * Completes once the binding is placed or gone, the time is up, or the service stops. That may be
   * on the loop's thread.
   */
  public synchronized CompletableFuture<?> untilPlaced(WorkloadId id, Duration longest) {
    FleetState.Entry entry = state.bindings().get(id);
    if (closed || entry == null || isPlaced(entry.latest())) {
      return CompletableFuture.completedFuture(true);
    }
    if (count >= MOST_WAITING) {
      throw new BusyException(MOST_WAITING + " long polls are open");
    }
    CompletableFuture<Boolean> wait = new CompletableFuture<>();
    waits.computeIfAbsent(id, first -> new ArrayList<>()).add(wait);
    count++;
    return wait.completeOnTimeout(false, longest.toMillis(), TimeUnit.MILLISECONDS)
        .whenComplete((placed, never) -> forget(id));
  }

  private static boolean isPlaced(Decision decision) {
    return decision.status() != Status.PENDING && decision.status() != Status.SUSPENDED;
  }

  private synchronized void forget(WorkloadId id) {
    waits.computeIfPresent(
        id, (same, all) -> all.removeIf(CompletableFuture::isDone) && all.isEmpty() ? null : all);
    count--;
  }

  /** How many are open. */
  public synchronized int count() {
    return count;
  }

  @Override
  public void committed(List<Decision> news, int batch, Duration planning, Duration committing) {
    news.stream().filter(PlacementWaits::isPlaced).forEach(each -> end(each.workload().id()));
  }

  @Override
  public void changed(Change change) {
    if (change instanceof Change.BindingRemoved removed) {
      end(removed.id());
    }
  }

  private synchronized void end(WorkloadId id) {
    List.copyOf(waits.getOrDefault(id, List.of())).forEach(each -> each.complete(true));
  }

  synchronized void close() {
    closed = true;
    List.copyOf(waits.keySet()).forEach(this::end);
  }
}
