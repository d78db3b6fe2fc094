package dev.berth.engine.search;

import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.Supply;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Places as many bindings as it can, priority by priority, until it meets the bound or stops
 * gaining.
 */
final class Placer {
  /** With this few pending, ejection chains usually do, and they disturb less than the market. */
  private static final int FEW = 12;

  /** A gain restores the patience, but not without end. */
  private static final int ROUNDS_PER_PATIENCE = 6;

  private final Round.Setting setting;
  private final Ledger ledger;
  private final Problem problem;
  private final Ceilings ceilings;
  private final PlanOptions options;
  private final Deadline deadline;
  private final Set<Relaxation> marketed = new HashSet<>();
  private Layout[] best;
  private int[] most;
  private int patience = 1;

  Placer(Round.Setting setting, Ceilings ceilings, PlanOptions options, Deadline deadline) {
    this.setting = setting;
    this.ceilings = ceilings;
    this.options = options;
    this.deadline = deadline;
    ledger = setting.ledger();
    problem = ledger.problem();
    best = ledger.snapshot();
    most = ledger.placed().clone();
  }

  /** Leaves the ledger as it was unless a plan that places more is found. */
  void run() {
    double[] noPrices = new double[problem.supply().rows()];
    if (!complete() && pending().size() > FEW && !plainlyOverfull()) {
      market(problem.movable().stream().filter(ceilings::placeable).toList());
    }
    if (!complete() && pending().size() <= FEW && problem.movable().size() > 4 * FEW) {
      round(Round.Goal.SQUEEZE, noPrices, ceilings.candidates());
    }
    for (int rounds = 0, failures = 0;
        !complete() && failures < patience && rounds < ROUNDS_PER_PATIENCE * patience;
        rounds++) {
      Relaxation relaxation = ceilings.firstWithGap(most);
      int[] bounds = ceilings.bounds(most);
      if (Arrays.equals(bounds, most)) {
        break;
      }
      int[] before = most;
      if (relaxation != null && marketed.add(relaxation) && gap(bounds) > 1) {
        market(relaxation.admitted());
      } else {
        boolean scarce =
            Arrays.mismatch(most, bounds) == Arrays.mismatch(bounds, ceilings.candidates());
        Round.Goal goal =
            rounds % 3 == 2
                ? Round.Goal.WANDER
                : scarce && rounds % 3 == 1 ? Round.Goal.TRADE : Round.Goal.SQUEEZE;
        round(goal, relaxation == null ? noPrices : relaxation.prices(), bounds);
        failures++;
      }
      failures = Arrays.equals(before, most) ? failures : 0;
    }
    ledger.restore(best);
  }

  private int gap(int[] bounds) {
    int tier = Arrays.mismatch(most, bounds);
    return bounds[tier] - most[tier];
  }

  private boolean complete() {
    return Arrays.equals(most, ceilings.candidates()) || deadline.getAsBoolean();
  }

  /** Whether some resource is wanted more than the whole fleet has it. */
  private boolean plainlyOverfull() {
    Supply supply = problem.supply();
    double[] spare = new double[supply.resources().size()];
    for (int row = 0; row < supply.capacityRows(); row++) {
      spare[row % spare.length] += (double) ledger.left(row);
    }
    for (Item item : pending()) {
      for (int k = 0; k < item.demand().resources().length; k++) {
        spare[item.demand().resources()[k]] -=
            (double) item.demand().amounts()[k]
                * (setting.prospects().of(item).need() - item.current().total());
      }
    }
    return Arrays.stream(spare).anyMatch(amount -> amount < 0);
  }

  private List<Item> pending() {
    return problem.movable().stream()
        .filter(item -> !ledger.layout(item).placed() && ceilings.placeable(item))
        .toList();
  }

  private void market(List<Item> admitted) {
    Layout[] before = ledger.snapshot();
    int[] placed = ledger.placed().clone();
    new Market(ledger, setting.prospects(), admitted, setting.random()).run(deadline);
    setting.polish().placePending(ceilings::placeable);
    if (Arrays.compare(ledger.placed(), placed) <= 0) {
      ledger.restore(before);
    }
    keepIfBetter();
  }

  private void round(Round.Goal goal, double[] prices, int[] bounds) {
    Map<Item, Double> costs = new HashMap<>();
    List<Item> wanting = new ArrayList<>(pending());
    for (Item item : wanting) {
      Prospects.Prospect prospect = setting.prospects().of(item);
      double price =
          Arrays.stream(prospect.reachable())
              .mapToDouble(cluster -> Rows.price(problem.supply(), item, cluster, prices))
              .min()
              .orElse(0);
      costs.put(
          item, (price * prospect.need() + prospect.size()) * (1 + setting.random().nextDouble()));
    }
    wanting.sort(
        Comparator.comparingInt(
                (Item item) ->
                    most[item.tier()] < bounds[item.tier()] ? item.tier() : bounds.length)
            .thenComparing(item -> costs.getOrDefault(item, 0.0)));
    Round round =
        new Round(
            setting, goal, Contest.pick(setting, wanting, ceilings::placeable), prices, bounds);
    Timefold.of(options.solver()).solve(round, deadline.left());
    patience = Math.max(1, round.effort().patience());
    setting.polish().placePending(ceilings::placeable);
    keepIfBetter();
  }

  private void keepIfBetter() {
    if (Arrays.compare(ledger.placed(), most) > 0) {
      best = ledger.snapshot();
      most = ledger.placed().clone();
      Search.report(ledger, options.progress());
    }
  }
}
