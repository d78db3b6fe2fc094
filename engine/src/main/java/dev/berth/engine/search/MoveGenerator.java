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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The moves: place one binding by ejecting others, or clear part of the plan and build it again.
 */
final class MoveGenerator {
  /** A larger group is not moved as a whole. */
  static final int LARGEST_GROUP = 32;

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
  private final Predicate<Item> drafted;

  MoveGenerator(Round round, BindingSampler sampler, WorkingPlan plan) {
    this.round = round;
    this.sampler = sampler;
    this.plan = plan;
    ledger = round.setting().ledger();
    supply = ledger.problem().supply();
    loneOptions = round.setting().loneOptions();
    random = round.setting().random();
    fitter = new Fitter(round);
    drafted = plan::touches;
  }

  long retries() {
    return fitter.retries();
  }

  /**
   * Drafts one move, for one of the {@code incomplete} if there are any. If this is true, every
   * item is booked and the plan is valid.
   */
  boolean attempt(List<Item> incomplete) {
    fitter.vary();
    Item item =
        !incomplete.isEmpty()
            ? incomplete.get(random.nextInt(1 + random.nextInt(incomplete.size())))
            : round.goal() == Round.Goal.REFINE && random.nextInt(3) > 0 ? null : pickPending();
    if (item == null) {
      item = round.items().get(random.nextInt(round.items().size()));
    }
    fitter.serve(item);
    // In a small round much of the plan can be rebuilt at once, and that finds what chains do not.
    boolean valid =
        random.nextInt(round.items().size() < 50 ? 2 : 5) == 0 ? rebuild(item) : eject(item);
    if (valid) {
      widenTouched();
    }
    return valid;
  }

  /** A binding that was laid out frugally takes what is left, or the move would count as a loss. */
  private void widenTouched() {
    List<Item> touched =
        plan.originals().keySet().stream()
            .filter(item -> round.completeness().missing(item, ledger.layout(item)) > 0)
            .sorted(Comparator.comparingInt(Item::rank))
            .toList();
    for (Item item : touched) {
      Layout layout = plan.lift(item);
      plan.land(
          item,
          Objects.requireNonNullElse(
              round.setting().descent().completion().wider(item, layout), layout));
    }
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

  /**
   * The more urgent of a few, skipping tiers that are at their bound, and the cheaper among equals.
   */
  private @Nullable Item pickPending() {
    Item best = null;
    for (int draws = 1 + random.nextInt(4); draws > 0; draws--) {
      Item item = sampler.pending(drafted);
      best = best == null || (item != null && urgency(item) < urgency(best)) ? item : best;
    }
    return best;
  }

  private double urgency(Item item) {
    if (round.goal() == Round.Goal.REFINE) {
      return item.rank();
    }
    boolean full = ledger.placed()[item.tier()] >= round.bounds()[item.tier()];
    return (full ? round.bounds().length : item.tier()) + 1 - 1 / (1 + loneOptions.of(item).size());
  }

  private boolean eject(Item item) {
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
      if (!rehouse(victim, depth)) {
        return false;
      }
    }
    return true;
  }

  private boolean rehouse(Item item, int depth) {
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
            group.members().subList(0, Math.min(group.members().size(), 4 * LARGEST_GROUP))) {
          if (liftable(peer)
              && (group.together()
                  || group
                      .domains()
                      .covering(ledger.layout(peer).clusters())
                      .intersects(reached))) {
            take(peer, victims);
          }
        }
      }
    }
    while (victims.size() <= MOST_VICTIMS) {
      int row = ledger.overdrawnRow(item, wanted);
      Item victim;
      if (row >= 0) {
        victim = victimFor(item, wanted, row);
      } else if (ledger.seat(item, wanted) == null) {
        victim = neighbour(item, wanted, victims);
      } else {
        return ledger.validate(item, wanted);
      }
      if (victim == null) {
        return null;
      }
      takeWithGroup(victim, victims);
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
      Item other = limit == null ? sampler.on(cluster, drafted) : sampler.under(limit, drafted);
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
      Item other = sampler.on(cluster, drafted);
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

  /** Lifts a few bindings around the item, and puts them back with it in another order. */
  private boolean rebuild(Item item) {
    List<Item> lifted = new ArrayList<>();
    takeWithGroup(item, lifted);
    int size = 2 + random.nextInt(Math.min(round.items().size(), 14));
    int[] clusters = loneOptions.of(item).reachable();
    for (int draws = 0; draws < 4 * size && lifted.size() < size && clusters.length > 0; ) {
      int cluster = clusters[random.nextInt(clusters.length)];
      for (int run = 1 + random.nextInt(size); run > 0; run--, draws++) {
        Limit[] limits = item.limits().on(cluster);
        Item other =
            limits.length > 0 && random.nextInt(3) == 0
                ? sampler.under(limits[random.nextInt(limits.length)], drafted)
                : sampler.on(cluster, drafted);
        if (other != null && lifted.size() < size) {
          takeWithGroup(other, lifted);
        }
      }
      clusters = loneOptions.of(lifted.get(random.nextInt(lifted.size()))).reachable();
    }
    for (int draws = random.nextInt(4); draws > 0; draws--) {
      Item other = pickPending();
      if (other != null) {
        takeWithGroup(other, lifted);
      }
    }
    for (Item each : inSomeOrder(item, lifted)) {
      Layout layout = fitter.fit(each);
      if (layout != null && !(each.rank() != item.rank() && random.nextInt(20) == 0)) {
        plan.land(each, layout);
      } else if (!plan.shelve(each)) {
        return false;
      }
    }
    return true;
  }

  private List<Item> inSomeOrder(Item first, List<Item> items) {
    int order = random.nextInt(4);
    boolean byTier = random.nextInt(4) > 0;
    boolean leads = random.nextBoolean();
    Map<Item, Double> keys = new HashMap<>();
    for (Item item : items) {
      double size = loneOptions.of(item).size() * (0.7 + 0.6 * random.nextDouble());
      keys.put(
          item,
          leads && item.rank() == first.rank()
              ? Double.NEGATIVE_INFINITY
              : switch (order) {
                case 0 -> -size;
                case 1 -> round.goal() == Round.Goal.REFINE ? item.rank() : size;
                case 2 -> loneOptions.of(item).reachable().length + random.nextDouble();
                default -> random.nextDouble();
              });
    }
    items.sort(
        Comparator.comparingInt((Item item) -> byTier ? item.tier() : 0)
            .thenComparing(item -> keys.getOrDefault(item, 0.0)));
    return items;
  }

  /**
   * A member cannot leave its group's cluster alone; and now and then a rival has to move for it.
   */
  private void takeWithGroup(Item item, List<Item> lifted) {
    take(item, lifted);
    for (Group group : item.groups()) {
      if (group.members().size() <= LARGEST_GROUP
          && random.nextInt(4) < (group.together() ? 3 : 1)) {
        for (Item peer : group.members()) {
          if (liftable(peer)) {
            take(peer, lifted);
          }
        }
      }
    }
  }

  private boolean liftable(Item item) {
    return sampler.has(item) && !plan.touches(item);
  }

  private void take(Item item, List<Item> lifted) {
    plan.lift(item);
    lifted.add(item);
  }
}
