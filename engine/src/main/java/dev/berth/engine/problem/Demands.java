package dev.berth.engine.problem;

import dev.berth.engine.model.Component;
import dev.berth.engine.model.LocalSize;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.NodeClaim;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Requirements;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Workload;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Numbers the resources that a fleet's workloads request, and makes one {@link Demand} for equal
 * needs.
 */
final class Demands {
  private record ShapeKey(Requirements requirements, boolean exclusive, boolean insistent) {}

  private final List<String> resources;
  private final Map<String, Integer> indexes = new HashMap<>();
  private final Map<ShapeKey, PodShape> shapes = new HashMap<>();
  private final Map<Unit, Demand> byUnit = new HashMap<>();
  private final Map<Needs, Sizing> plain = new HashMap<>();
  private final ClusterIndex clusterIndex;
  private final boolean anyModels;

  /** The names such as {@code limits.cpu} that some rule caps. No others are counted. */
  private final Set<String> cappedLimits = new TreeSet<>();

  private record Unit(
      List<Component> parts, Resources limits, List<Component> exclusive, boolean insistent) {}

  Demands(List<Workload> workloads, ClusterIndex clusterIndex, Rulings rulings) {
    this.clusterIndex = clusterIndex;
    anyModels =
        IntStream.range(0, clusterIndex.size())
            .anyMatch(cluster -> !clusterIndex.cluster(cluster).grades().isEmpty());
    rulings.fleetWide(Verdict.Limit.class).stream()
        .flatMap(limit -> limit.caps().names().stream())
        .filter(name -> name.startsWith(Quota.LIMITS))
        .forEach(cappedLimits::add);
    Set<Needs> distinct = new LinkedHashSet<>();
    for (Workload workload : workloads) {
      distinct.add(workload.needs());
      if (workload.runningNeeds() != null) {
        distinct.add(workload.runningNeeds());
      }
      for (int cluster = 0;
          workload.overrides() != null && cluster < clusterIndex.size();
          cluster++) {
        distinct.add(workload.sizeOn(clusterIndex.cluster(cluster)).needs());
      }
    }
    Set<String> names = new TreeSet<>(cappedLimits);
    names.add(Resources.PODS);
    distinct.forEach(
        needs ->
            needs
                .unitParts()
                .forEach(part -> names.addAll(part.requirements().requests().names())));
    resources = List.copyOf(names);
    resources.forEach(name -> indexes.put(name, indexes.size()));
    distinct.forEach(
        needs -> {
          Demand demand = requested(needs);
          plain.put(needs, sizing(demand, demand, List.of()));
        });
  }

  List<String> resources() {
    return resources;
  }

  Sizing of(Workload workload) {
    if (workload.overrides() == null
        && workload.statedNeeds() == null
        && cappedLimits.isEmpty()
        && !insistent(workload)
        && workload.template().exclusiveParts().isEmpty()) {
      return Objects.requireNonNull(plain.get(workload.needs()));
    }
    List<Sizing.Local> overridden = new ArrayList<>();
    Map<LocalSize, Sizing.Local> known = new HashMap<>();
    for (int cluster = 0;
        workload.overrides() != null && cluster < clusterIndex.size();
        cluster++) {
      overridden.add(
          known.computeIfAbsent(
              workload.sizeOn(clusterIndex.cluster(cluster)),
              size -> new Sizing.Local(of(size, workload), size.replicas())));
    }
    return sizing(
        of(workload.size(), workload),
        requested(Objects.requireNonNullElse(workload.statedNeeds(), workload.needs())),
        overridden);
  }

  /** One unit of this size, with how the workload's pods take to nodes. */
  Demand of(LocalSize size, Workload workload) {
    List<Component> parts = size.needs().unitParts();
    return byUnit.computeIfAbsent(
        new Unit(
            parts,
            cappedLimits.isEmpty() ? Resources.NONE : size.quotaLimits(),
            parts.stream().filter(workload.template()::onePerNode).toList(),
            insistent(workload)),
        this::demand);
  }

  private boolean insistent(Workload workload) {
    return anyModels && !workload.placement().followsRoom();
  }

  private Demand requested(Needs needs) {
    return byUnit.computeIfAbsent(
        new Unit(needs.unitParts(), Resources.NONE, List.of(), false), this::demand);
  }

  private static Sizing sizing(Demand usual, Demand stated, List<Sizing.Local> overridden) {
    Set<Integer> resources = new TreeSet<>();
    Arrays.stream(usual.resources()).forEach(resources::add);
    overridden.forEach(local -> Arrays.stream(local.demand().resources()).forEach(resources::add));
    return new Sizing(usual, stated, overridden, List.copyOf(resources));
  }

  List<NodeClaim> claims() {
    return shapes.values().stream().map(PodShape::claim).distinct().toList();
  }

  private Demand demand(Unit unit) {
    List<Component> parts = unit.parts();
    long[] total = new long[resources.size()];
    cappedLimits.forEach(
        name ->
            total[Objects.requireNonNull(indexes.get(name))] =
                unit.limits().quantity(name).units(name));
    PodShape[] pods = new PodShape[parts.size()];
    int[] counts = new int[parts.size()];
    for (int p = 0; p < pods.length; p++) {
      pods[p] =
          shapes.computeIfAbsent(
              new ShapeKey(
                  parts.get(p).requirements(),
                  unit.exclusive().contains(parts.get(p)),
                  unit.insistent()),
              this::shape);
      counts[p] = parts.get(p).replicas();
      for (int k = 0; k < pods[p].resources().length; k++) {
        int resource = pods[p].resources()[k];
        total[resource] =
            Amounts.plus(total[resource], Amounts.times(pods[p].amounts()[k], counts[p]));
      }
    }
    int[] taken = positiveIndexes(total);
    return new Demand(taken, at(taken, total), pods, counts);
  }

  private PodShape shape(ShapeKey key) {
    Requirements requirements = key.requirements();
    long[] amounts = new long[resources.size()];
    requirements
        .footprint()
        .asMap()
        .forEach(
            (name, quantity) ->
                amounts[Objects.requireNonNull(indexes.get(name))] = quantity.units(name));
    int[] taken = positiveIndexes(amounts);
    return new PodShape(
        shapes.size(),
        taken,
        at(taken, amounts),
        requirements.nodeClaim(),
        key.exclusive(),
        key.insistent());
  }

  private static int[] positiveIndexes(long[] amounts) {
    int[] indexes = new int[amounts.length];
    int count = 0;
    for (int index = 0; index < amounts.length; index++) {
      if (amounts[index] > 0) {
        indexes[count++] = index;
      }
    }
    return Arrays.copyOf(indexes, count);
  }

  private static long[] at(int[] indexes, long[] amounts) {
    long[] chosen = new long[indexes.length];
    Arrays.setAll(chosen, k -> amounts[indexes[k]]);
    return chosen;
  }
}
