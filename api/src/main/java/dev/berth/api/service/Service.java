package dev.berth.api.service;

import dev.berth.adapters.input.BadInputException;
import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.KubeObjects;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.input.Problem;
import dev.berth.adapters.input.Source;
import dev.berth.adapters.loop.FleetState;
import dev.berth.adapters.loop.LoopOptions;
import dev.berth.adapters.loop.Observer;
import dev.berth.adapters.loop.SchedulingLoop;
import dev.berth.adapters.loop.StoreException;
import dev.berth.adapters.store.Applied;
import dev.berth.adapters.store.EndedJob;
import dev.berth.adapters.store.Row;
import dev.berth.adapters.store.ServedStore;
import dev.berth.api.app.Planning;
import dev.berth.api.app.WarmUp;
import dev.berth.engine.failover.WorkloadStatus;
import dev.berth.engine.incremental.Excerpt;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Explanation;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.rules.RuleException;
import dev.berth.engine.threads.Futures;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A scheduling loop and what goes with it. Every route works through this. */
public final class Service implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Service.class);

  private final SchedulingLoop loop;
  private final ServedStore store;
  private final Firings firings = new Firings();
  private final Events events = new Events();
  private final Redaction redaction = new Redaction();
  private final Jobs jobs = new Jobs(events);
  private final PlacementWaits waits;
  private final Operations operations;
  private final Rollouts rollouts;
  private final RolloutWatch waves;
  private final RuleWatch rules;
  private final Metrics metrics;
  private volatile boolean ready;

  /** Takes over the store. Nothing runs before {@link #start}. */
  public Service(ServedStore store, RuleBook book, RuleWatch.Sources sources, LoopOptions options) {
    loop = new SchedulingLoop(store, firings.countIn(book), options);
    rollouts = new Rollouts(loop, store, new RolloutRegister(store.rollouts(), loop, events));
    waves = new RolloutWatch(rollouts);
    loop.observe(waves);
    operations = new Operations(loop, store, jobs, rollouts);
    this.store = store;
    rules = new RuleWatch(sources, loop, store, events, firings);
    metrics = new Metrics(loop, rules);
    loop.observe(redaction);
    waits = new PlacementWaits(loop.state());
    loop.observe(waits);
    loop.observe(events);
    loop.observe(metrics);
    loop.observe(
        new Observer() {
          @Override
          public void failed(RuntimeException failure) {
            boolean explained =
                failure instanceof RuleException || failure instanceof StoreException;
            LOG.error("a batch failed: " + failure.getMessage(), explained ? null : failure);
          }
        });
  }

  /**
   * Loads what is stored, decides the seed if nothing is, and is then ready. It warms up meanwhile.
   *
   * @throws BadInputException for a bad seed, of which nothing is then stored
   */
  public void start(List<Source> seed) {
    // On a control plane it would only take the processor from the first batch.
    CompletableFuture<?> warm =
        store.mode() == ServedStore.Mode.STANDALONE
            ? CompletableFuture.runAsync(
                this::warmUp, work -> Futures.daemons("warm-up").newThread(work).start())
            : CompletableFuture.completedFuture(true);
    rollouts.register().load();
    loop.start();
    CompletableFuture<?> loaded = store.feed(loop);
    if (!seed.isEmpty() && store.objects().isEmpty()) {
      KubeObjects.Parsed parsed = store.parse(seed);
      Applied applied = store.seed(parsed.objects());
      Stream.concat(parsed.warnings().stream(), applied.warnings().stream())
          .distinct()
          .forEach(LOG::warn);
      loaded = applied.decisions();
    } else if (!seed.isEmpty()) {
      LOG.warn("-f is ignored, because the store already has objects");
    }
    store.namesInHistory().forEach(redaction::know);
    Futures.await(loaded);
    Futures.await(warm);
    rules.start();
    waves.start();
    ready = true;
  }

  /** Loads and initialises what a request needs, so that the first is not slow. */
  private void warmUp() {
    try {
      RuleBook uncounted = loop.rules().observedBy(rule -> {});
      PlanOptions options = loop.options().plan();
      Planning.of(WarmUp.read(uncounted), uncounted, options.solver()).plan(options);
    } catch (RuleException unsuited) {
      // The user's rules may count on labels that only their own fleet has.
    }
  }

  public boolean ready() {
    return ready && loop.running();
  }

  /** False only if it has been ready, and its loop has since died. */
  public boolean alive() {
    return !ready || loop.running();
  }

  /** Equal to an earlier one only if the overviews would say the same as then. */
  public Object revision() {
    FleetState state = loop.state();
    return List.of(
        events.changes(),
        store.revision(),
        store.leads(),
        store.paused(),
        state.clusters(),
        state.setAside(),
        state.heldRoom().rollout(),
        state.backlog());
  }

  public SchedulingLoop loop() {
    return loop;
  }

  public ServedStore store() {
    return store;
  }

  public Operations operations() {
    return operations;
  }

  public Rollouts rollouts() {
    return rollouts;
  }

  public Events events() {
    return events;
  }

  public Redaction redaction() {
    return redaction;
  }

  public PlacementWaits waits() {
    return waits;
  }

  public Jobs jobs() {
    return jobs;
  }

  public RuleWatch rules() {
    return rules;
  }

  public Firings firings() {
    return firings;
  }

  public Metrics metrics() {
    return metrics;
  }

  /** As {@link ServedStore#apply}, if the objects and all that they change are the caller's. */
  public Applied apply(
      Caller caller, List<KubeObject> objects, boolean dryRun, Consumer<Applied> check) {
    ScopeCheck scope = new ScopeCheck(caller, this);
    scope.sent(objects);
    return store.apply(objects, dryRun, check.andThen(preview -> scope.outcome(objects, preview)));
  }

  /** As {@link ServedStore#delete}, if the object is the caller's to delete. */
  public Applied delete(Caller caller, ObjectKey key, String resourceVersion) {
    new ScopeCheck(caller, this).key(key);
    return store.delete(key, resourceVersion);
  }

  /** As {@link ServedStore#end}, if the binding and its template are the caller's to delete. */
  public Applied end(Caller caller, WorkloadId id, EndedJob.JobOutcome outcome) {
    ScopeCheck scope = new ScopeCheck(caller, this);
    Row binding = store.objects().get(ObjectKey.of(id));
    scope.key(
        binding == null || caller.operator() ? ObjectKey.of(id) : binding.object().resource());
    return store.end(id, outcome);
  }

  /**
   * What the bindings of a dry run would get, on the stored clusters and under the stored quotas.
   */
  public CompletableFuture<List<Decision>> preview(Applied dryRun, Executor planner) {
    boolean changesFleet =
        dryRun.objects().stream()
            .anyMatch(
                each ->
                    each.result() != Applied.Result.UNCHANGED
                        && (each.key().role() == ObjectKey.Role.CLUSTER
                            || each.key().role() == ObjectKey.Role.QUOTA));
    if (changesFleet && !dryRun.workloads().isEmpty()) {
      throw new BadInputException(
          new Problem(
              "",
              "",
              "dryRun",
              "tries bindings on the stored clusters and quotas; to try them on others, send all to /v1/plan"));
    }
    return loop.excerpt(dryRun.workloads())
        .thenApplyAsync(excerpt -> excerpt.decisions(plan(excerpt)), planner);
  }

  /** Why a workload is where it is, or is waiting, as things stand. */
  public CompletableFuture<Explanation> explain(Workload workload, Executor planner) {
    return loop.excerptWithVictims(workload)
        .thenApplyAsync(excerpt -> Planning.of(excerpt).explain(plan(excerpt), workload), planner)
        .thenApply(found -> found.withQueue(loop.state().placeOf(found.decision())));
  }

  /** How a workload is doing on each cluster, as things stand. */
  public CompletableFuture<WorkloadStatus> status(Workload workload, Executor planner) {
    return loop.excerpt(List.of(workload))
        .thenApplyAsync(excerpt -> Planning.of(excerpt).status(plan(excerpt), workload), planner);
  }

  private Plan plan(Excerpt excerpt) {
    return Planning.of(excerpt).plan(loop.options().forBatch(excerpt.batch().size()));
  }

  /** Stops being ready, so that no new request is taken. */
  public void drain() {
    ready = false;
    events.close();
    waits.close();
  }

  /** Finishes the batch in hand, and closes the store. */
  @Override
  public void close() {
    drain();
    rules.close();
    jobs.close();
    waves.close();
    store.stop();
    loop.close();
    metrics.close();
    store.close();
  }
}
