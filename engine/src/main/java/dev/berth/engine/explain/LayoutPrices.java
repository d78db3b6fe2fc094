package dev.berth.engine.explain;

import dev.berth.engine.plan.Cost;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Surcharge;
import dev.berth.engine.problem.Tariff;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What the rules' prices come to for a layout of one lifted item, given where all others are. */
final class LayoutPrices {
  private final Map<String, Double> byRule = new TreeMap<>();

  LayoutPrices(Ledger ledger, Item item, Layout layout) {
    Tariff tariff = ledger.problem().tariff();
    tariff.itemise(item, layout, (cluster, reason, cost) -> add(reason.rule(), cost));
    ledger.penalties().itemise(item, layout, this::add);
    double[] nothing = new double[ledger.problem().supply().resources().size()];
    for (int cluster : layout.clusters()) {
      double[] added = new double[nothing.length];
      Arrays.setAll(
          added, resource -> (double) item.amountOn(cluster, resource, layout.unitsOn(cluster)));
      for (Surcharge each : tariff.surcharges(cluster)) {
        add(
            each.reason().rule(),
            each.cost(ledger, cluster, added) - each.cost(ledger, cluster, nothing));
      }
    }
  }

  private void add(String rule, double cost) {
    if (cost != 0) {
      byRule.merge(rule, cost, Double::sum);
    }
  }

  double total() {
    return byRule.values().stream().mapToDouble(Double::doubleValue).sum();
  }

  /** As in "12 (cluster-prices)", or "14 (12 by cluster-prices, 2 by egress)". */
  String cited() {
    String rules =
        byRule.entrySet().stream()
            .map(
                each ->
                    (byRule.size() > 1 ? Cost.text(each.getValue()) + " by " : "") + each.getKey())
            .collect(Collectors.joining(", "));
    return byRule.isEmpty() ? "nothing" : Cost.text(total()) + " (" + rules + ")";
  }
}
