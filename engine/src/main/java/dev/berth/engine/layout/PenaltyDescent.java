package dev.berth.engine.layout;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Lessens what a valid layout pays for soft rules. Those prune nothing, so it shifts replicas, and
 * moves, adds or drops copies, for as long as that lowers all the rules' costs together.
 */
final class PenaltyDescent {
  private static final int LAYOUTS_PER_EFFORT = 10;

  private final Ledger ledger;
  private final PreferenceCost preferences;
  private final Item item;
  private final LayoutRequest request;
  private final boolean keepRunning;
  private final long rank;
  private final long growth;
  private Layout best;
  private long cost;
  private long triesLeft;

  PenaltyDescent(
      Ledger ledger,
      PreferenceCost preferences,
      Item item,
      Layout start,
      LayoutRequest request,
      boolean keepRunning) {
    this.ledger = ledger;
    this.preferences = preferences;
    this.item = item;
    this.request = request;
    this.keepRunning = keepRunning;
    best = start;
    cost = preferences.total(item, start);
    rank = LayoutCost.rank(item, start);
    growth = preferences.growth(item, start);
    triesLeft = (long) LAYOUTS_PER_EFFORT * request.effort();
  }

  Layout run() {
    int[] targets = item.eligible(best.term());
    long[] room = Arrays.stream(targets).mapToLong(request.room()).toArray();
    for (long before = Long.MAX_VALUE; cost < before && penalised(); ) {
      before = cost;
      Layout start = best;
      for (int t = 0; t < targets.length; t++) {
        if (room[t] >= (item.divided() ? start.total() : item.units())) {
          offer(
              item.divided()
                  ? Layout.single(targets[t], (int) start.total(), start.term())
                  : changed(start, -1, targets[t], item.units()));
        }
      }
      for (int from : sources(start)) {
        shiftFrom(best, from, targets, room);
      }
    }
    return best;
  }

  private boolean penalised() {
    return triesLeft > 0 && ledger.penalties().of(item, best) > 0;
  }

  /** The layout's clusters, first those without which it would pay the least. */
  private List<Integer> sources(Layout layout) {
    Map<Integer, Long> without = new HashMap<>();
    for (int from : layout.clusters()) {
      without.put(
          from, ledger.penalties().of(item, changed(layout, from, -1, layout.unitsOn(from))));
    }
    return Arrays.stream(layout.clusters())
        .boxed()
        .sorted(Comparator.comparing(without::get))
        .toList();
  }

  private void shiftFrom(Layout layout, int from, int[] targets, long[] room) {
    if (!layout.has(from) || !penalised()) {
      return;
    }
    int units = layout.unitsOn(from);
    if (!item.divided()) {
      offer(changed(layout, from, -1, units));
    }
    for (int t = 0; t < targets.length; t++) {
      int to = targets[t];
      if (item.divided() && to != from) {
        long most = Math.min(units - floor(from), room[t] - layout.unitsOn(to));
        for (long amount = 1; amount < 2 * most; amount *= 2) {
          offer(changed(layout, from, to, (int) Math.min(amount, most)));
        }
      } else if (!layout.has(to) && room[t] >= units) {
        offer(changed(layout, from, to, units));
      }
    }
  }

  private int floor(int cluster) {
    return keepRunning && item.mayUse(cluster) ? item.current().unitsOn(cluster) : 0;
  }

  /** With units taken from one cluster and given to another. Either may be -1, for none. */
  private Layout changed(Layout layout, int from, int to, int amount) {
    int[] clusters = Arrays.copyOf(layout.clusters(), layout.size() + 1);
    int[] units = Arrays.copyOf(layout.units(), layout.size() + 1);
    for (int i = 0; i < layout.size(); i++) {
      boolean emptied = clusters[i] == from && units[i] == amount;
      units[i] = emptied || clusters[i] == to ? -1 : units[i] - (clusters[i] == from ? amount : 0);
    }
    clusters[layout.size()] = to;
    units[layout.size()] = to < 0 ? -1 : amount + (item.divided() ? layout.unitsOn(to) : 0);
    return Layout.of(clusters, units, layout.term());
  }

  private void offer(Layout layout) {
    if (triesLeft-- <= 0) {
      return;
    }
    long own = preferences.total(item, layout);
    if (own < cost
        && LayoutCost.rank(item, layout) <= rank
        && Arrays.stream(item.current().clusters())
            .allMatch(at -> layout.unitsOn(at) >= floor(at))) {
      Layout valid = ledger.validate(item, layout);
      if (valid != null && preferences.growth(item, valid) <= growth) {
        best = valid;
        cost = own;
      }
    }
  }
}
