package dev.berth.engine.failover;

import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Problem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds how much work has to go for every loss to be survivable, and caps each namespace at what is
 * left. Lower priorities go first; within one, every namespace gives the same share, newest first.
 */
final class QuotaSearch {
  private static final String NAME = "survive-a-loss";

  /** The search tells apart this many amounts of work to stop. */
  private static final int STEPS = 100;

  /** A loss with that many steps of work stopped and, if it is capped, under the quotas. */
  private record Trial(int step, boolean capped, Loss loss, Set<WorkloadId> beyondRoom) {
    Trial(int step, boolean capped, LossOutcome outcome) {
      this(step, capped, outcome.loss(), outcome.beyondRoom());
    }

    Trial at(int other) {
      return new Trial(other, capped, loss, beyondRoom);
    }
  }

  private final FleetBeforeEviction fleetBefore;
  private final DrillExecutor executor;
  private final Map<Trial, Boolean> played = new HashMap<>();
  private final PlanOptions options;
  private final Set<String> namespaces;
  private final List<Workload> stoppable;
  private final int steps;

  private QuotaSearch(
      FleetBeforeEviction fleetBefore,
      List<LossOutcome> lossOutcomes,
      DrillExecutor executor,
      PlanOptions options) {
    this.executor = executor;
    this.fleetBefore = fleetBefore;
    this.options = options;
    namespaces = competingNamespaces(fleetBefore, lossOutcomes);
    stoppable = inStopOrder();
    steps = Math.min(STEPS, stoppable.size());
  }

  /** Null if no quota is enough, or if the search was stopped. */
  static @Nullable QuotaAdvice run(
      FleetBeforeEviction fleetBefore,
      List<LossOutcome> lossOutcomes,
      DrillExecutor executor,
      PlanOptions options) {
    QuotaSearch search = new QuotaSearch(fleetBefore, lossOutcomes, executor, options);
    if (search.steps == 0) {
      return null;
    }
    List<LossOutcome> worstFirst =
        lossOutcomes.stream()
            .sorted(Comparator.comparingInt(each -> -each.crowdedOut().size()))
            .toList();
    List<LossOutcome> crowded =
        worstFirst.stream().filter(each -> !each.crowdedOut().isEmpty()).toList();
    // Quotas at what is left seldom stop a failover, but a trial under them counts every binding.
    // So they only come in once the step has been found without them.
    int step = search.leastStep(new Trial(0, false, worstFirst.get(0)), search.steps);
    step = search.raise(search.raise(step, false, crowded), true, worstFirst);
    return step > search.steps || options.progress().stopRequested() ? null : search.advice(step);
  }

  /** The namespaces that run something where a crowded-out workload is or could go. */
  private static Set<String> competingNamespaces(
      FleetBeforeEviction fleetBefore, List<LossOutcome> lossOutcomes) {
    Set<WorkloadId> crowdedOut =
        lossOutcomes.stream()
            .flatMap(each -> each.crowdedOut().stream())
            .map(each -> each.workload().id())
            .collect(Collectors.toSet());
    Set<WorkloadId> peers = fleetBefore.peers(crowdedOut);
    Problem problem =
        new Problem(fleetBefore.fleet(), fleetBefore.rulings(), Catalogue.CONSTRAINTS);
    Set<String> contested = new HashSet<>();
    for (Item item : problem.items()) {
      if (crowdedOut.contains(item.workload().id()) || peers.contains(item.workload().id())) {
        item.workload().clusters().forEach(share -> contested.add(share.cluster()));
        IntStream.range(0, item.profile().terms().size())
            .flatMap(term -> Arrays.stream(item.eligible(term)))
            .forEach(cluster -> contested.add(problem.clusterIndex().cluster(cluster).name()));
      }
    }
    return fleetBefore.fleet().workloads().stream()
        .filter(
            each ->
                counts(each)
                    && each.clusters().stream()
                        .anyMatch(share -> contested.contains(share.cluster())))
        .map(Workload::namespace)
        .collect(Collectors.toSet());
  }

  private static boolean counts(Workload workload) {
    return workload.running() && workload.needs().runsPods() && !workload.namespace().isEmpty();
  }

  private List<Workload> inStopOrder() {
    record StopRank(Workload workload, int priority, double share) {}
    List<Workload> competing =
        fleetBefore.fleet().workloads().stream()
            .filter(each -> counts(each) && namespaces.contains(each.namespace()))
            .toList();
    List<Workload> queue = new ArrayList<>(fleetBefore.inQueueOrder(competing));
    Collections.reverse(queue);
    Map<List<Object>, List<Workload>> tiers = new LinkedHashMap<>();
    for (Workload each : queue) {
      List<Object> tier = List.of(each.namespace(), fleetBefore.priority(each));
      tiers.computeIfAbsent(tier, first -> new ArrayList<>()).add(each);
    }
    List<StopRank> ranks = new ArrayList<>();
    for (List<Workload> tier : tiers.values()) {
      for (int i = 0; i < tier.size(); i++) {
        ranks.add(
            new StopRank(tier.get(i), fleetBefore.priority(tier.get(i)), (i + 1.0) / tier.size()));
      }
    }
    return ranks.stream()
        .sorted(Comparator.comparingInt(StopRank::priority).thenComparingDouble(StopRank::share))
        .map(StopRank::workload)
        .toList();
  }

  /** The first step from that one on at which all are survived; past the last if there is none. */
  private int raise(int from, boolean capped, List<LossOutcome> lossOutcomes) {
    int step = from;
    while (step <= steps && !options.progress().stopRequested()) {
      int at = step;
      List<Trial> trials = lossOutcomes.stream().map(each -> new Trial(at, capped, each)).toList();
      play(trials);
      Optional<Trial> failed = trials.stream().filter(each -> !survived(each)).findFirst();
      if (failed.isEmpty()) {
        break;
      }
      step = step == steps ? step + 1 : leastStep(failed.get(), 1);
    }
    return step;
  }

  /**
   * The first step after a failed trial at which its loss is survived; else the last step. It tries
   * two at a time, at first no further than {@code reach} apart.
   */
  private int leastStep(Trial failed, int reach) {
    int low = failed.step;
    int high = steps;
    for (int most = reach; high - low > 1 && !options.progress().stopRequested(); ) {
      int stride = Math.min(most, (high - low + 1) / 3);
      Trial fewer = failed.at(low + stride);
      Trial more = failed.at(Math.min(high - stride, low + 3 * stride));
      play(List.of(fewer, more));
      high = survived(fewer) ? fewer.step : survived(more) ? more.step : high;
      low = survived(fewer) ? low : survived(more) ? fewer.step : more.step;
      most = 3 * stride;
    }
    return high;
  }

  /** Plays those that have not been played yet, side by side. All are capped, or none. */
  private void play(List<Trial> trials) {
    List<Trial> due = trials.stream().distinct().filter(each -> !played.containsKey(each)).toList();
    Map<Integer, FleetBeforeEviction> fleets = new ConcurrentHashMap<>();
    List<Boolean> survived =
        executor.each(
            due,
            trial -> {
              FleetBeforeEviction rest =
                  fleets.computeIfAbsent(trial.step, step -> rest(step, trial.capped));
              LossSimulation simulation = new LossSimulation(rest, trial.loss, options);
              return trial.beyondRoom.containsAll(simulation.strandedAtMost());
            },
            done -> {});
    for (int i = 0; i < survived.size(); i++) {
      played.put(due.get(i), survived.get(i));
    }
  }

  private boolean survived(Trial trial) {
    return played.getOrDefault(trial, false);
  }

  private FleetBeforeEviction rest(int step, boolean capped) {
    Set<WorkloadId> excess = excess(step).stream().map(Workload::id).collect(Collectors.toSet());
    return fleetBefore.without(
        each -> excess.contains(each.id()),
        capped ? advice(step).caps().stream().map(QuotaAdvice.Cap::quota).toList() : List.of());
  }

  private List<Workload> excess(int step) {
    return stoppable.subList(0, (int) ((long) stoppable.size() * step / steps));
  }

  private QuotaAdvice advice(int step) {
    List<Workload> excess = excess(step);
    Map<String, Resources> freed = use(excess);
    List<QuotaAdvice.Cap> caps = new ArrayList<>();
    use(stoppable)
        .forEach(
            (namespace, used) -> {
              Resources kept = used.minus(freed.getOrDefault(namespace, Resources.NONE));
              caps.add(
                  new QuotaAdvice.Cap(
                      new Quota(namespace, NAME, kept.roundedUp(), List.of()), used));
            });
    return new QuotaAdvice(caps, excess.stream().map(Workload::id).sorted().toList());
  }

  /** By namespace, counted as a quota counts it: what the workloads ask for now. */
  private static SortedMap<String, Resources> use(List<Workload> workloads) {
    SortedMap<String, Resources> use = new TreeMap<>();
    for (Workload workload : workloads) {
      long units =
          workload.clusters().stream()
              .mapToLong(share -> workload.needs().unitsOf(share.replicas()))
              .sum();
      use.merge(workload.namespace(), workload.requests().times(units), Resources::plus);
    }
    return use;
  }
}
