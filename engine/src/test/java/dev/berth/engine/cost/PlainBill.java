package dev.berth.engine.cost;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** What a plan costs, worked out from the verdicts and the manual alone. */
record PlainBill(Fleet fleet, Rulings rulings) {
  double of(List<List<Share>> layouts) {
    double sum = 0;
    for (Verdict.Price price : rulings.fleetWide(Verdict.Price.class)) {
      sum += price.price() * taken(layouts, price.cluster(), price.resource());
    }
    for (Verdict.PriceAbove above : rulings.fleetWide(Verdict.PriceAbove.class)) {
      double over =
          taken(layouts, above.cluster(), above.resource())
              - above.level() / unit(above.resource());
      sum += above.price() * Math.max(0, over);
    }
    for (Verdict.PriceStranded each : rulings.fleetWide(Verdict.PriceStranded.class)) {
      double lacking =
          each.ratio() * free(layouts, each.cluster(), each.first())
              - free(layouts, each.cluster(), each.second());
      sum += each.price() * Math.max(0, lacking);
    }
    for (int at = 0; at < layouts.size(); at++) {
      sum +=
          moving(fleet.workloads().get(at), layouts.get(at))
              + disliked(fleet.workloads().get(at), layouts.get(at));
    }
    return sum;
  }

  private static double unit(String resource) {
    return resource.equals("memory") ? 1 << 30 : 1;
  }

  private double free(List<List<Share>> layouts, Cluster cluster, String resource) {
    return cluster.allocatable().amount(resource) / unit(resource)
        - taken(layouts, cluster, resource);
  }

  private double taken(List<List<Share>> layouts, Cluster cluster, String resource) {
    double sum = 0;
    for (int at = 0; at < layouts.size(); at++) {
      Workload workload = fleet.workloads().get(at);
      sum += workload.requests().amount(resource) * units(layouts.get(at), cluster);
    }
    return sum / unit(resource);
  }

  /** A set of components, or a copy with no pods, is one unit. */
  private static int units(List<Share> layout, Cluster cluster) {
    return layout.stream()
        .filter(share -> share.cluster().equals(cluster.name()))
        .mapToInt(share -> Math.max(1, share.replicas()))
        .sum();
  }

  private List<Cluster> surplus(List<Share> layout, List<Share> other) {
    return fleet.clusters().stream()
        .flatMap(
            each ->
                Collections.nCopies(Math.max(0, units(layout, each) - units(other, each)), each)
                    .stream())
        .toList();
  }

  private double moving(Workload workload, List<Share> layout) {
    List<Cluster> from = surplus(workload.clusters(), layout);
    List<Cluster> to = surplus(layout, workload.clusters());
    int moved = Math.min(from.size(), to.size());
    double sum = 0;
    for (Verdict.PriceRoute route : rulings.fleetWide(Verdict.PriceRoute.class)) {
      sum +=
          route.price()
              * (double)
                  IntStream.range(0, moved)
                      .filter(
                          at ->
                              route.from().matches(from.get(at)) && route.to().matches(to.get(at)))
                      .count();
    }
    for (Verdict verdict : rulings.on(workload)) {
      sum += moved > 0 && verdict instanceof Verdict.PriceMove move ? move.price() : 0;
    }
    return sum;
  }

  private double disliked(Workload workload, List<Share> layout) {
    double best =
        fleet.clusters().stream().mapToDouble(each -> liking(workload, each)).max().orElse(0);
    return fleet.clusters().stream()
        .mapToDouble(each -> (best - liking(workload, each)) * units(layout, each))
        .sum();
  }

  private double liking(Workload workload, Cluster cluster) {
    return rulings.on(workload).stream()
        .mapToDouble(
            each ->
                each instanceof Verdict.Prefer prefer && prefer.cluster().matches(cluster)
                    ? prefer.weight() / 1000.0
                    : 0)
        .sum();
  }
}
