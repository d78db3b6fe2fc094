package dev.berth.engine.search;

import dev.berth.engine.cost.Bill;
import dev.berth.engine.explain.Departure;
import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Tier;
import dev.berth.engine.problem.Demand;
import dev.berth.engine.problem.Gang;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.Supply;
import dev.berth.engine.verdict.Scope;
import dev.berth.engine.verdict.ScopeReason;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses who is admitted where that is not simply the most bindings: with gangs, or under an order
 * of admission. The joint search knows neither. It is run on some of the waiting bindings, as if
 * each were alone; what it splits is withdrawn, the room is filled again, and the best plan is
 * kept.
 */
final class AdmissionSearch {
  /** Of joint searches, both to drop split gangs and to admit those that were passed over. */
  private static final int MOST_SEARCHES = 4;

  /** Of the quicker steps, which each take a pass over the batch. */
  private static final int MOST_TRIES = 48;

  private final Ledger ledger;
  private final Problem problem;
  private final LoneOptions lone;
  private final SingleBindingDescent descent;
  private final Deadline deadline;
  private final PlanOptions options;
  private final Verdict.@Nullable Admission order;
  private final int[] floor;
  private final Set<Item> hopeless = new HashSet<>();
  private Layout[] best;
  private long[] bestScore;
  private List<Tier> relaxed = List.of();
  private @Nullable Search source;
  private Ending ending = Ending.COMPLETE;

  /** Without an order of admission, no plan is kept that places fewer than {@code floor}. */
  AdmissionSearch(Round.Setting setting, PlanOptions options, Deadline deadline, int[] floor) {
    this.options = options;
    this.deadline = deadline;
    this.floor = floor;
    ledger = setting.ledger();
    problem = ledger.problem();
    lone = setting.loneOptions();
    descent = setting.descent();
    order = problem.admission();
    descent.completion().finish();
    best = ledger.snapshot();
    bestScore = score();
  }

  static boolean needed(Ledger ledger, LoneOptions lone) {
    boolean ordered = ledger.problem().admission() != null;
    return ledger.problem().movable().stream()
        .anyMatch(
            item ->
                item.waitingGang() != null
                    || (ordered && pending(ledger, item) && lone.possible(item)));
  }

  private static boolean pending(Ledger ledger, Item item) {
    return item.role() == Item.Role.OPEN && !ledger.layout(item).placed();
  }

  void run() {
    problem.gangs().stream()
        .filter(gang -> !gang.mayStart() || !mayFit(gang.waiting()))
        .forEach(gang -> hopeless.addAll(gang.waiting()));
    boolean anySplit = dropSplitGangs();
    if (order != null) {
      admitPassedOver();
    } else if (anySplit) {
      admitSmallestFirst();
    }
    if (order == null ? anySplit : !order.byAge()) {
      refillClusters();
    }
    if (source == null) {
      descent.sweep(lone.completeness(), deadline);
      descent.completion().finish();
    }
  }

  /**
   * The room of one split gang may be all that another lacks, so the worse half goes first. False
   * if the first search split none.
   */
  private boolean dropSplitGangs() {
    Set<Item> dropped = new HashSet<>(hopeless);
    for (int round = 0; round < MOST_SEARCHES && !deadline.getAsBoolean(); round++) {
      Search joint = bookJointPlan(dropped::contains);
      relaxed = round == 0 ? joint.tiers() : relaxed;
      List<Gang> split = new ArrayList<>(GangBookings.split(ledger));
      fillAndCompare(split.isEmpty() ? joint : null, item -> false);
      if (split.isEmpty()) {
        return round > 0;
      }
      split.sort(
          Comparator.comparingInt((Gang gang) -> gang.waiting().get(0).tier())
              .thenComparingDouble(gang -> order == null ? meanSize(gang.waiting()) : 0)
              .thenComparingInt(gang -> gang.waiting().get(0).rank()));
      split
          .subList(round == MOST_SEARCHES - 2 ? 0 : split.size() / 2, split.size())
          .forEach(gang -> dropped.addAll(gang.waiting()));
    }
    return true;
  }

  private double meanSize(List<Item> items) {
    return items.stream().mapToDouble(each -> lone.of(each).size()).average().orElse(0);
  }

  /**
   * The joint search takes a gang's small members alone, and so may overlook a gang of small mean.
   */
  private void admitSmallestFirst() {
    List<Item> fresh =
        problem.movable().stream().filter(item -> !item.workload().running()).toList();
    Map<Item, Double> sizes = new LinkedHashMap<>();
    fresh.stream()
        .filter(item -> worthTrying(item) && item.equals(withGang(item).get(0)))
        .forEach(item -> sizes.put(item, meanSize(withGang(item))));
    if (!deadline.getAsBoolean() && GangBookings.withdraw(ledger, fresh)) {
      sizes.keySet().stream()
          .sorted(Comparator.comparingInt(Item::tier).thenComparing(sizes::get))
          .takeWhile(item -> !deadline.getAsBoolean())
          .forEach(
              item ->
                  GangBookings.bookAll(ledger, withGang(item), each -> descent.best(each, null)));
      fillAndCompare(null, item -> false);
    }
    ledger.restore(best);
  }

  /** One that found no room in its turn may fit if those ahead of it are packed otherwise. */
  private void admitPassedOver() {
    Set<Item> ahead = new HashSet<>();
    Set<Object> tried = new HashSet<>();
    int searches = 0;
    for (Item item : problem.movable()) {
      if (pending(ledger, item)
          && !hopeless.contains(item)
          && lone.possible(item)
          && tried.add(kind(item))) {
        Set<Item> wanted = new HashSet<>(ahead);
        wanted.addAll(withGang(item));
        if (wanted.size() > 1 && mayFit(wanted)) {
          if (searches++ == MOST_SEARCHES || deadline.getAsBoolean()) {
            return;
          }
          Search joint =
              bookJointPlan(each -> each.role() == Item.Role.OPEN && !wanted.contains(each));
          fillAndCompare(GangBookings.split(ledger).isEmpty() ? joint : null, each -> false);
        }
      }
      if (tried.size() == MOST_TRIES) {
        return;
      }
      if (ledger.layout(item).placed() && !ahead.contains(item)) {
        ahead.addAll(withGang(item));
      }
    }
  }

  /** Filling in turn can leave a gap, so a cluster is filled again with one kind after the rest. */
  private void refillClusters() {
    Set<List<Object>> tried = new HashSet<>();
    for (Item item : problem.movable()) {
      if (tried.size() == MOST_TRIES || deadline.getAsBoolean()) {
        return;
      }
      Layout layout = ledger.layout(item);
      int cluster = layout.size() == 0 || item.workload().running() ? -1 : layout.clusters()[0];
      Object kind = kind(item);
      if (cluster >= 0 && mayGain(cluster) && tried.add(List.of(kind, cluster))) {
        List<Item> started =
            problem.movable().stream()
                .filter(each -> !each.workload().running() && ledger.layout(each).has(cluster))
                .toList();
        if (GangBookings.withdraw(ledger, started)) {
          fillAndCompare(null, each -> kind(each).equals(kind));
        }
        ledger.restore(best);
      }
    }
  }

  private boolean mayGain(int cluster) {
    Supply supply = problem.supply();
    int resource = order == null ? -1 : supply.resources().indexOf(order.resource());
    return resource < 0 || ledger.left(supply.row(cluster, resource)) > 0;
  }

  /** Equal for those of which one would fit wherever another does. */
  private static Object kind(Item item) {
    return Objects.requireNonNullElseGet(
        item.waitingGang(), () -> item.hasPeers() ? item : item.likeness());
  }

  private static List<Item> withGang(Item item) {
    Gang gang = item.waitingGang();
    return gang == null ? List.of(item) : gang.waiting();
  }

  /** False only if it is proved that no plan places them all. */
  private boolean mayFit(Collection<Item> items) {
    Supply supply = problem.supply();
    Map<Integer, Double> wanted = new HashMap<>();
    Set<int[]> reachable = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Item item : items) {
      if (item.role() == Item.Role.OPEN && !item.profile().waived()) {
        if (!ledger.layout(item).placed() && !lone.possible(item)) {
          return false;
        }
        reachable.add(lone.of(item).reachable());
        Demand demand = item.leastDemand();
        for (int k = 0; k < demand.resources().length; k++) {
          wanted.merge(
              demand.resources()[k],
              (double) demand.amounts()[k] * lone.of(item).need(),
              Double::sum);
        }
      }
    }
    int[] clusters = reachable.stream().flatMapToInt(Arrays::stream).distinct().toArray();
    return wanted.entrySet().stream()
        .allMatch(
            each ->
                each.getValue()
                    <= Arrays.stream(clusters)
                        .mapToDouble(
                            at -> (double) Math.max(0, lone.room(supply.row(at, each.getKey()))))
                        .sum());
  }

  /**
   * Searches with half of the time that is left, as if there were no gang, and books the result.
   */
  private Search bookJointPlan(Predicate<Item> leftOut) {
    Scope.Builder scope = Scope.builder();
    for (Item item : problem.items()) {
      if (item.gang() != null) {
        scope.waive(item.workload(), Verdict.Gang.class::isInstance);
      }
      if (leftOut.test(item)) {
        scope.hold(item.workload(), ScopeReason.OUTSIDE_BATCH.reason());
      }
    }
    Search joint =
        Search.forMostBindings(
            new Problem(problem.fleet(), problem.rulings(), scope.build(), problem.constraints()),
            options.started().withTimeLimit(deadline.left().plusNanos(2).dividedBy(2)));
    ending = ending == Ending.COMPLETE ? joint.ending() : ending;
    ledger.restore(problem.movable().stream().map(joint.ledger()::layout).toArray(Layout[]::new));
    return joint;
  }

  /**
   * Makes the booked plan whole and full, and goes back to the best so far unless it is better.
   *
   * @param joint the search whose plan is booked, if it split no gang; that also wins a tie
   * @param last those that get only the room that all others leave
   */
  private void fillAndCompare(@Nullable Search joint, Predicate<Item> last) {
    if (GangBookings.withdrawSplit(ledger)) {
      descent.placePending(item -> worthTrying(item) && !last.test(item));
      descent.placePending(item -> worthTrying(item) && last.test(item));
      descent.completion().finish();
      long[] score = score();
      int gain = Arrays.compare(score, bestScore);
      if ((gain > 0 || (gain == 0 && joint != null))
          && (order != null || Arrays.compare(ledger.placed(), floor) >= 0)) {
        best = ledger.snapshot();
        bestScore = score;
        source = joint;
      }
    }
    ledger.restore(best);
  }

  private boolean worthTrying(Item item) {
    return !hopeless.contains(item) && (item.role() == Item.Role.GROWING || lone.possible(item));
  }

  /** The greater is the better: what each priority is given, then age, then soft rules kept. */
  private long[] score() {
    TierScore tiers = lone.completeness().score(ledger);
    LongStream.Builder score = LongStream.builder();
    List<Item> items = problem.movable();
    for (int tier = 0, rank = 0; tier < tiers.placed().length; tier++) {
      long used = 0;
      for (; rank < items.size() && items.get(rank).tier() == tier; rank++) {
        Item item = items.get(rank);
        if (order != null && order.byAge()) {
          score.add(pending(ledger, item) ? 0 : 1);
        } else if (order != null && !pending(ledger, item)) {
          used += order.amountOf(item.workload());
        }
      }
      score.add(used).add(tiers.placed()[tier]).add(-tiers.missing(tier));
    }
    items.forEach(item -> score.add(pending(ledger, item) ? 0 : 1));
    return score
        .add(ledger.penalties().any() ? -problem.tariff().scaled(new Bill(ledger).penalties()) : 0)
        .build()
        .toArray();
  }

  /**
   * What held with no gang holds with them, for as long as the higher priorities are served as
   * well. Null if there was no time for it.
   */
  int @Nullable [] bounds() {
    if (relaxed.isEmpty() && deadline.getAsBoolean()) {
      return null;
    }
    TierScore score = lone.completeness().score(ledger);
    int[] bounds = new int[problem.priorities().size()];
    boolean asWell = true;
    int tier = 0;
    for (Tier each : relaxed) {
      for (; problem.priorities().get(tier) > each.priority(); tier++) {
        asWell &= score.missing(tier) == 0;
      }
      bounds[tier] = asWell ? each.bound() : each.bindings();
      asWell &= score.placed()[tier] >= each.placed();
    }
    return bounds;
  }

  /** What Karmada made of the item in the joint search whose plan was kept, if there is one. */
  @Nullable Departure departure(Item item) {
    return source == null
        ? null
        : source.departure(source.ledger().problem().items().get(item.index()));
  }

  Ending ending() {
    return ending;
  }
}
