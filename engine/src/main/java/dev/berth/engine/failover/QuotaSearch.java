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
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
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

  private final FleetBeforeEviction fleetBefore;
  private final PlanOptions options;
  private final Set<String> namespaces;
  private final List<Workload> stoppable;
  private final int steps;

  private QuotaSearch(
      FleetBeforeEviction fleetBefore, List<LossOutcome> lossOutcomes, PlanOptions options) {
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
    QuotaSearch search = new QuotaSearch(fleetBefore, lossOutcomes, options);
    List<LossOutcome> worstFirst =
        lossOutcomes.stream()
            .sorted(Comparator.comparingInt(each -> -each.crowdedOut().size()))
            .toList();
    List<LossOutcome> failing = worstFirst;
    int step = 0;
    while (!options.progress().stopRequested() && step < search.steps) {
      step = search.leastStep(failing.get(0), step);
      FleetBeforeEviction capped = search.capped(step);
      failing = search.failing(capped, failing, executor);
      if (failing.isEmpty() && step > 0) {
        failing = search.failing(capped, worstFirst, executor);
      }
      if (failing.isEmpty()) {
        return options.progress().stopRequested() ? null : search.advice(step);
      }
    }
    return null;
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
    Map<List<Object>, List<Workload>> tiers = new LinkedHashMap<>();
    fleetBefore.fleet().workloads().stream()
        .filter(each -> counts(each) && namespaces.contains(each.namespace()))
        .sorted(fleetBefore.queueOrder().reversed())
        .forEach(
            each ->
                tiers
                    .computeIfAbsent(
                        List.of(each.namespace(), fleetBefore.priority(each)),
                        first -> new ArrayList<>())
                    .add(each));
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

  /** The first step after one that fails at which the loss is survived; else the last step. */
  private int leastStep(LossOutcome outcome, int fails) {
    int low = fails;
    int high = steps;
    while (high - low > 1 && !options.progress().stopRequested()) {
      int middle = (low + high) / 2;
      if (survives(capped(middle), outcome)) {
        high = middle;
      } else {
        low = middle;
      }
    }
    return high;
  }

  private List<LossOutcome> failing(
      FleetBeforeEviction capped, List<LossOutcome> lossOutcomes, DrillExecutor executor) {
    List<Boolean> survived =
        executor.each(lossOutcomes, each -> survives(capped, each), done -> {});
    return IntStream.range(0, survived.size())
        .filter(i -> !survived.get(i))
        .mapToObj(lossOutcomes::get)
        .toList();
  }

  private boolean survives(FleetBeforeEviction capped, LossOutcome outcome) {
    return outcome
        .beyondRoom()
        .containsAll(new LossSimulation(capped, outcome.loss(), options).strandedAtMost());
  }

  private FleetBeforeEviction capped(int step) {
    QuotaAdvice advice = advice(step);
    Set<WorkloadId> excess = new HashSet<>(advice.excess());
    return fleetBefore.without(
        each -> excess.contains(each.id()),
        advice.caps().stream().map(QuotaAdvice.Cap::quota).toList());
  }

  private QuotaAdvice advice(int step) {
    List<Workload> excess = stoppable.subList(0, (int) ((long) stoppable.size() * step / steps));
    Map<String, Resources> freed = use(excess);
    List<QuotaAdvice.Cap> caps = new ArrayList<>();
    use(stoppable)
        .forEach(
            (namespace, used) ->
                caps.add(
                    new QuotaAdvice.Cap(
                        new Quota(
                            namespace,
                            NAME,
                            used.minus(freed.getOrDefault(namespace, Resources.NONE)).roundedUp(),
                            List.of()),
                        used)));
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
