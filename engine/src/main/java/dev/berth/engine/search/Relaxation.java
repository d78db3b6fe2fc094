package dev.berth.engine.search;

import dev.berth.engine.bound.Decay;
import dev.berth.engine.bound.ProjectedLbfgs;
import dev.berth.engine.bound.RowPrices;
import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.Demand;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Limit;
import dev.berth.engine.problem.LimitSet;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.Supply;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * A bound on how many of one tier can be placed while each higher tier keeps its count, and is no
 * less complete.
 *
 * <p>Put any non-negative price on each row. No valid plan then places more than the worth of all
 * rows, plus what each binding would gain by buying its cheapest layout for a reward of 1. That
 * holds for all prices, so the search for good ones, on a smoothed form, cannot make the bound
 * unsound. A higher tier's count is priced by a reward of its own, and its completeness by a fine.
 */
final class Relaxation {
  private static final double[] TEMPERATURES = {0.1, 0.02, 0.004, 0.0008, 0.00016};

  /**
   * Items that rank the clusters alike. A limit over all clusters costs the same on each, so it is
   * left out.
   */
  private record PriceClass(int[] clusters, Demand demand, LimitSet limits, boolean waived) {}

  /** Items of one price class that are alike. A running item is a kind of its own. */
  private static final class Kind {
    final List<Item> items = new ArrayList<>();
    final long need;
    final int tier;
    final boolean placeable;
    final boolean fined;
    final Layout current;
    final int[] limitRows;
    final double[] limitAmounts;
    double admitted;

    Kind(Item item, long need, boolean placeable, boolean fined) {
      this.fined = fined;
      this.need = need;
      tier = item.tier();
      current = item.current();
      List<Limit> limits = Arrays.stream(item.limits().wide()).filter(Limit::everywhere).toList();
      int[] resources = item.leastDemand().resources();
      limitRows =
          limits.stream()
              .flatMapToInt(limit -> Arrays.stream(resources).map(limit::row))
              .filter(row -> row >= 0)
              .toArray();
      limitAmounts =
          limits.stream()
              .flatMapToDouble(
                  limit ->
                      Arrays.stream(resources)
                          .filter(resource -> limit.row(resource) >= 0)
                          .mapToDouble(resource -> (double) item.leastDemand().amountOf(resource)))
              .toArray();
      this.placeable = placeable;
    }
  }

  private final LoneOptions loneOptions;
  private final Supply supply;
  private final int tier;
  private final TierScore score;
  private final int[] higherCounts;
  private final int[] candidates;
  private final Map<PriceClass, List<Kind>> priceClasses = new LinkedHashMap<>();
  private final int rows;
  private final double[] unit;
  private final double[] point;
  private final double[] prices;
  private final double[] use;
  private final double[] costs;
  private double[] bestPrices;
  private double temperature;
  private double bound;
  private long work;

  Relaxation(
      Problem problem,
      LoneOptions loneOptions,
      int tier,
      TierScore score,
      Predicate<Item> placeable) {
    this.loneOptions = loneOptions;
    this.tier = tier;
    this.score = score;
    higherCounts = score.placed();
    supply = problem.supply();
    rows = supply.rows();
    candidates = new int[tier + 1];
    Map<List<Object>, Kind> kinds = new HashMap<>();
    double[] demanded = new double[supply.resources().size()];
    double[] demanders = new double[demanded.length];
    for (Item item : problem.movable()) {
      boolean open = item.role() == Item.Role.OPEN && placeable.test(item);
      boolean competes =
          item.tier() == tier || (item.tier() < tier && higherCounts[item.tier()] > 0);
      if (item.workload().running() || (open && competes)) {
        LoneOptions.ItemOptions options = loneOptions.of(item);
        boolean fined =
            item.tier() < tier
                && (open || item.role() == Item.Role.GROWING)
                && loneOptions.completeness().counts(item)
                && options.reachable().length > 0;
        PriceClass priceClass =
            new PriceClass(
                options.reachable(),
                item.leastDemand(),
                item.limits().regional(),
                item.profile().waived());
        kinds
            .computeIfAbsent(
                List.of(
                    priceClass,
                    item.limits(),
                    options.need(),
                    item.tier(),
                    item.workload().running() ? item : "",
                    fined ? List.of(item.likeness(), item.groups()) : ""),
                key -> {
                  Kind kind = new Kind(item, options.need(), open, fined);
                  work += fined && item.fanOut() ? 20L * priceClass.clusters.length : 0;
                  priceClasses.computeIfAbsent(priceClass, first -> new ArrayList<>()).add(kind);
                  return kind;
                })
            .items
            .add(item);
        if (open && item.tier() <= tier) {
          candidates[item.tier()]++;
        }
        for (int k = 0; k < item.leastDemand().resources().length; k++) {
          demanded[item.leastDemand().resources()[k]] +=
              (double) item.leastDemand().amounts()[k] * options.need();
          demanders[item.leastDemand().resources()[k]]++;
        }
      }
    }
    priceClasses
        .keySet()
        .forEach(
            priceClass ->
                work +=
                    (priceClass.clusters.length + 4L)
                        * (priceClass.demand.resources().length
                            + priceClass.limits.wide().length
                            + 4));
    work += 20L * kinds.size() + 60L * rows;
    unit = new double[rows];
    Arrays.setAll(
        unit,
        row ->
            Math.max(
                1,
                demanded[loneOptions.resourceOf(row)]
                    / Math.max(1, demanders[loneOptions.resourceOf(row)])));
    // The prices of the rows, the higher tiers' rewards, and then their fines if any can be
    // partial.
    point =
        new double[rows + (kinds.values().stream().anyMatch(kind -> kind.fined) ? 2 : 1) * tier];
    Arrays.fill(point, rows, point.length, 1);
    prices = new double[rows];
    bestPrices = prices;
    use = new double[rows];
    costs = new double[problem.clusterIndex().size()];
    bound = candidates[tier];
  }

  /**
   * Tightens the bound, for about {@code budget} operations or until it is down to {@code reached}.
   */
  long solve(int reached, long budget, BooleanSupplier stop) {
    int evaluations = (int) Math.max(10, Math.min(400, budget / work / TEMPERATURES.length));
    long spent = 0;
    for (int stage = 0;
        stage < TEMPERATURES.length && bound() > reached && !stop.getAsBoolean();
        stage++) {
      temperature = TEMPERATURES[stage];
      ProjectedLbfgs.minimise(
          this::evaluate,
          point,
          temperature,
          evaluations,
          () -> bound() <= reached || stop.getAsBoolean());
      spent += evaluations * work;
      // With nobody turned away even while it is warm, cooling will not find a shortage.
      if (stage == 1 && turnedAway() < 0.01) {
        break;
      }
    }
    evaluate(point, new double[point.length]);
    return spent;
  }

  int bound() {
    return (int) Math.max(0, Math.floor(bound + 1e-6 * (1 + candidates[tier] / 1000.0)));
  }

  /** What one unit of each row's resource is worth. */
  double[] prices() {
    return prices;
  }

  /** The prices that proved the bound. */
  double[] bestPrices() {
    return bestPrices;
  }

  /** The items that the relaxed solution places, the older first among those that are alike. */
  List<Item> admitted() {
    List<Item> admitted = new ArrayList<>();
    List<Kind> kinds =
        priceClasses.values().stream()
            .flatMap(List::stream)
            .filter(kind -> kind.placeable && kind.tier <= tier)
            .toList();
    for (int each = 0; each <= tier; each++) {
      int own = each;
      record Claim(Item item, double strength) {}
      List<Claim> claims = new ArrayList<>();
      kinds.stream()
          .filter(kind -> kind.tier == own)
          .forEach(
              kind -> {
                for (int i = 0; i < kind.items.size(); i++) {
                  claims.add(
                      new Claim(
                          kind.items.get(i), Math.min(1, kind.admitted * kind.items.size() - i)));
                }
              });
      claims.stream()
          .sorted(Comparator.comparingDouble(claim -> -claim.strength))
          .limit(each == tier ? bound() : higherCounts[each])
          .forEach(claim -> admitted.add(claim.item));
    }
    return admitted;
  }

  private double turnedAway() {
    return priceClasses.values().stream()
        .flatMap(List::stream)
        .filter(kind -> kind.placeable && kind.tier == tier)
        .mapToDouble(kind -> (1 - kind.admitted) * kind.items.size())
        .sum();
  }

  /** The smoothed dual and its gradient. The exact dual at the same prices updates the bound. */
  private double evaluate(double[] at, double[] gradient) {
    Arrays.fill(use, 0);
    Arrays.fill(gradient, 0);
    double[] values = new double[2];
    for (int row = 0; row < rows; row++) {
      prices[row] = loneOptions.room(row) == Amounts.UNLIMITED ? 0 : at[row] / unit[row];
      add(values, prices[row] * loneOptions.room(row), prices[row] * loneOptions.room(row));
    }
    for (int higher = 0; higher < tier; higher++) {
      if (!compulsory(higher)) {
        add(
            values,
            -at[rows + higher] * higherCounts[higher],
            -at[rows + higher] * higherCounts[higher]);
        gradient[rows + higher] = -higherCounts[higher];
      }
    }
    for (int fine = rows + tier; fine < at.length; fine++) {
      double missing = (double) score.missing(fine - rows - tier);
      add(values, at[fine] * missing, at[fine] * missing);
      gradient[fine] = missing;
    }
    priceClasses.forEach(
        (priceClass, kinds) -> evaluateClass(priceClass, kinds, at, gradient, values));
    for (int row = 0; row < rows; row++) {
      gradient[row] =
          loneOptions.room(row) == Amounts.UNLIMITED
              ? 0
              : (loneOptions.room(row) - use[row]) / unit[row];
    }
    // At absurd prices the sum is a difference of huge numbers, and no longer to be trusted.
    if (values[1] < bound && Arrays.stream(at).max().orElse(0) < 1e6) {
      bound = values[1];
      bestPrices = prices.clone();
    }
    return values[0];
  }

  private boolean compulsory(int higher) {
    return higher < tier && higherCounts[higher] >= candidates[higher];
  }

  private static void add(double[] values, double smooth, double exact) {
    values[0] += smooth;
    values[1] += exact;
  }

  private void evaluateClass(
      PriceClass priceClass, List<Kind> kinds, double[] at, double[] gradient, double[] values) {
    double cheapest = Double.POSITIVE_INFINITY;
    for (int i = 0; i < priceClass.clusters.length; i++) {
      costs[i] = cost(priceClass, priceClass.clusters[i]);
      cheapest = costs[i] < cheapest ? costs[i] : cheapest;
    }
    double softness = temperature / Math.max(1, kinds.get(0).need);
    double weights = 0;
    for (int i = 0; i < priceClass.clusters.length; i++) {
      double gap = (costs[i] - cheapest) / softness;
      costs[i] = Decay.of(gap);
      weights += costs[i];
    }
    double smoothCheapest =
        cheapest - softness * StrictMath.log(weights / Math.max(1, priceClass.clusters.length));
    double bought = 0;
    for (Kind kind : kinds) {
      bought += choose(priceClass, kind, cheapest, smoothCheapest, at, gradient, values);
    }
    for (int i = 0; bought > 0 && i < priceClass.clusters.length; i++) {
      if (costs[i] > 0) {
        take(priceClass, priceClass.clusters[i], bought * costs[i] / weights);
      }
    }
  }

  /**
   * Lets a kind choose between its cheapest layout and staying as it is. Gives the units bought.
   */
  private double choose(
      PriceClass priceClass,
      Kind kind,
      double unitCost,
      double smoothUnitCost,
      double[] at,
      double[] gradient,
      double[] values) {
    double limitPrice = 0;
    for (int i = 0; i < kind.limitRows.length; i++) {
      limitPrice += prices[kind.limitRows[i]] * kind.limitAmounts[i];
    }
    double cost = kind.need == 0 ? 0 : (unitCost + limitPrice) * kind.need;
    double smoothCost = kind.need == 0 ? 0 : (smoothUnitCost + limitPrice) * kind.need;
    double band = 4 * temperature;
    ElasticOffer offer = null;
    if (kind.fined) {
      offer =
          offer(
              priceClass,
              kind.items.get(0),
              unitCost,
              smoothUnitCost,
              limitPrice,
              at[rows + tier + kind.tier]);
      cost = offer.cost;
      smoothCost = offer.smoothCost;
    }
    Layout current = kind.current;
    double staying = 0;
    for (int i = 0; i < current.size(); i++) {
      staying -= (cost(priceClass, current.clusters()[i]) + limitPrice) * current.units()[i];
    }
    int count = kind.items.size();
    if (!(kind.placeable || kind.fined) || cost == Double.POSITIVE_INFINITY) {
      kind.admitted = 0;
      add(values, count * staying, count * staying);
    } else if (!kind.placeable || compulsory(kind.tier)) {
      kind.admitted = 1;
      add(values, -count * smoothCost, -count * cost);
    } else {
      double reward = kind.tier < tier ? at[rows + kind.tier] : kind.tier == tier ? 1 : 0;

      double margin = reward - smoothCost - staying;
      kind.admitted = ElasticOffer.share(margin, band);
      double gain = ElasticOffer.gain(margin, band);
      add(
          values,
          count * (staying + gain),
          count * (reward - cost > staying ? reward - cost : staying));
      if (kind.tier < tier) {
        gradient[rows + kind.tier] += count * kind.admitted;
      }
    }
    double bought = kind.admitted * count * (offer == null ? (double) kind.need : offer.units);
    double units = bought;
    if (offer != null) {
      gradient[rows + tier + kind.tier] -= kind.admitted * count * offer.lacking;
      for (int i = 0; i < offer.unitsOn.length; i++) {
        take(priceClass, priceClass.clusters[i], kind.admitted * count * offer.unitsOn[i]);
      }
      bought = offer.unitsOn.length > 0 ? 0 : bought;
    }
    for (int i = 0; i < current.size(); i++) {
      take(priceClass, current.clusters()[i], (1 - kind.admitted) * current.units()[i]);
      units += (1 - kind.admitted) * current.units()[i];
    }
    for (int i = 0; i < kind.limitRows.length; i++) {
      use[kind.limitRows[i]] += units * kind.limitAmounts[i];
    }
    return bought;
  }

  private ElasticOffer offer(
      PriceClass priceClass,
      Item item,
      double unitCost,
      double smoothUnitCost,
      double limitPrice,
      double fine) {
    long excused = loneOptions.completeness().unavoidable(item);
    if (!item.fanOut()) {
      return ElasticOffer.divided(
          item, excused, unitCost + limitPrice, smoothUnitCost + limitPrice, fine, 4 * temperature);
    }
    double[] unitCosts =
        Arrays.stream(priceClass.clusters)
            .mapToDouble(cluster -> cost(priceClass, cluster) + limitPrice)
            .toArray();
    return ElasticOffer.fanOut(
        item, excused, priceClass.clusters, unitCosts, fine, 4 * temperature);
  }

  private double cost(PriceClass priceClass, int cluster) {
    return RowPrices.price(
        supply, priceClass.demand, priceClass.limits, priceClass.waived, cluster, prices);
  }

  private void take(PriceClass priceClass, int cluster, double units) {
    int[] resources = priceClass.demand.resources();
    for (int k = 0; k < resources.length; k++) {
      double amount = priceClass.demand.amounts()[k] * units;
      use[supply.row(cluster, resources[k])] += priceClass.waived ? 0 : amount;
      for (Limit limit : priceClass.limits.on(cluster)) {
        if (limit.row(resources[k]) >= 0) {
          use[limit.row(resources[k])] += amount;
        }
      }
    }
  }
}
