package dev.berth.engine.search;

import dev.berth.engine.problem.Group;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Limit;
import dev.berth.engine.problem.NodeAssignment;
import dev.berth.engine.problem.Supply;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** A plan's moves that place one binding by ejecting others, which may eject more in turn. */
final class EjectionChainMoves {
  private static final int MOST_VICTIMS = 24;
  private static final int MOST_ENTRIES = 160;
  private static final int VICTIMS_COMPARED = 6;

  private final Round round;
  private final Ledger ledger;
  private final Supply supply;
  private final LoneOptions loneOptions;
  private final SplittableRandom random;
  private final BindingSampler sampler;
  private final WorkingPlan plan;
  private final Fitter fitter;

  EjectionChainMoves(Round round, BindingSampler sampler, Fitter fitter, WorkingPlan plan) {
    this.round = round;
    this.sampler = sampler;
    this.plan = plan;
    ledger = round.setting().ledger();
    supply = ledger.problem().supply();
    loneOptions = round.setting().loneOptions();
    random = round.setting().random();
    this.fitter = fitter;
  }

  /** The layout with a copy or some replicas more, for which others may have to make way. */
  private @Nullable Layout grown(Item item, Layout layout) {
    int term = Completeness.term(item, layout);
    int[] clusters =
        Arrays.stream(loneOptions.of(item).reachable())
            .filter(
                cluster -> item.eligible(term, cluster) && (item.divided() || !layout.has(cluster)))
            .toArray();
    if (clusters.length == 0) {
      return null;
    }
    int units =
        item.divided()
            ? 1 + random.nextInt((int) Completeness.lacking(item, layout))
            : item.units();
    return PartialCompletion.plus(layout, clusters[random.nextInt(clusters.length)], units, term);
  }

  boolean draft(Item item) {
    Layout before = plan.lift(item);
    if (round.goal() == Round.Goal.COMPLETE && random.nextInt(4) > 0) {
      return force(item, grown(item, before), random.nextInt(4));
    }
    if (!before.placed()) {
      Layout direct = fitter.fit(item);
      if (direct != null) {
        plan.land(item, direct);
        return true;
      }
    }
    Layout original = round.setting().reference().layout(item);
    boolean returns =
        round.goal() == Round.Goal.REFINE
            && original.placed()
            && !original.sameAs(before)
            && random.nextBoolean();
    return force(item, returns ? original : fitter.desiredLayout(item), random.nextInt(4));
  }

  /** Books the item on the layout, lifts whatever is in the way, and finds those other places. */
  private boolean force(Item item, @Nullable Layout wanted, int depth) {
    List<Item> victims = new ArrayList<>();
    Layout admitted = wanted == null ? null : clear(item, wanted, victims);
    if (admitted == null) {
      return false;
    }
    plan.land(item, admitted);
    victims.sort(
        Comparator.comparingInt(Item::tier)
            .thenComparingDouble(victim -> -loneOptions.of(victim).size()));
    for (Item victim : victims) {
      if (!placeAgain(victim, depth)) {
        return false;
      }
    }
    return true;
  }

  private boolean placeAgain(Item item, int depth) {
    Layout direct = fitter.fit(item);
    if (direct != null) {
      plan.land(item, direct);
      return true;
    }
    int mark = plan.mark();
    int[] before = ledger.placed().clone();
    for (int tries = 0; depth > 0 && tries < 2 && mark < MOST_ENTRIES; tries++) {
      if (force(item, fitter.desiredLayout(item), depth - 1)
          && Arrays.compare(ledger.placed(), before) >= 0) {
        return true;
      }
      plan.undo(mark);
    }
    return plan.shelve(item);
  }

  private @Nullable Layout clear(Item item, Layout wanted, List<Item> victims) {
    for (Group group : item.groups()) {
      if (group.hard() && ledger.groups().friction(item, wanted, group) > 0) {
        BitSet reached = group.domains().covering(wanted.clusters());
        for (Item peer :
            group
                .members()
                .subList(0, Math.min(group.members().size(), 4 * BindingSampler.LARGEST_GROUP))) {
          if (sampler.liftable(peer)
              && (group.together()
                  || group
                      .domains()
                      .covering(ledger.layout(peer).clusters())
                      .intersects(reached))) {
            sampler.lift(peer, victims);
          }
        }
      }
    }
    while (victims.size() <= MOST_VICTIMS) {
      int row = ledger.overdrawnRow(item, wanted);
      Item victim;
      if (row >= 0) {
        victim = supply.holdsMoney(row) ? sampler.spender(row) : victimFor(item, wanted, row);
      } else if (ledger.seat(item, wanted) == null) {
        victim = neighbour(item, wanted, victims);
      } else {
        return ledger.validate(item, wanted);
      }
      if (victim == null) {
        return null;
      }
      sampler.liftWithGroup(victim, victims);
    }
    return null;
  }

  /** The best of a few users of the row: one that frees enough, is small, and can go elsewhere. */
  private @Nullable Item victimFor(Item item, Layout wanted, int row) {
    int resource = loneOptions.resourceOf(row);
    int cluster = row / supply.resources().size();
    Limit limit =
        row < supply.capacityRows()
            ? null
            : Arrays.stream(item.limits().touching(wanted))
                .filter(each -> each.row(resource) == row)
                .findFirst()
                .orElseThrow();
    double lacking =
        (double) item.demand().amountOf(resource)
                * (limit == null ? wanted.unitsOn(cluster) : limit.unitsOf(wanted))
            - ledger.left(row);
    Item best = null;
    double least = Double.POSITIVE_INFINITY;
    for (int draws = 0, compared = 0;
        draws < 4 * VICTIMS_COMPARED && compared < VICTIMS_COMPARED;
        draws++) {
      Item other = limit == null ? sampler.on(cluster) : sampler.under(limit);
      double freed =
          other == null
              ? 0
              : (double) other.demand().amountOf(resource)
                  * (limit == null
                      ? ledger.layout(other).unitsOn(cluster)
                      : limit.unitsOf(ledger.layout(other)));
      if (other != null && freed > 0) {
        compared++;
        double cost = cost(item, other, Math.min(1, freed / lacking));
        best = cost < least ? other : best;
        least = Math.min(least, cost);
      }
    }
    return best;
  }

  private double cost(Item item, Item victim, double relief) {
    double bulk = loneOptions.of(victim).size() / Math.max(1e-12, loneOptions.of(item).size());
    double loss =
        fitter.mightFit(victim)
            ? 0.1
            : victim.tier() > item.tier() ? 0.5 : victim.tier() == item.tier() ? 1 : 3;
    double worth = round.goal() == Round.Goal.TRADE ? 1 : 0.3 + bulk;
    if (round.goal() == Round.Goal.REFINE && victim.rank() < item.rank()) {
      worth *= 3;
    }
    return loss * worth / (relief * relief) * (0.5 + random.nextDouble());
  }

  /**
   * Where totals suffice and nodes do not, a binding that shares a node with the last one taken.
   */
  private @Nullable Item neighbour(Item item, Layout wanted, List<Item> victims) {
    int cluster =
        Arrays.stream(wanted.clusters())
            .filter(each -> ledger.nodeRoom(item, each, true) < wanted.unitsOn(each))
            .findFirst()
            .orElse(wanted.clusters()[0]);
    List<NodeAssignment> vacated =
        victims.isEmpty()
            ? List.of()
            : plan.originals()
                .getOrDefault(victims.get(victims.size() - 1), Layout.NOWHERE)
                .seats();
    Item any = null;
    for (int draws = 0; draws < 40; draws++) {
      Item other = sampler.on(cluster);
      if (other != null) {
        any = other;
        if (vacated.isEmpty()
            || ledger.layout(other).seats().stream()
                .anyMatch(
                    seat ->
                        vacated.stream()
                            .anyMatch(
                                left ->
                                    left.cluster() == seat.cluster()
                                        && left.node() == seat.node()))) {
          break;
        }
      }
    }
    return any;
  }
}
