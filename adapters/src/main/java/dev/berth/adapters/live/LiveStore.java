package dev.berth.adapters.live;

import dev.berth.adapters.binding.BindingFields;
import dev.berth.adapters.binding.MergePatch;
import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.KubeObjects;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.input.Source;
import dev.berth.adapters.kube.ControlPlane;
import dev.berth.adapters.kube.Election;
import dev.berth.adapters.kube.RateLimit;
import dev.berth.adapters.kube.WatchEvent;
import dev.berth.adapters.loop.SchedulingLoop;
import dev.berth.adapters.loop.StoreException;
import dev.berth.adapters.loop.Stored;
import dev.berth.adapters.store.Applied;
import dev.berth.adapters.store.ConflictException;
import dev.berth.adapters.store.Difference;
import dev.berth.adapters.store.HistoryFilter;
import dev.berth.adapters.store.PastDecision;
import dev.berth.adapters.store.Row;
import dev.berth.adapters.store.ServedStore;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.threads.Futures;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A Karmada control plane as the loop's store. It owns the connection. */
public final class LiveStore implements ServedStore {
  /** Requests in flight. More only queue in the API server. */
  private static final int WRITERS = 16;

  private final ControlPlane plane;
  private final LiveOptions options;
  private final @Nullable Election election;
  private final @Nullable Shadow shadow;
  private final ExecutorService writers =
      Executors.newFixedThreadPool(WRITERS, Futures.daemons("write"));
  private Meters meters = Meters.NONE;
  private volatile @Nullable Session session;
  private volatile boolean stopping;

  /** What the store has once it feeds a loop. */
  record Session(
      SchedulingLoop loop,
      WatchConsumer intake,
      History history,
      EventRecorder events,
      Executor writers,
      BooleanSupplier stopping) {}

  public LiveStore(ControlPlane plane, LiveOptions options) {
    this.plane = plane;
    this.options = options;
    Election.Terms terms = options.election();
    election = options.write() && terms != null ? new Election(plane, terms) : null;
    shadow = options.write() ? null : new Shadow();
  }

  /** Call it before {@link #feed}. */
  public void measure(Meters others) {
    meters = others;
    plane.meter(others::requested);
  }

  @Override
  public Mode mode() {
    return options.write() ? Mode.WRITE : Mode.SHADOW;
  }

  @Override
  public boolean leads() {
    return options.write() && leaderTerm() != 0;
  }

  @Override
  public boolean paused() {
    Session now = session;
    return leaderTerm() != 0 && (now == null || !now.intake.trusted());
  }

  private long leaderTerm() {
    return election == null ? 1 : election.leaderTerm();
  }

  @Override
  public NavigableMap<WorkloadId, Difference> differences() {
    return shadow == null
        ? Collections.emptyNavigableMap()
        : Collections.unmodifiableNavigableMap(shadow.differences);
  }

  /** It is done once the objects are loaded, however long the control plane takes to answer. */
  @Override
  public CompletableFuture<?> feed(SchedulingLoop loop) {
    RateLimit limit = new RateLimit(options.qps(), options.burst());
    WatchConsumer intake =
        new WatchConsumer(plane, limit, options, loop, this::leaderTerm, meters, shadow);
    History history = new History(loop);
    loop.observe(history);
    EventRecorder events =
        new EventRecorder(
            plane, limit, options.schedulerName(), () -> leads() && loop.busyFor().isZero());
    session = new Session(loop, intake, history, events, writers, () -> stopping);
    if (election != null) {
      election.start();
    }
    intake.start();
    return intake.loaded;
  }

  private Session session() {
    return Objects.requireNonNull(session, "the store feeds no loop yet");
  }

  @Override
  public Map<WorkloadId, Stored> commit(Commit commit) {
    Session now = session();
    if (shadow != null) {
      return shadow.simulateCommit(commit, now.intake.objectCache);
    }
    if (commit.writes().isEmpty()) {
      return Map.of();
    }
    BatchWriter writer = new BatchWriter(now, commit);
    Map<WorkloadId, Stored> stored = writer.write();
    String trouble = writer.cutOff();
    if (trouble != null) {
      now.intake.requireRelist(trouble);
    }
    return stored;
  }

  public ControlPlane plane() {
    return plane;
  }

  @Override
  public long revision() {
    return session().intake.objectCache.revision.get();
  }

  @Override
  public NavigableMap<ObjectKey, Row> objects() {
    return Collections.unmodifiableNavigableMap(session().intake.objectCache.rows);
  }

  @Override
  public List<Row> export() {
    return session().intake.objectCache.export();
  }

  @Override
  public List<PastDecision> history(HistoryFilter filter, long before, int most) {
    return session().history.before(filter, before, most);
  }

  @Override
  public KubeObjects.Parsed parse(List<Source> sources) {
    return KubeObjects.parse(sources, List.of());
  }

  @Override
  public Applied apply(List<KubeObject> objects, boolean dryRun, Consumer<Applied> check) {
    if (!dryRun) {
      throw notOurs("apply them there, or try them here with dryRun=true");
    }
    Applied preview = DryRun.of(objects, session().intake.objectCache, session().loop::rules);
    check.accept(preview);
    return preview;
  }

  @Override
  public Applied delete(ObjectKey key, String resourceVersion) {
    throw notOurs("delete " + key + " there");
  }

  private static ConflictException notOurs(String advice) {
    return new ConflictException("the objects are the Karmada control plane's: " + advice);
  }

  @Override
  public Optional<Applied> suspend(WorkloadId id, boolean suspended) {
    checkWrites();
    WatchConsumer intake = session().intake;
    Row row = intake.objectCache.rows.get(ObjectKey.of(id));
    if (row == null) {
      return Optional.empty();
    }
    KubeObject binding = row.object();
    if (!options.schedulerNames().contains(BindingFields.scheduler(binding))) {
      throw new ConflictException(
          id + " belongs to the scheduler " + BindingFields.scheduler(binding));
    }
    BindingEdit edit = intake.edit(binding, why -> {});
    edit.patch(
        any -> MergePatch.EMPTY.with(suspended ? true : null, "spec", "suspension", "scheduling"));
    switch (edit.last) {
      case DONE -> {}
      case OVERTAKEN -> throw new ConflictException(id + " changed meanwhile; try again");
      case REFUSED -> throw new ConflictException(edit.failure.message());
      case CUT_OFF -> throw new StoreException(edit.failure.message(), null);
    }
    var unused = intake.objectCache.take(List.of(WatchEvent.of(edit.binding)));
    return Optional.of(Applied.nothing(intake.objectCache.enqueueUrgent(id)));
  }

  @Override
  public void checkMayMove(int waves) {
    checkWrites();
    if (waves > 1) {
      throw new ConflictException(
          "each wave has to be healthy before the next: apply them one by one with ?wave=N, or use berth apply");
    }
  }

  private void checkWrites() {
    if (!options.write()) {
      throw new ConflictException("this server is a shadow, and writes nothing without --write");
    }
    if (!session().intake.trusted()) {
      throw new StoreException(
          "this replica is not scheduling at the moment; ask the leader", null);
    }
  }

  /** Karmada's detector makes the bindings, so workload rules change none. */
  @Override
  public Applied reinterpret() {
    return Applied.nothing(CompletableFuture.completedFuture(List.of()));
  }

  @Override
  public void tryRules(RuleBook rules) {}

  @Override
  public void stop() {
    stopping = true;
    Session now = session;
    if (now != null) {
      now.intake.close();
      var unused = now.loop.pause();
    }
  }

  @Override
  public void close() {
    stop();
    Session now = session;
    if (now != null) {
      now.events.close();
    }
    if (election != null) {
      election.close();
    }
    writers.shutdownNow();
    plane.close();
  }
}
