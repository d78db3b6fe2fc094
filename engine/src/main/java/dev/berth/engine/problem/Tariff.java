package dev.berth.engine.problem;

import dev.berth.engine.model.Quantity;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules' prices, by row and by cluster. Its figures are in the rules' own unit. */
public final class Tariff {
  /** A price, and the rule that set it. */
  public record Rate(double price, Reason reason) {}

  /** Takes each part of a binding's cost. */
  public interface Charges {
    void add(int cluster, Reason reason, double cost);
  }

  static final double GIB = 1L << 30;
  private static final double FINEST = 1e9;
  private static final double LARGEST_SCORE = 1e18;

  private final Supply supply;
  private final double[] perAmount;
  private final Map<Integer, List<Rate>> rowRates = new HashMap<>();
  private final Map<Item, List<Rate>> moveRates = new HashMap<>();
  private final Map<Long, List<Rate>> routeRates = new HashMap<>();
  private final double[] perMove;
  private final double[][] perRoute;
  private final Surcharge[][] surcharges;
  private final double[] typical;
  private final boolean any;
  private final double scale;

  Tariff(Rulings rulings, List<Item> items, ClusterIndex clusters, Supply supply) {
    this.supply = supply;
    perAmount = new double[supply.capacityRows()];
    perMove = new double[items.size()];
    perRoute = new double[clusters.size()][0];
    List<Verdict.Price> prices = rulings.fleetWide(Verdict.Price.class);
    for (Verdict.Price price : prices) {
      int resource = supply.resources().indexOf(price.resource());
      if (resource >= 0) {
        int row = supply.row(clusters.indexOf(price.cluster().name()), resource);
        perAmount[row] +=
            add(rowRates, row, price.price() / amountsPerPricedUnit(price.resource()), price);
      }
    }
    for (Verdict.PriceRoute route : rulings.fleetWide(Verdict.PriceRoute.class)) {
      int from = clusters.indexOf(route.from().name());
      int to = clusters.indexOf(route.to().name());
      perRoute[from] = perRoute[from].length == 0 ? new double[clusters.size()] : perRoute[from];
      perRoute[from][to] += add(routeRates, route(from, to), route.price(), route);
    }
    for (Item item : items) {
      item.movePrices()
          .forEach(move -> perMove[item.index()] += add(moveRates, item, move.price(), move));
    }
    List<List<Surcharge>> byCluster =
        Stream.<List<Surcharge>>generate(ArrayList::new).limit(clusters.size()).toList();
    for (Verdict.PriceAbove above : rulings.fleetWide(Verdict.PriceAbove.class)) {
      byCluster.get(clusters.indexOf(above.cluster().name())).add(Surcharge.of(above, supply));
    }
    for (Verdict.PriceStranded stranded : rulings.fleetWide(Verdict.PriceStranded.class)) {
      byCluster
          .get(clusters.indexOf(stranded.cluster().name()))
          .add(Surcharge.of(stranded, supply));
    }
    surcharges =
        byCluster.stream().map(own -> own.toArray(Surcharge[]::new)).toArray(Surcharge[][]::new);
    int width = supply.resources().size();
    typical = new double[width];
    for (int row = 0; row < perAmount.length; row++) {
      typical[row % width] += perAmount[row] / clusters.size();
    }
    for (Surcharge each : byCluster.stream().flatMap(List::stream).toList()) {
      typical[each.first()] += each.price() * Math.abs(each.perFirst()) / clusters.size();
      typical[each.second()] += each.price() * Math.abs(each.perSecond()) / clusters.size();
    }
    double penalties =
        rulings.softRules().stream().mapToDouble(rule -> rulings.mode(rule).penalty()).sum();
    any =
        !(penalties == 0
            && prices.isEmpty()
            && routeRates.isEmpty()
            && moveRates.isEmpty()
            && byCluster.stream().allMatch(List::isEmpty));
    scale =
        any
            ? Math.min(
                FINEST,
                Math.pow(10, Math.floor(Math.log10(LARGEST_SCORE / most(items, penalties)))))
            : 1000;
  }

  private static <K> double add(Map<K, List<Rate>> rates, K key, double price, Verdict verdict) {
    rates.computeIfAbsent(key, first -> new ArrayList<>(1)).add(new Rate(price, verdict.reason()));
    return price;
  }

  private long route(int from, int to) {
    return (long) from * perRoute.length + to;
  }

  /** A price is for a core, for a GiB of what is counted in bytes, and else for one. */
  static double amountsPerPricedUnit(String resource) {
    boolean bytes =
        resource.equals("memory")
            || resource.endsWith("storage")
            || resource.startsWith("hugepages-");
    return bytes ? GIB : (double) Quantity.parse("1").units(resource);
  }

  /** More than any plan costs, so that scores neither overflow nor lose a small price. */
  private double most(List<Item> items, double penalties) {
    int width = supply.resources().size();
    double[] dearest = new double[width];
    double[] demanded = new double[width];
    for (int row = 0; row < perAmount.length; row++) {
      dearest[row % width] = Math.max(dearest[row % width], perAmount[row]);
    }
    double route = Arrays.stream(perRoute).flatMapToDouble(Arrays::stream).max().orElse(0);
    double sum = 1 + (penalties == 0 ? 0 : penalties * mostBreach(items));
    for (Item item : items) {
      double units =
          Math.max(1.0, item.units())
              * (item.divided() ? 1 : Math.min(item.maxClusters(), perRoute.length));
      sum += perMove[item.index()] + units * (route + item.profile().mostDislike() / 1000.0);
      for (int resource : item.resources()) {
        demanded[resource] += units * item.demand().amountOf(resource);
      }
    }
    for (int cluster = 0; cluster < surcharges.length; cluster++) {
      for (Surcharge each : surcharges[cluster]) {
        sum +=
            each.price()
                * (Math.abs(each.constant())
                    + Math.abs(each.perFirst())
                        * (Math.abs((double) supply.free(supply.row(cluster, each.first())))
                            + demanded[each.first()] / surcharges.length)
                    + Math.abs(each.perSecond())
                        * (Math.abs((double) supply.free(supply.row(cluster, each.second())))
                            + demanded[each.second()] / surcharges.length));
      }
    }
    return sum + IntStream.range(0, width).mapToDouble(at -> dearest[at] * demanded[at]).sum();
  }

  /** Generous for the size of all breaches of one rule: in replicas, pairs or resources. */
  private double mostBreach(List<Item> items) {
    double sum = 1;
    for (Item item : items) {
      double each = 16;
      for (int resource : item.resources()) {
        each += supply.inPricedUnits(resource, item.demand().amountOf(resource));
      }
      sum += each * Math.max(1, item.units()) * (item.divided() ? 1 : perRoute.length);
    }
    return sum;
  }

  /** Whether any rule sets a price or a penalty. */
  public boolean any() {
    return any;
  }

  /** A cost as the whole number that a score holds. */
  public long scaled(double cost) {
    return Math.round(cost * scale);
  }

  public double unscaled(long score) {
    return score / scale;
  }

  /** What one amount of a capacity row costs. */
  public double perAmount(int row) {
    return perAmount[row];
  }

  /** About what one amount of the resource costs, where it costs anything. */
  public double typical(int resource) {
    return typical[resource];
  }

  public double perMove(Item item) {
    return perMove[item.index()];
  }

  public double perReplicaMoved(int from, int to) {
    return perRoute[from].length == 0 ? 0 : perRoute[from][to];
  }

  public Surcharge[] surcharges(int cluster) {
    return surcharges[cluster];
  }

  /** What the cluster's surcharges would cost with {@code added} more in use, by resource. */
  public double surcharge(Ledger ledger, int cluster, double[] added) {
    double sum = 0;
    for (Surcharge each : surcharges[cluster]) {
      sum += each.cost(ledger, cluster, added);
    }
    return sum;
  }

  /** What the layout costs wherever other bindings are: its room, and getting there. */
  public double of(Item item, Layout layout) {
    double sum = 0;
    for (int i = 0; i < layout.size() && !item.finished(); i++) {
      int cluster = layout.clusters()[i];
      Demand demand = item.demandOn(cluster);
      int units = item.unitsBooked(cluster, layout.units()[i]);
      for (int k = 0; k < demand.resources().length; k++) {
        sum += perAmount[supply.row(cluster, demand.resources()[k])] * demand.amounts()[k] * units;
      }
    }
    for (Transfer transfer :
        moveRates.isEmpty() && routeRates.isEmpty()
            ? List.<Transfer>of()
            : transfers(item, layout)) {
      sum +=
          transfer.units * perReplicaMoved(transfer.from, transfer.to)
              + (transfer.first ? perMove(item) : 0);
    }
    return sum;
  }

  /** The same, part by part. A move is charged to the cluster that it goes to. */
  public void itemise(Item item, Layout layout, Charges charges) {
    for (int i = 0; i < layout.size() && !item.finished(); i++) {
      int cluster = layout.clusters()[i];
      for (int resource : item.resources()) {
        double amount =
            (double) item.demandOn(cluster).amountOf(resource)
                * item.unitsBooked(cluster, layout.units()[i]);
        charge(rowRates.get(supply.row(cluster, resource)), amount, cluster, charges);
      }
    }
    for (Transfer transfer : transfers(item, layout)) {
      charge(
          routeRates.get(route(transfer.from, transfer.to)), transfer.units, transfer.to, charges);
      charge(moveRates.get(item), transfer.first ? 1 : 0, transfer.to, charges);
    }
  }

  private static void charge(
      @Nullable List<Rate> rates, double amount, int cluster, Charges charges) {
    if (rates != null && amount > 0) {
      rates.forEach(rate -> charges.add(cluster, rate.reason, rate.price * amount));
    }
  }

  private record Transfer(int from, int to, int units, boolean first) {}

  /** Pairs the replicas that leave a cluster with those that start on another, in name order. */
  private static List<Transfer> transfers(Item item, Layout layout) {
    Layout current = item.current();
    List<Transfer> transfers = new ArrayList<>(1);
    int at = -1;
    int leaving = 0;
    for (int to : layout.clusters()) {
      for (int arriving = gained(current, layout, to);
          arriving > 0 && (leaving > 0 || at + 1 < current.size()); ) {
        if (leaving <= 0) {
          leaving = gained(layout, current, current.clusters()[++at]);
          continue;
        }
        int units = Math.min(arriving, leaving);
        transfers.add(new Transfer(current.clusters()[at], to, units, transfers.isEmpty()));
        arriving -= units;
        leaving -= units;
      }
    }
    return transfers;
  }

  /** A copy that runs no pods counts as one replica. */
  private static int gained(Layout before, Layout after, int cluster) {
    return before.has(cluster)
        ? after.unitsOn(cluster) - before.unitsOn(cluster)
        : Math.max(1, after.unitsOn(cluster));
  }
}
