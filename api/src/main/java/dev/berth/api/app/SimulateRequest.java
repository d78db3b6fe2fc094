package dev.berth.api.app;

import dev.berth.adapters.replay.Purchase;
import dev.berth.adapters.replay.PurchaseSearch;
import dev.berth.adapters.replay.Replay;
import dev.berth.adapters.replay.ReplayDocument;
import dev.berth.adapters.replay.Scenario;
import dev.berth.adapters.replay.Timeline;
import dev.berth.adapters.rules.DataLint;
import dev.berth.adapters.rules.RuleLoader;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Progress;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.threads.Futures;
import dev.berth.engine.verdict.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Replays a trace.
 *
 * @param against a second way to schedule, to compare with; null for none
 * @param target the wait to find nodes for; null for none
 */
public record SimulateRequest(
    Scheduler scheduler,
    @Nullable Scheduler against,
    PurchaseSearch.@Nullable WaitTarget target,
    Duration setAsideAfter) {

  /** A way to schedule, under a name for reports. */
  public record Scheduler(String label, RuleBook rules, PlanOptions options) {}

  /** Tells the progress how many jobs have ended, of those of all replays so far. */
  public ReplayDocument run(Scenario scenario, Progress progress) {
    Fleet whole = FleetChecks.requireCluster(scenario.whole());
    PurchaseSearch.WaitTarget wanted = target == null ? null : checked(target, whole);
    List<String> warnings = new ArrayList<>(scenario.trace().warnings());
    Stream.of(scheduler, against)
        .filter(Objects::nonNull)
        .forEach(each -> warnings.addAll(DataLint.warnings(each.rules.files(), whole)));
    List<Verdict.Price> prices = prices(whole.withWorkloads(List.of()), scenario);
    Replays replays = new Replays(progress);
    CompletableFuture<Timeline> other =
        against == null
            ? null
            : Futures.inBackground("replay", () -> replays.run(against, scenario, waited -> true));
    Timeline own = replays.run(scheduler, scenario, waited -> true);
    Purchase purchase =
        wanted == null
            ? null
            : new PurchaseSearch(
                    own,
                    wanted,
                    (grown, watcher) -> replays.run(scheduler, grown, watcher),
                    progress::stopRequested)
                .run(prices);
    ReplayDocument compared =
        against == null || other == null
            ? null
            : ReplayDocument.of(against.label, Futures.await(other), prices);
    if (progress.stopRequested()) {
      warnings.add("it was interrupted, so the result is not complete");
    }
    return ReplayDocument.of(scheduler.label, own, prices)
        .with(compared, purchase, warnings.stream().distinct().toList());
  }

  private static PurchaseSearch.WaitTarget checked(PurchaseSearch.WaitTarget target, Fleet fleet) {
    List<String> sized =
        fleet.clusters().stream().filter(Cluster::capacityKnown).map(Cluster::name).toList();
    FleetChecks.refuseIf(
        sized.isEmpty(), "no cluster says how much room it has, so none can be given more");
    FleetChecks.refuseIf(
        target.node().names().stream().noneMatch(target.node()::has),
        "a node must have some resource, such as cpu=64");
    target
        .clusters()
        .forEach(
            name ->
                FleetChecks.refuseIf(
                    !sized.contains(name),
                    "the fleet has no cluster \""
                        + name
                        + "\" with a resourceSummary to add nodes to"));
    return new PurchaseSearch.WaitTarget(
        target.statistic(),
        target.longest(),
        target.node(),
        sized.stream()
            .filter(name -> target.clusters().isEmpty() || target.clusters().contains(name))
            .toList());
  }

  /**
   * Both replays are billed alike: by the first rules that set prices, or else by the annotations.
   */
  private List<Verdict.Price> prices(Fleet clusters, Scenario scenario) {
    List<Verdict.Price> prices = pricesBy(scheduler.rules, clusters, scenario);
    if (prices.isEmpty() && against != null) {
      prices = pricesBy(against.rules, clusters, scenario);
    }
    boolean annotated =
        clusters.clusters().stream()
            .anyMatch(each -> each.annotations().containsKey("berth.dev/prices"));
    return prices.isEmpty() && annotated
        ? pricesBy(RuleLoader.load(List.of(), List.of("cost")), clusters, scenario)
        : prices;
  }

  private static List<Verdict.Price> pricesBy(RuleBook rules, Fleet clusters, Scenario scenario) {
    return rules.at(scenario.startTime()).evaluate(clusters).fleetWide(Verdict.Price.class);
  }

  /** Runs replays, on any thread, and counts their jobs. */
  private final class Replays {
    private final Progress progress;
    private final AtomicInteger ended = new AtomicInteger();
    private final AtomicInteger all = new AtomicInteger();

    Replays(Progress progress) {
      this.progress = progress;
    }

    /** Karmada knows none of the user's rules, and sets no room aside. */
    Timeline run(Scheduler one, Scenario scenario, Replay.Watcher watcher) {
      progress.improved(ended.get(), all.addAndGet(scenario.workloads().size()));
      Timeline timeline =
          Replay.run(
              scenario,
              Planning.deciding(one.rules, one.options.solver()),
              one.options,
              one.options.solver().baseline() ? Replay.NEVER : setAsideAfter,
              waited -> {
                progress.improved(ended.incrementAndGet(), all.get());
                return watcher.ended(waited) && !progress.stopRequested();
              });
      ended.addAndGet(
          (int) timeline.jobs().stream().filter(each -> each.started() == null).count());
      return timeline;
    }
  }
}
