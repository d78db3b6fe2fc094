package dev.berth.adapters.live;

import dev.berth.adapters.binding.BindingFields;
import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.kube.ApiResource;
import dev.berth.adapters.kube.ControlPlane;
import dev.berth.adapters.kube.ControlPlaneException;
import dev.berth.adapters.kube.Election;
import dev.berth.adapters.kube.RateLimit;
import dev.berth.adapters.kube.Watch;
import dev.berth.adapters.kube.WatchEvent;
import dev.berth.adapters.loop.SchedulingLoop;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.threads.Futures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread that follows the control plane. It lets the loop decide only on a picture that was
 * listed afresh since this replica last began to lead, or was last cut off.
 */
final class WatchConsumer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WatchConsumer.class);
  private static final Duration TICK = Duration.ofMillis(100);
  private static final Duration CHORES = Duration.ofSeconds(30);
  private static final Duration FIRST_BACKOFF = Duration.ofMillis(500);
  private static final Duration LONGEST_BACKOFF = Duration.ofSeconds(15);

  /** A watch that is being renewed is away for about a second. */
  private static final Duration LONGEST_SILENCE = Duration.ofSeconds(3);

  /** Done once the loop has been told of every object. */
  final CompletableFuture<Boolean> loaded = new CompletableFuture<>();

  final ObjectCache objectCache;
  final Retries retries = new Retries();
  final Meters meters;

  private final ControlPlane plane;
  private final RateLimit limit;
  private final SchedulingLoop loop;
  private final LongSupplier leaderTerm;
  private final boolean shadowing;
  private final Templates templates;
  private final Interpreter interpreter;
  private final List<Watch> watches = new ArrayList<>();
  private final BlockingQueue<WatchEvent> sightings = new LinkedBlockingQueue<>();
  private final Set<ApiResource> missed = new HashSet<>();
  private final Thread thread = Futures.daemons("intake").newThread(this::run);

  /** The tenure that the picture is good for; 0 for none. */
  private final AtomicLong trusted = new AtomicLong();

  private volatile boolean closed;
  private Duration backoff = FIRST_BACKOFF;
  private long connectedAt;
  private volatile long trustedAt;
  private volatile boolean cutOffSoon;
  private long choresAt = System.nanoTime();

  /** {@code leaderTerm} gives 0 while this replica may not decide. */
  WatchConsumer(
      ControlPlane plane,
      RateLimit limit,
      LiveOptions options,
      SchedulingLoop loop,
      LongSupplier leaderTerm,
      Meters meters,
      @Nullable Shadow shadow) {
    this.plane = plane;
    this.limit = limit;
    this.loop = loop;
    this.leaderTerm = leaderTerm;
    this.meters = meters;
    shadowing = shadow != null;
    templates = new Templates(plane, limit, options.ignoredTemplates(), loop::rules, this::outdate);
    interpreter = new Interpreter(options, templates, loop::rules);
    objectCache = new ObjectCache(loop, interpreter, meters, shadow);
    Stream.of(ApiResource.ESSENTIAL, ApiResource.CONTEXT, ApiResource.REFERRERS)
        .flatMap(List::stream)
        .forEach(resource -> watches.add(plane.watch(resource, true, sightings::add)));
  }

  private void outdate(ObjectKey template) {
    objectCache.outdate(template);
  }

  /** Its requests are sent only while the picture is {@link #trusted}. */
  BindingEdit edit(KubeObject binding, Consumer<String> onCutOff) {
    return new BindingEdit(plane, limit, this::trusted, onCutOff, binding);
  }

  void start() {
    thread.start();
  }

  /** Whether this replica leads, and its picture is one to write on. */
  boolean trusted() {
    long current = leaderTerm.getAsLong();
    return current != 0 && current == trusted.get();
  }

  /** Stops the loop until everything has been listed again. */
  void requireRelist(String why) {
    if (trusted.getAndSet(0) != 0 && !closed) {
      cutOffSoon = !since(trustedAt, CHORES);
      LOG.warn("scheduling pauses, and every binding stays as it is: {}", why);
    }
    var unused = loop.pause();
  }

  private void run() {
    var unused = loop.pause();
    while (!closed) {
      try {
        step();
      } catch (InterruptedException stopped) {
        return;
      } catch (RuntimeException failure) {
        if (!closed) {
          requireRelist(String.valueOf(failure.getMessage()));
          LOG.warn(
              "{}; the next try is in {} ms",
              failure.getMessage(),
              backoff.toMillis(),
              failure instanceof ControlPlaneException ? null : failure);
          backOff();
        }
      }
    }
  }

  private void backOff() {
    ControlPlane.rest(backoff);
    backoff = Collections.min(List.of(backoff.multipliedBy(2), LONGEST_BACKOFF));
  }

  private void step() throws InterruptedException {
    if (watches.stream().allMatch(each -> !each.started() || each.connected())) {
      connectedAt = System.nanoTime();
    }
    if (trusted.get() != 0 && !trusted()) {
      requireRelist("a Lease has changed hands, or was not renewed in time");
    } else if (trusted.get() != 0 && since(connectedAt, LONGEST_SILENCE)) {
      requireRelist("a watch is cut off");
    }
    long current = leaderTerm.getAsLong();
    if (!loaded.isDone() || stoppedWatch() || (current != 0 && trusted.get() == 0)) {
      catchUp(current);
    }
    takeIn(sightings.poll(TICK.toMillis(), TimeUnit.MILLISECONDS));
    if (templates.retry()) {
      objectCache.outdateAll();
    }
    if (trusted()) {
      backoff = since(trustedAt, CHORES) ? FIRST_BACKOFF : backoff;
      for (WorkloadId id : retries.takeDue()) {
        meters.queued("ScheduleAttemptFailure");
        var unused = objectCache.enqueueUrgent(id);
      }
    }
    if (since(choresAt, CHORES)) {
      choresAt = System.nanoTime();
      watches.stream().filter(each -> missed.contains(each.resource())).forEach(this::restart);
      // In an outage, and until Karmada's controllers are back too, silence says nothing.
      if (trusted() && since(trustedAt, CHORES)) {
        objectCache.repeatReports();
      }
    }
  }

  /** One stops when a fresh list fails. */
  private boolean stoppedWatch() {
    return watches.stream().anyMatch(each -> !each.started() && !missed.contains(each.resource()));
  }

  private static boolean since(long moment, Duration time) {
    return System.nanoTime() - moment > time.toNanos();
  }

  private void catchUp(long current) {
    // A server that lists but will not write must not be listed over and over.
    if (cutOffSoon) {
      cutOffSoon = false;
      backOff();
    }
    loop.pause().join();
    if (interpreter.besideKarmada(Election.besideKarmada(current))) {
      objectCache.outdateAll();
    }
    watches.forEach(this::restart);
    takeIn(null);
    connectedAt = System.nanoTime();
    if (current != 0) {
      trustedAt = System.nanoTime();
      trusted.set(current);
      LOG.info(
          "{} {} objects",
          shadowing ? "shadows, and writes nothing, with" : "schedules, with",
          objectCache.rows.size());
    }
    (current == 0 ? loop.pause() : loop.resume()).join();
    loaded.complete(true);
  }

  private void restart(Watch watch) {
    try {
      watch.restart();
      missed.remove(watch.resource());
    } catch (ControlPlaneException failed) {
      if (!watch.resource().dispensable(failed)) {
        throw failed;
      }
      // Few control planes have every kind of autoscaler.
      boolean usual = failed.notServed() && ApiResource.REFERRERS.contains(watch.resource());
      if (missed.add(watch.resource()) && !usual) {
        LOG.warn("goes on without them, but {}", failed.getMessage());
      }
    }
  }

  private void takeIn(@Nullable WatchEvent first) {
    List<WatchEvent> arrived = new ArrayList<>();
    Optional.ofNullable(first).ifPresent(arrived::add);
    sightings.drainTo(arrived);
    Map<ObjectKey, WatchEvent> latest = new LinkedHashMap<>();
    for (WatchEvent event : arrived) {
      // A shadow must see a binding as it was before the other scheduler placed it.
      if (shadowing && loaded.isDone() && latest.containsKey(event.key())) {
        hand(latest);
      }
      latest.put(event.key(), event);
    }
    hand(latest);
  }

  private void hand(Map<ObjectKey, WatchEvent> latest) {
    var unused =
        objectCache.take(
            latest.values().stream().filter(objectCache::isChange).map(this::prepared).toList());
    latest.clear();
  }

  private WatchEvent prepared(WatchEvent event) {
    Supplier<KubeObject> content = event.content();
    if (content == null
        || event.key().role() != ObjectKey.Role.BINDING
        || objectCache.holds(event.key().id())) {
      return event;
    }
    KubeObject binding = content.get();
    templates.prepare(
        binding, !BindingFields.observed(binding) && interpreter.foreign(binding).isEmpty());
    return new WatchEvent(event.key(), event.version(), () -> binding, event.listed());
  }

  @Override
  public void close() {
    closed = true;
    thread.interrupt();
    watches.forEach(Watch::close);
    templates.close();
  }
}
