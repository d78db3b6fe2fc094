package dev.berth.engine.karmada;

import dev.berth.engine.layout.Webster;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.problem.ClusterIndex;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Karmada's division of a binding's replicas over the clusters that it has selected. */
final class ReplicaAssignment {
  private record Party(Feasible cluster, long weight) {}

  private final Item item;
  private final int term;
  private final ClusterIndex clusterIndex;
  private final Map<Integer, Integer> replicas = new TreeMap<>();

  ReplicaAssignment(Item item, int term, ClusterIndex clusterIndex) {
    this.clusterIndex = clusterIndex;
    this.item = item;
    this.term = term;
  }

  Answer over(List<Feasible> selected, boolean tiered) {
    if (selected.isEmpty()) {
      return Answer.failed("no cluster is selected");
    }
    int[] clusters = new int[selected.size()];
    Arrays.setAll(clusters, i -> selected.get(i).cluster());
    if (!item.divided()) {
      return Answer.of(
          Layout.duplicated(
              item.workload().needs().scaledToZero() && !item.propagatesEmpty()
                  ? new int[0]
                  : clusters,
              item.units(),
              term));
    }
    if (item.profile().strategy() == Strategy.WEIGHTED) {
      long[] weights = Arrays.stream(clusters).mapToLong(item.profile()::weight).toArray();
      if (Arrays.stream(weights).allMatch(weight -> weight == 0)) {
        Arrays.fill(weights, 1);
      }
      return Answer.of(
          Layout.divided(
              clusters,
              Webster.split(item.units(), weights, clusters, Webster.lastNameWins(item.workload())),
              term));
    }
    if (clusters.length == 1
        && selected.get(0).held() == 0
        && selected.get(0).free() >= item.units()) {
      return Answer.of(Layout.single(clusters[0], item.units(), term));
    }
    if (!(tiered ? byTier(selected) : byRoom(selected, item.units()))) {
      return Answer.failed("the selected clusters have room for too few replicas");
    }
    int[] counts = new int[clusters.length];
    Arrays.setAll(counts, i -> replicas.getOrDefault(clusters[i], 0));
    return Answer.of(Layout.divided(clusters, counts, term));
  }

  private boolean byTier(List<Feasible> selected) {
    int remaining = item.units();
    for (List<Feasible> tier :
        selected.stream()
            .collect(Collectors.groupingBy(Feasible::tier, TreeMap::new, Collectors.toList()))
            .values()) {
      int share = (int) Math.min(remaining, tier.stream().mapToLong(Feasible::room).sum());
      if (share > 0 && !byRoom(tier, share)) {
        return false;
      }
      remaining -= share;
    }
    return remaining == 0;
  }

  private boolean byRoom(List<Feasible> selected, int wanted) {
    long held = 0;
    for (Feasible each : selected) {
      held += each.held();
    }
    if (item.fresh()) {
      return handOut(wanted, parties(selected, Feasible::room), false);
    }
    if (held > wanted) {
      return handOut(wanted, parties(inStoredOrder(selected), Feasible::held), false);
    }
    for (Feasible each : selected) {
      if (each.held() > 0) {
        replicas.put(each.cluster(), each.held());
      }
    }
    return held == wanted
        || handOut((int) (wanted - held), parties(selected, Feasible::free), true);
  }

  private List<Feasible> inStoredOrder(List<Feasible> selected) {
    List<String> stored = item.workload().clusters().stream().map(Share::cluster).toList();
    return selected.stream()
        .filter(Feasible::resident)
        .sorted(
            Comparator.comparingInt(
                each -> stored.indexOf(clusterIndex.cluster(each.cluster()).name())))
        .toList();
  }

  private static List<Party> parties(List<Feasible> clusters, ToLongFunction<Feasible> weight) {
    List<Party> parties = new ArrayList<>(clusters.size());
    clusters.forEach(each -> parties.add(new Party(each, weight.applyAsLong(each))));
    return parties;
  }

  private boolean handOut(int seats, List<Party> parties, boolean holdersFirst) {
    long total = 0;
    for (Party party : parties) {
      total += party.weight;
    }
    if (total < seats) {
      return false;
    }
    List<Party> sharing =
        item.profile().strategy() == Strategy.AGGREGATED
            ? fewest(seats, parties, holdersFirst)
            : parties;
    long[] weights = new long[sharing.size()];
    int[] clusters = new int[sharing.size()];
    Arrays.setAll(weights, i -> sharing.get(i).weight);
    Arrays.setAll(clusters, i -> sharing.get(i).cluster.cluster());
    int[] won = Webster.split(seats, weights, clusters, Webster.lastNameWins(item.workload()));
    for (int i = 0; i < won.length; i++) {
      if (won[i] > 0) {
        replicas.merge(clusters[i], won[i], Integer::sum);
      }
    }
    return true;
  }

  private static List<Party> fewest(int seats, List<Party> parties, boolean holdersFirst) {
    parties.sort(
        Comparator.comparing((Party party) -> !(holdersFirst && party.cluster.held() > 0))
            .thenComparingLong(party -> -party.weight));
    int count = 0;
    for (long total = 0; total < seats; ) {
      total += parties.get(count++).weight;
    }
    return parties.subList(0, count);
  }
}
