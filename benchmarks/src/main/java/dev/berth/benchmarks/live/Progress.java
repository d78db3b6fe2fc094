package dev.berth.benchmarks.live;

import dev.berth.adapters.binding.BindingFields;
import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.kube.ApiResource;
import dev.berth.adapters.kube.ControlPlane;
import dev.berth.adapters.kube.Watch;
import dev.berth.adapters.kube.WatchEvent;
import dev.berth.engine.model.Share;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** How far a scheduler has come, as a watch of the bindings shows it. Any thread may ask. */
public final class Progress implements AutoCloseable {
  private final Set<ObjectKey> scheduled = new HashSet<>();
  private final Set<ObjectKey> observed = new HashSet<>();
  private final Map<ObjectKey, List<Share>> clusters = new HashMap<>();
  private final Watch watch;
  private long changedAt;

  Progress(ControlPlane plane) {
    watch = plane.watch(ApiResource.BINDINGS, true, this::take);
    watch.restart();
  }

  private synchronized void take(WatchEvent event) {
    Supplier<KubeObject> content = event.content();
    if (content == null) {
      return;
    }
    KubeObject binding = content.get();
    boolean holds = BindingFields.condition(binding).key("status").text().equals("True");
    mark(scheduled, event.key(), holds);
    mark(observed, event.key(), holds && BindingFields.observed(binding));
    clusters.put(event.key(), BindingFields.clusters(binding));
    changedAt = System.nanoTime();
  }

  private static void mark(Set<ObjectKey> set, ObjectKey key, boolean member) {
    if (member) {
      set.add(key);
    } else {
      set.remove(key);
    }
  }

  /** How many have the condition {@code Scheduled}. */
  public synchronized int scheduled() {
    return scheduled.size();
  }

  /** How many have it at their present generation, which Karmada's controllers wait for. */
  public synchronized int observed() {
    return observed.size();
  }

  /** Each binding's {@code spec.clusters}, in stored order. */
  public synchronized Map<ObjectKey, List<Share>> clusters() {
    return new HashMap<>(clusters);
  }

  public synchronized boolean quietFor(Duration time) {
    return System.nanoTime() - changedAt > time.toNanos();
  }

  @Override
  public void close() {
    watch.close();
  }
}
