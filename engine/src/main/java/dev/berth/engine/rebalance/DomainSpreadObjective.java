package dev.berth.engine.rebalance;

import dev.berth.engine.model.Strategy;
import dev.berth.engine.problem.Domains;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Half of the goal survive: a service that may run in two domains does not run in only one. */
final class DomainSpreadObjective extends ShiftObjective {

  private final Domains domains;
  private final LongSupplier cost;

  /** In a full fleet most shifts would strand others, and it takes a while to find that out. */
  private long refusalsLeft = ShiftMoves.FEW_REFUSALS + 1_000L;

  DomainSpreadObjective(Fitting fitting, Goal goal, Domains domains) {
    super(
        fitting,
        goal,
        "services in a single " + domains.topology(),
        "no cluster in another " + domains.topology() + " may take a part of it and has room");
    this.domains = domains;

    cost = working.track((item, layout) -> exposed(item, layout) ? 1 : 0);
  }

  /** Fixed weights, Aggregated division and a single cluster are choices that a policy made. */
  private boolean exposed(Item item, Layout layout) {
    boolean couldScatter =
        item.divided()
            ? layout.total() > 1
                && !item.rigid()
                && item.profile().strategy() != Strategy.AGGREGATED
                && item.splits()
            : layout.size() > 1 && !item.fanOut();
    if (!couldScatter || item.finished()) {
      return false;
    }
    for (int domain : domains.named(layout.clusters()[0])) {
      if (Arrays.stream(layout.clusters())
          .allMatch(cluster -> Arrays.stream(domains.of(cluster)).anyMatch(own -> own == domain))) {
        return true;
      }
    }
    return false;
  }

  @Override
  long cost() {
    return cost.getAsLong();
  }

  @Override
  List<Item> remaining(boolean limited) {
    return working.problem().items().stream()
        .filter(item -> exposed(item, working.layout(item)))
        .toList();
  }

  @Override
  void pursue(Rounds rounds) {
    ShiftMoves moves = new ShiftMoves(this);
    moves.limitRefusals(refusalsLeft);
    rounds.descend(cost, moves);
    refusalsLeft = moves.refusalsLeft();
  }

  @Override
  boolean effortSpent() {
    return refusalsLeft <= 0;
  }

  @Override
  List<Item> movers(Item item, int from) {
    List<Item> movers = relocator.movers(working.component(item), from);
    return firstExposed(movers) == null ? List.of() : movers;
  }

  private @Nullable Item firstExposed(List<Item> items) {
    for (Item item : items) {
      if (exposed(item, working.layout(item))) {
        return item;
      }
    }
    return null;
  }

  @Override
  boolean mayGain(int from, int to) {
    return !Arrays.equals(domains.of(to), domains.of(from));
  }

  /** The larger the part that goes the better, so that a loss leaves a fair part running. */
  @Override
  void offer(ShiftMoves.Source source, int to, double fits, ShiftMoves.Offers offers) {
    List<Item> movers = source.movers();
    Item item = movers.size() == 1 ? movers.get(0) : firstExposed(movers);
    if (item == null) {
      return;
    }
    Layout layout = working.layout(item);
    if (layout.size() > 1 && fits >= 1) {
      offers.add(all -> all, 1);
    }
    if (item.divided() && (relocator.maySplit(item, to) || layout.unitsOn(source.from()) == 1)) {
      int most = working.budget().replicasPerWorkload();
      offers.add(all -> Math.max(1, Math.min(most, all / 2)), 0.999);
      offers.add(all -> 1, 0.998);
    }
  }
}
