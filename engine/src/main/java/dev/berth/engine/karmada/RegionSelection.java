package dev.berth.engine.karmada;

import dev.berth.engine.model.Strategy;
import dev.berth.engine.problem.Domains;
import dev.berth.engine.problem.Item;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Karmada's choice of clusters under a region spread constraint. */
final class RegionSelection {
  /** The combinations of regions grow exponentially; past this many, the best so far stands. */
  private static final int MOST_COMBINATIONS = 20_000;

  private record Region(int id, Ranking clusters, long score) {}

  private static final Comparator<Region> BEST_FIRST =
      Comparator.comparingLong(Region::score).reversed().thenComparingInt(Region::id);

  private final Bounds regions;
  private final Bounds clusters;
  private final List<Region> lineUp = new ArrayList<>();
  private final List<List<Region>> candidates = new ArrayList<>();
  private int combinations;

  RegionSelection(
      Item item, List<Feasible> feasible, Domains domains, Bounds regions, Bounds clusters) {
    this.regions = regions;
    this.clusters = clusters;
    List<List<Feasible>> byRegion = new ArrayList<>();
    for (int id = 0; id < domains.count(); id++) {
      byRegion.add(new ArrayList<>());
    }
    for (Feasible each : feasible) {
      byRegion.get(domains.first(each.cluster())).add(each);
    }
    int replicas = item.workload().replicas();
    boolean duplicated = item.profile().strategy() == Strategy.DUPLICATED;
    for (int id = 0; id < byRegion.size(); id++) {
      List<Feasible> own = byRegion.get(id);
      if (!own.isEmpty()) {
        Ranking ranked = new Ranking(own);
        long score = duplicated ? duplicateScore(own, replicas) : dividedScore(ranked, replicas);
        lineUp.add(new Region(id, ranked, score));
      }
    }
    lineUp.sort(
        Comparator.comparingInt((Region region) -> region.clusters.size())
            .thenComparing(BEST_FIRST));
  }

  boolean enoughRegions() {
    return lineUp.size() >= regions.min();
  }

  /** The chosen clusters in order; empty if no combination of regions qualifies. */
  List<Feasible> select() {
    collect(new ArrayList<>(), 0, 0);
    if (candidates.isEmpty()) {
      return List.of();
    }
    // Candidates were found in the order of the line-up, and the first among equals leads.
    Comparator<List<Region>> merit =
        Comparator.<List<Region>>comparingLong(each -> each.stream().mapToLong(Region::score).sum())
            .thenComparingInt(
                each -> each.stream().mapToInt(region -> region.clusters.size()).sum());
    List<Region> winner = candidates.get(0);
    for (List<Region> candidate : candidates) {
      winner = merit.compare(candidate, winner) > 0 ? candidate : winner;
    }
    for (List<Region> candidate : candidates) {
      if (candidate.size() < winner.size()
          && winner.subList(0, candidate.size()).equals(candidate)) {
        winner = candidate;
      }
    }
    List<Feasible> chosen =
        new ArrayList<>(winner.stream().map(region -> region.clusters.get(0)).toList());
    int more = Math.max(0, clusters.max() - winner.size());
    winner.stream()
        .flatMap(region -> region.clusters.stream().skip(1).limit(more))
        .sorted()
        .limit(more)
        .forEach(chosen::add);
    return chosen;
  }

  private void collect(List<Region> path, int size, int from) {
    if (path.size() >= regions.min() && path.size() <= regions.max() && size >= clusters.min()) {
      candidates.add(path.stream().sorted(BEST_FIRST).toList());
      return;
    }
    for (int i = from;
        path.size() < regions.max() && i < lineUp.size() && combinations++ < MOST_COMBINATIONS;
        i++) {
      path.add(lineUp.get(i));
      collect(path, size + lineUp.get(i).clusters.size(), i + 1);
      path.remove(path.size() - 1);
    }
  }

  private static long duplicateScore(List<Feasible> own, int replicas) {
    List<Feasible> roomy = own.stream().filter(each -> each.room() >= replicas).toList();
    return roomy.isEmpty()
        ? 0
        : 1000L * roomy.size() + roomy.stream().mapToLong(Feasible::score).sum() / roomy.size();
  }

  private long dividedScore(Ranking own, int replicas) {
    long target = (replicas + regions.min() - 1L) / regions.min();
    long room = 0;
    long scores = 0;
    int taken = 0;
    while (taken < own.size()
        && (taken < Math.max(regions.min(), clusters.min()) || room < target)) {
      room += own.get(taken).room();
      scores += own.get(taken++).score();
    }
    return 1000 * Math.min(target, room) + scores / taken;
  }
}
