package dev.berth.benchmarks.exact;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Topology;
import dev.berth.engine.model.Workload;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** What the verdicts ask of one workload, as plain values. */
final class Terms {
  final Workload workload;
  final int units;
  final int fewestUnits;
  final int priority;
  final boolean divided;
  final boolean pinned;

  private final List<Verdict> verdicts;
  private final Strategy strategy;

  Terms(Workload workload, Rulings rulings) {
    this.workload = workload;
    verdicts = rulings.binding(workload);
    Needs needs = workload.needs();
    Verdict.Divide division = Prevailing.division(verdicts);
    strategy = division == null ? Strategy.DUPLICATED : division.strategy();
    divided = strategy != Strategy.DUPLICATED && needs.replicas() > 0 && !needs.wholeSet();
    units = needs.unitsOf(needs.replicas());
    int partial =
        all(Verdict.Partial.class).mapToInt(Verdict.Partial::minReplicas).max().orElse(units);
    fewestUnits = divided ? Math.min(units, partial) : units;
    priority = Prevailing.priority(verdicts);
    pinned = workload.running() && has(Verdict.Pin.class);
  }

  <T extends Verdict> Stream<T> all(Class<T> kind) {
    return verdicts.stream().filter(kind::isInstance).map(kind::cast);
  }

  boolean has(Class<? extends Verdict> kind) {
    return verdicts.stream().anyMatch(kind::isInstance);
  }

  /** Whether it is one of the bindings to count. A settled duplicate that may grow is not. */
  boolean needsDecision() {
    if (!workload.hasPlacement() || has(Verdict.Hold.class)) {
      return false;
    }
    return workload.running()
        ? all(Verdict.Replan.class).anyMatch(replan -> replan.mode() != Verdict.Mode.EXTEND)
        : !workload.needs().scaledToZero() || workload.placementChanged();
  }

  /** Whether it is a settled duplicate that may gain clusters. */
  boolean mayExtend() {
    return workload.running()
        && !needsDecision()
        && !has(Verdict.Hold.class)
        && has(Verdict.Replan.class)
        && !divided
        && !has(Verdict.Spread.class);
  }

  boolean mayBePartial() {
    return (needsDecision() || mayExtend())
        && !workload.needs().scaledToZero()
        && (divided ? fewestUnits < units : !has(Verdict.Spread.class));
  }

  int unitsNow(Cluster cluster) {
    return workload.runsOn(cluster) ? workload.needs().unitsOf(workload.replicasOn(cluster)) : 0;
  }

  /** For each alternative, the clusters that it may be on. */
  List<Predicate<Cluster>> alternatives() {
    if (!has(Verdict.Alternative.class)) {
      return List.of(this::admits);
    }
    return all(Verdict.Alternative.class)
        .map(Verdict.Alternative::position)
        .distinct()
        .<Predicate<Cluster>>map(
            position -> cluster -> offers(position, cluster) && admits(cluster))
        .toList();
  }

  private boolean offers(int position, Cluster cluster) {
    return all(Verdict.Alternative.class)
            .anyMatch(each -> each.position() == position && each.clusters().matches(cluster))
        || (workload.needs().runsPods()
            && all(Verdict.Overflow.class)
                .anyMatch(each -> each.position() == position && each.clusters().matches(cluster)));
  }

  private boolean admits(Cluster cluster) {
    return all(Verdict.Confine.class).allMatch(each -> each.clusters().matches(cluster))
        && (workload.runsOn(cluster)
            ? closures(cluster).noneMatch(Verdict.Closure.DENY::equals)
            : !pinned && closures(cluster).findAny().isEmpty());
  }

  private Stream<Verdict.Closure> closures(Cluster cluster) {
    return all(Verdict.Bar.class)
        .filter(bar -> bar.cluster().matches(cluster))
        .map(Verdict.Bar::closure);
  }

  int floor(Cluster cluster) {
    return bounds(cluster).mapToInt(Verdict.Bound::floor).max().orElse(0);
  }

  int ceiling(Cluster cluster) {
    int bound = bounds(cluster).mapToInt(Verdict.Bound::ceiling).min().orElse(units);
    boolean frozen = closures(cluster).anyMatch(Verdict.Closure.FREEZE::equals);
    return frozen ? Math.min(bound, unitsNow(cluster)) : bound;
  }

  private Stream<Verdict.Bound> bounds(Cluster cluster) {
    return all(Verdict.Bound.class).filter(bound -> bound.cluster().matches(cluster));
  }

  long weight(Cluster cluster) {
    return all(Verdict.Weight.class)
        .filter(weight -> weight.clusters().matches(cluster))
        .mapToLong(Verdict.Weight::weight)
        .max()
        .orElse(0);
  }

  /** Whether clusters' weights fix its split. Any other say on its counts makes them a wish. */
  boolean weighted() {
    return divided
        && strategy == Strategy.WEIGHTED
        && !pinned
        && Stream.of(
                Verdict.Bound.class,
                Verdict.Skew.class,
                Verdict.Ceiling.class,
                Verdict.DomainWeight.class)
            .noneMatch(this::has);
  }

  /**
   * Whether a valid split depends on the clusters that it could use, and not only those it does.
   */
  boolean followsOpenClusters() {
    return weighted() || (divided && (has(Verdict.Skew.class) || has(Verdict.DomainWeight.class)));
  }

  /** Whether no cluster's count may fall. */
  boolean onlyScalesUp() {
    return growsOnly() && !weighted();
  }

  private boolean growsOnly() {
    return has(Verdict.GrowOnly.class)
        && all(Verdict.Replan.class).noneMatch(replan -> replan.mode() == Verdict.Mode.FRESH);
  }

  /** The alternatives that it may use. A scale-up keeps to those with the most of its clusters. */
  List<Predicate<Cluster>> usable(List<Cluster> clusters) {
    ToLongFunction<Predicate<Cluster>> residents =
        term -> clusters.stream().filter(workload::runsOn).filter(term).count();
    long most = growsOnly() ? alternatives().stream().mapToLong(residents).max().orElse(0) : 0;
    return alternatives().stream().filter(term -> residents.applyAsLong(term) >= most).toList();
  }

  boolean onOneCluster() {
    return all(Verdict.Spread.class)
        .anyMatch(spread -> spread.max() == 1 && spread.topology().equals(Topology.CLUSTER));
  }
}
