package dev.berth.api.overview;

import dev.berth.adapters.report.CostDocument;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.problem.CostLimit;
import dev.berth.engine.verdict.Verdict;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the requests of placed work cost at the rules' prices. Where none is set, a bill is null.
 */
final class BillCounter {
  private final Map<String, List<Verdict.Price>> prices;
  private final Map<String, UseCounter> use = new HashMap<>();

  BillCounter(List<Verdict.Price> all) {
    prices = all.stream().collect(Collectors.groupingBy(each -> each.cluster().name()));
    prices.keySet().forEach(cluster -> use.put(cluster, new UseCounter(false)));
  }

  void add(Workload workload, Share share, Cluster cluster) {
    UseCounter there = use.get(cluster.name());
    if (there != null) {
      there.add(workload, workload.sizeOn(cluster), share);
    }
  }

  Map<String, Double> pricesOn(String cluster) {
    return prices.getOrDefault(cluster, List.of()).stream()
        .collect(
            Collectors.toMap(
                Verdict.Price::resource, Verdict.Price::price, Double::sum, TreeMap::new));
  }

  @Nullable Number billOn(String cluster) {
    UseCounter there = use.get(cluster);
    if (there == null) {
      return null;
    }
    Resources taken = there.total();
    return CostDocument.amount(
        prices.getOrDefault(cluster, List.of()).stream()
            .mapToDouble(
                each -> CostLimit.of(each, taken.quantity(each.resource()).units(each.resource())))
            .sum());
  }
}
