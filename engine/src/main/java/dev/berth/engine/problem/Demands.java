package dev.berth.engine.problem;

import dev.berth.engine.model.Component;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.NodeClaim;
import dev.berth.engine.model.Requirements;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Workload;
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
  private final List<String> resources;
  private final Map<String, Integer> indexes = new HashMap<>();
  private final Map<Requirements, PodShape> shapes = new HashMap<>();
  private final Map<List<Component>, Demand> byParts = new HashMap<>();
  private final Map<Needs, Demand> byNeeds = new HashMap<>();

  Demands(List<Workload> workloads) {
    Set<Needs> distinct = new LinkedHashSet<>();
    for (Workload workload : workloads) {
      distinct.add(workload.needs());
      distinct.add(Objects.requireNonNullElse(workload.runningNeeds(), workload.needs()));
    }
    Set<String> names = new TreeSet<>(Set.of(Resources.PODS));
    distinct.forEach(
        needs ->
            needs
                .unitParts()
                .forEach(part -> names.addAll(part.requirements().requests().names())));
    resources = List.copyOf(names);
    resources.forEach(name -> indexes.put(name, indexes.size()));
    distinct.forEach(
        needs -> byNeeds.put(needs, byParts.computeIfAbsent(needs.unitParts(), this::demand)));
  }

  List<String> resources() {
    return resources;
  }

  Demand of(Needs needs) {
    return Objects.requireNonNull(byNeeds.get(needs));
  }

  List<NodeClaim> claims() {
    return shapes.values().stream().map(PodShape::claim).distinct().toList();
  }

  private Demand demand(List<Component> parts) {
    long[] total = new long[resources.size()];
    PodShape[] pods = new PodShape[parts.size()];
    int[] counts = new int[parts.size()];
    for (int p = 0; p < pods.length; p++) {
      pods[p] = shapes.computeIfAbsent(parts.get(p).requirements(), this::shape);
      counts[p] = parts.get(p).replicas();
      for (int k = 0; k < pods[p].resources().length; k++) {
        int resource = pods[p].resources()[k];
        total[resource] =
            Amounts.plus(total[resource], Amounts.times(pods[p].amounts()[k], counts[p]));
      }
    }
    return new Demand(positiveIndexes(total), positive(total), pods, counts);
  }

  private PodShape shape(Requirements requirements) {
    long[] amounts = new long[resources.size()];
    requirements
        .footprint()
        .asMap()
        .forEach(
            (name, quantity) ->
                amounts[Objects.requireNonNull(indexes.get(name))] = quantity.units(name));
    return new PodShape(
        shapes.size(), positiveIndexes(amounts), positive(amounts), requirements.nodeClaim());
  }

  private static int[] positiveIndexes(long[] amounts) {
    return IntStream.range(0, amounts.length).filter(index -> amounts[index] > 0).toArray();
  }

  private static long[] positive(long[] amounts) {
    return Arrays.stream(amounts).filter(amount -> amount > 0).toArray();
  }
}
