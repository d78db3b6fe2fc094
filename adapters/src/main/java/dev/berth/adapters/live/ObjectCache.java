package dev.berth.adapters.live;

import dev.berth.adapters.binding.BindingFields;
import dev.berth.adapters.binding.PlacementNote;
import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.input.Referrers;
import dev.berth.adapters.kube.ApiResource;
import dev.berth.adapters.kube.WatchEvent;
import dev.berth.adapters.loop.Change;
import dev.berth.adapters.loop.SchedulingLoop;
import dev.berth.adapters.loop.Store;
import dev.berth.adapters.loop.Stored;
import dev.berth.adapters.store.Row;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The control plane's objects as last seen, and what the loop has been told of them. Any thread may
 * use it.
 */
final class ObjectCache {
  /** A binding. */
  private static final class Tracked {
    Interpreter.View view;
    ObjectKey template;
    String uid = "";
    long generation;

    /** The loop's version of it. */
    long version;

    /** The version of its last change that a plan has to have seen. */
    long basis;

    /** While it is held, its latest event waits here. */
    boolean held;

    @Nullable WatchEvent waiting;

    Tracked(Interpreter.View view, ObjectKey template) {
      this.view = view;
      this.template = template;
    }
  }

  /** A binding that a writer has taken in hand. */
  record Claim(KubeObject binding, Interpreter.View view) {}

  final ConcurrentSkipListMap<ObjectKey, Row> rows = new ConcurrentSkipListMap<>();
  final AtomicLong revision = new AtomicLong();

  private final Map<WorkloadId, Tracked> bindings = new HashMap<>();
  private final Map<ObjectKey, WorkloadId> byTemplate = new HashMap<>();
  private final TreeMap<String, Cluster> clusters = new TreeMap<>();
  private final Map<ObjectKey, KubeObject> priorityClasses = new TreeMap<>();
  private final Set<WorkloadId> outdated = new HashSet<>();
  private final Referrers referrers = new Referrers();
  private final SchedulingLoop loop;
  private final Interpreter interpreter;
  private final Meters meters;
  private final @Nullable Shadow shadow;
  private long versions;

  ObjectCache(
      SchedulingLoop loop, Interpreter interpreter, Meters meters, @Nullable Shadow shadow) {
    this.loop = loop;
    this.interpreter = interpreter;
    this.meters = meters;
    this.shadow = shadow;
  }

  /** False for an echo of Berth's own write, and for what has been overtaken. */
  boolean isChange(WatchEvent event) {
    Row row = rows.get(event.key());
    if (row == null || event.content() == null) {
      return row != null || event.content() != null;
    }
    return event.listed() ? event.version() != row.version() : event.version() > row.version();
  }

  /** Takes in sightings, at most one of each object, and tells the loop. */
  synchronized CompletableFuture<List<Decision>> take(Collection<WatchEvent> sightings) {
    List<Change> changes = new ArrayList<>();
    List<Change> reports = new ArrayList<>();
    Map<WorkloadId, KubeObject> changed = new LinkedHashMap<>();
    for (WatchEvent event : sightings) {
      ObjectKey key = event.key();
      Supplier<KubeObject> content = event.content();
      Tracked tracked = key.role() == ObjectKey.Role.BINDING ? bindings.get(key.id()) : null;
      if (!isChange(event)) {
        continue;
      }
      if (content == null) {
        remove(key, changes);
      } else if (tracked != null && tracked.held) {
        WatchEvent other = tracked.waiting;
        tracked.waiting = other != null && other.version() > event.version() ? other : event;
      } else {
        KubeObject object =
            Referrers.isOne(key) ? Referrers.essentials(content.get()) : content.get();
        rows.put(key, new Row(key, event.version(), object.json()));
        switch (key.role()) {
          case BINDING -> changed.put(key.id(), object);
          case CLUSTER -> reports.add(report(object));
          case QUOTA ->
              interpreter
                  .quota(object, clusters.navigableKeySet())
                  .ifPresent(quota -> changes.add(new Change.QuotaSet(quota)));
          case PRIORITY_CLASS -> priorityClasses.put(key, object);
          case TEMPLATE -> index(object, true);
          case POLICY, DEFINITION -> {}
        }
      }
    }
    outdated.removeIf(
        id -> {
          Tracked tracked = bindings.get(id);
          if (tracked != null && !tracked.held) {
            changed.computeIfAbsent(id, this::object);
          }
          return tracked == null || !tracked.held;
        });
    Map<WorkloadId, Interpreter.View> views = views(changed.values());
    changed.forEach((id, object) -> track(object, Objects.requireNonNull(views.get(id)), changes));
    revision.addAndGet(sightings.size());
    // A report comes after the reservations that it may have to end.
    changes.addAll(reports);
    return changes.isEmpty() ? CompletableFuture.completedFuture(List.of()) : loop.submit(changes);
  }

  private KubeObject object(WorkloadId id) {
    return Objects.requireNonNull(rows.get(ObjectKey.of(id))).object();
  }

  private Map<WorkloadId, Interpreter.View> views(Collection<KubeObject> objects) {
    List<KubeObject> described = objects.stream().map(interpreter::described).toList();
    described.forEach(each -> index(each, true));
    return interpreter.views(
        described, clusters.navigableKeySet(), priorityClasses.values(), referrers);
  }

  private void index(KubeObject object, boolean present) {
    referrers.affectedBy(object, present).forEach(this::outdate);
    referrers.set(object, present);
  }

  /** The disruption budgets and autoscalers that may refer to these objects. */
  synchronized List<KubeObject> referrersOf(Collection<KubeObject> objects) {
    return referrers.of(objects);
  }

  private Change report(KubeObject object) {
    Cluster cluster = Interpreter.cluster(object, loop::rules);
    Cluster old = clusters.put(cluster.name(), cluster);
    if (old != null
        && !(old.labels().equals(cluster.labels()) && old.taints().equals(cluster.taints()))) {
      meters.queued("ClusterChanged");
    }
    return new Change.ClusterReported(
        cluster, reportTime(object), old != null && old.used().equals(cluster.used()));
  }

  /** The status of a cluster that is not ready is an old one. */
  private Instant reportTime(KubeObject cluster) {
    boolean cutOff =
        cluster.at("status.conditions").items().stream()
            .anyMatch(
                each ->
                    each.key("type").text().equals("Ready")
                        && !each.key("status").text().equals("True"));
    return cutOff ? Instant.EPOCH : loop.options().clock().instant();
  }

  private void remove(ObjectKey key, List<Change> changes) {
    index(Objects.requireNonNull(rows.remove(key)).object(), false);
    switch (key.role()) {
      case BINDING -> {
        Tracked gone = Objects.requireNonNull(bindings.remove(key.id()));
        byTemplate.remove(gone.template, key.id());
        changes.add(new Change.BindingRemoved(key.id()));
        if (shadow != null) {
          shadow.forget(key.id());
        }
      }
      case CLUSTER -> {
        clusters.remove(key.name());
        changes.add(new Change.ClusterRemoved(key.name()));
      }
      case QUOTA -> changes.add(new Change.QuotaRemoved(key.namespace(), key.name()));
      case PRIORITY_CLASS -> priorityClasses.remove(key);
      case POLICY, DEFINITION, TEMPLATE -> {}
    }
  }

  private void track(KubeObject object, Interpreter.View view, List<Change> changes) {
    Workload workload = view.workload();
    String uid = object.at("metadata.uid").text();
    Tracked old = bindings.get(workload.id());
    if (old != null && !old.uid.equals(uid)) {
      changes.add(new Change.BindingRemoved(workload.id()));
      old = null;
    }
    long generation = BindingFields.generation(object);
    if (old != null && old.generation == generation && old.view.equals(view)) {
      return;
    }
    boolean matters =
        old == null || old.generation != generation || !plannedAlike(old.view.workload(), workload);
    Tracked tracked = old == null ? new Tracked(view, object.resource()) : old;
    bindings.put(workload.id(), tracked);
    byTemplate.remove(tracked.template, workload.id());
    tracked.template = object.resource();
    byTemplate.put(tracked.template, workload.id());
    tracked.view = view;
    tracked.uid = uid;
    tracked.generation = generation;
    tracked.version = ++versions;
    tracked.basis = matters ? tracked.version : tracked.basis;
    boolean urgent =
        matters && view.own() && ((old != null && old.view.own()) || isFresh(object, workload));
    if (urgent) {
      meters.queued(old == null ? "BindingAdd" : "BindingUpdate");
    }
    if (shadow != null && matters) {
      shadow.saw(workload);
      // So that Berth has its say before it learns what the other scheduler made of it.
      tracked.held = urgent;
    }
    Instant overdue = loop.options().clock().instant().minus(loop.options().reportWithin());
    changes.add(
        new Change.BindingSet(
            new Stored(workload, tracked.version),
            urgent ? Change.Urgency.NOW : Change.Urgency.BACKGROUND,
            old == null ? PlacementNote.rebuilt(object, workload, clusters, overdue) : null));
  }

  /** Reports change all the time. Only the end of work, and readiness in a scale-down, count. */
  private boolean plannedAlike(Workload was, Workload now) {
    boolean shrinks = now.divided() && now.placedReplicas() > now.replicas();
    return was.toBuilder().reports(now.reports()).build().equals(now)
        && was.finishedOn().equals(now.finishedOn())
        && (!shrinks
            || clusters.values().stream().allMatch(each -> was.readyOn(each) == now.readyOn(each)));
  }

  /** Whether someone waits for it, as opposed to its being settled, or long known not to fit. */
  private static boolean isFresh(KubeObject object, Workload workload) {
    String scheduled = BindingFields.condition(object).key("status").text();
    return scheduled.equals("False")
        ? workload.running() || !workload.offLimits().isEmpty()
        : scheduled.isEmpty() || !BindingFields.observed(object);
  }

  /** Has the binding of a template read again with the next sightings. */
  synchronized void outdate(ObjectKey template) {
    Optional.ofNullable(byTemplate.get(template)).ifPresent(outdated::add);
  }

  synchronized void outdateAll() {
    outdated.addAll(bindings.keySet());
  }

  /** Karmada writes a cluster's status only when it changes, so silence says the same again. */
  synchronized void repeatReports() {
    List<Change> reports = new ArrayList<>();
    for (Row row : rowsOf(ApiResource.CLUSTERS)) {
      if (!loop.state().reserved(row.key().name()).isEmpty()) {
        reports.add(report(row.object()));
      }
    }
    if (!reports.isEmpty()) {
      var unused = loop.submit(reports);
    }
  }

  Collection<Row> rowsOf(ApiResource resource) {
    ObjectKey first = ObjectKey.of(resource.apiVersion(), resource.kind(), "", "");
    return rows.subMap(first, new ObjectKey(first.kind(), first.group() + '\0', "", "")).values();
  }

  synchronized SortedSet<String> clusterNames() {
    return new TreeSet<>(clusters.keySet());
  }

  synchronized Optional<WorkloadId> bindingOf(ObjectKey template) {
    return Optional.ofNullable(byTemplate.get(template));
  }

  /** Has the loop decide a binding again, as it is. */
  synchronized CompletableFuture<List<Decision>> enqueueUrgent(WorkloadId id) {
    Tracked tracked = bindings.get(id);
    if (tracked == null) {
      return loop.submit(List.of());
    }
    Stored stored = new Stored(tracked.view.workload(), tracked.version);
    return loop.submit(List.of(new Change.BindingSet(stored, Change.Urgency.NOW, null)));
  }

  synchronized Interpreter.@Nullable View view(WorkloadId id) {
    Tracked tracked = bindings.get(id);
    return tracked == null ? null : tracked.view;
  }

  synchronized boolean holds(WorkloadId id) {
    Tracked tracked = bindings.get(id);
    return tracked != null && tracked.held;
  }

  /** Every object, marked so that a plan of them sees what the loop sees. */
  List<Row> export() {
    List<Row> all;
    synchronized (this) {
      all = List.copyOf(rows.values());
    }
    return all.stream()
        .map(row -> new Row(row.key(), row.version(), interpreter.forExport(row.object()).json()))
        .toList();
  }

  /** The binding as it was last read; null if it is gone, or has changed since it was planned. */
  synchronized Interpreter.@Nullable View current(Store.Write write) {
    Tracked tracked = bindings.get(write.id());
    return tracked == null || write.version() < tracked.basis ? null : tracked.view;
  }

  /** Holds back a current binding's sightings, among which will be the echoes of its writes. */
  synchronized @Nullable Claim claim(Store.Write write) {
    return current(write) == null ? null : claim(write.id());
  }

  /** The same for a binding as it is; null if it is gone. */
  synchronized @Nullable Claim claim(WorkloadId id) {
    Tracked tracked = bindings.get(id);
    if (tracked == null) {
      return null;
    }
    tracked.held = true;
    return new Claim(object(id), tracked.view);
  }

  /** Notes what Berth has written, of which the caller tells the loop. */
  synchronized Map<WorkloadId, Stored> wrote(Collection<KubeObject> objects) {
    Map<WorkloadId, Interpreter.View> views = views(objects);
    Map<WorkloadId, Stored> stored = new HashMap<>();
    for (KubeObject object : objects) {
      WorkloadId id = object.key().id();
      Tracked tracked = bindings.get(id);
      Interpreter.View view = Objects.requireNonNull(views.get(id));
      if (tracked != null && tracked.uid.equals(object.at("metadata.uid").text())) {
        rows.put(object.key(), new Row(object.key(), WatchEvent.versionOf(object), object.json()));
        tracked.view = view;
        tracked.generation = BindingFields.generation(object);
        tracked.version = ++versions;
        stored.put(id, new Stored(view.workload(), tracked.version));
      }
    }
    return stored;
  }

  /** A version for a binding that only the loop's picture has. The next real one replaces it. */
  synchronized long nextVersion() {
    return ++versions;
  }

  /** Takes in what was held back for these bindings, and anything newer that the caller found. */
  synchronized void release(Collection<WorkloadId> ids, Collection<KubeObject> found) {
    List<WatchEvent> sightings = new ArrayList<>(found.stream().map(WatchEvent::of).toList());
    sightings.removeIf(each -> !rows.containsKey(each.key()));
    for (WorkloadId id : ids) {
      Tracked tracked = bindings.get(id);
      if (tracked != null) {
        Optional.ofNullable(tracked.waiting).ifPresent(sightings::add);
        tracked.waiting = null;
        tracked.held = false;
      }
    }
    sightings.sort(Comparator.comparingLong(WatchEvent::version));
    Map<ObjectKey, WatchEvent> latest = new LinkedHashMap<>();
    sightings.forEach(each -> latest.put(each.key(), each));
    var unused = take(latest.values());
  }
}
