package dev.berth.api.service;

import dev.berth.adapters.loop.Backoff;
import dev.berth.adapters.loop.SchedulingLoop;
import dev.berth.adapters.rules.RuleTests;
import dev.berth.adapters.store.ServedStore;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.threads.Futures;
import dev.berth.engine.verdict.RuleMode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Swaps in edited rules that pass their trial, and leaves the last good ones serving otherwise. */
public final class RuleWatch {
  private static final Logger LOG = LoggerFactory.getLogger(RuleWatch.class);

  /** Polling sees through symbolic links, and so sees a mounted ConfigMap change. */
  private static final Duration POLL = Duration.ofMillis(500);

  private static final Duration TRIAL_LIMIT = Duration.ofMinutes(2);

  /**
   * Where rules come from.
   *
   * @param modes those that override the files', through every reload
   * @param stamp of the folders, from before the serving rules were read
   */
  public record Sources(
      List<Path> folders, List<String> library, Map<String, RuleMode> modes, String stamp) {
    /** Call this before loading the rules, so that no edit goes unseen. */
    public static Sources of(
        List<Path> folders, List<String> library, Map<String, RuleMode> modes) {
      return new Sources(folders, library, modes, RuleTests.stamp(folders));
    }
  }

  private final Sources sources;
  private final SchedulingLoop loop;
  private final ServedStore store;
  private final Events events;
  private final Firings firings;
  private final ScheduledExecutorService poller =
      Executors.newSingleThreadScheduledExecutor(Futures.daemons("rule-watch"));
  private final AtomicInteger swaps = new AtomicInteger();
  private final AtomicInteger refusals = new AtomicInteger();
  private final Backoff retry = new Backoff();
  private volatile List<String> problems = List.of();
  private String seen;
  private String judged;

  RuleWatch(
      Sources sources, SchedulingLoop loop, ServedStore store, Events events, Firings firings) {
    this.sources = sources;
    this.loop = loop;
    this.store = store;
    this.events = events;
    this.firings = firings;
    seen = sources.stamp();
    judged = seen;
  }

  /** Why the last edit was refused; empty if the folders' rules are the ones that serve. */
  public List<String> problems() {
    return problems;
  }

  int swaps() {
    return swaps.get();
  }

  int refusals() {
    return refusals.get();
  }

  void start() {
    noteCost(loop.rules());
    if (!sources.folders().isEmpty()) {
      var unused =
          poller.scheduleWithFixedDelay(this::poll, 0, POLL.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  /** An edit is judged once the files have stopped changing. */
  private void poll() {
    String stamp = RuleTests.stamp(sources.folders());
    if (stamp.equals(seen) && !stamp.equals(judged)) {
      judged = stamp;
      reload(stamp);
    }
    seen = stamp;
    if (retry.nanosLeft() <= 0) {
      reinterpret();
    }
  }

  private void reload(String stamp) {
    try {
      RuleBook book =
          Futures.await(
              Futures.inBackground("rule-trial", () -> RuleValidation.pass(sources, loop, store))
                  .orTimeout(TRIAL_LIMIT.toMillis(), TimeUnit.MILLISECONDS));
      if (!RuleTests.stamp(sources.folders()).equals(stamp)) {
        // What was tested may not be what was loaded. The newer edit gets its own trial.
        return;
      }
      swap(book);
      problems = List.of();
    } catch (RuntimeException refused) {
      problems =
          refused.getCause() instanceof TimeoutException
              ? List.of("the rules did not finish their trial in " + TRIAL_LIMIT.toSeconds() + " s")
              : String.valueOf(refused.getMessage()).lines().toList();
      refusals.incrementAndGet();
      LOG.error(
          "the edited rules are refused, and the last good ones go on serving: {}",
          problems.stream().map(String::strip).collect(Collectors.joining("; ")));
    }
    events.publish(EventType.RULES, document());
  }

  private void swap(RuleBook book) {
    if (book.hash().equals(loop.rules().hash())) {
      return;
    }
    Futures.await(loop.use(firings.countIn(book)));
    swaps.incrementAndGet();
    LOG.info("the rules {} are serving", book.hash());
    noteCost(book);
    reinterpret();
  }

  /** The rules serve already, so a failure here is no refusal of them. */
  private void reinterpret() {
    retry.begin();
    try {
      // The loop tries their batch again by itself.
      store.reinterpret();
      retry.succeeded();
    } catch (RuntimeException failure) {
      retry.failed();
      LOG.error(
          "the stored workloads are yet to be read under the new rules: {}", failure.getMessage());
    }
  }

  private static void noteCost(RuleBook book) {
    if (!book.wholeFleetRules().isEmpty()) {
      LOG.warn(
          "every batch is planned with the whole fleet, for the sake of these rules: {}",
          book.wholeFleetRules());
    }
  }

  /** The rules that serve, and why the last edit was refused. */
  public record RulesInForce(String hash, List<String> wholeFleet, List<String> problems) {}

  public RulesInForce document() {
    return new RulesInForce(loop.rules().hash(), loop.rules().wholeFleetRules(), problems);
  }

  void close() {
    poller.shutdownNow();
  }
}
