package dev.berth.engine.rebalance;

import dev.berth.engine.cost.MoveBound;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Progress;
import dev.berth.engine.problem.Item;
import dev.berth.engine.search.MoveFactory;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The goal place-pending: priority by priority, with free room, then moves, then preemption. */
final class PlacePendingObjective extends GoalObjective {
  /** While others wait, room to spare is worth having. */
  private static final EjectionChains.Style AMPLE = new EjectionChains.Style(0.5, 0, true);

  /** The bound is seldom nearer to the fewest moves than this. */
  private static final double NEAR_BOUND = 1.1;

  private final Preemptor preemptor;
  private final SplittableRandom random;
  private final Function<Item, String> reason;
  private final Progress progress;
  private final int total;

  /**
   * The tier that a descent stopped at, because repacking may place more of it, or with fewer
   * moves.
   */
  private List<Item> crowded = List.of();

  PlacePendingObjective(
      Fitting fitting,
      Function<Item, String> reason,
      SplittableRandom random,
      PlanOptions options) {
    super(
        fitting,
        new Goal(Goal.Kind.PLACE_PENDING, ""),
        "bindings pending",
        "no move makes room for it");
    this.reason = reason;
    progress = options.progress();
    preemptor = new Preemptor(working, relocator, false);
    total = (int) pending().count();
    this.random = random;
  }

  /** Every round counts what is pending before its own goal, so this has nothing to add. */
  @Override
  long cost() {
    return 0;
  }

  private Stream<Item> pending() {
    return working.problem().movable().stream().filter(working::pending);
  }

  /** No valid plan places as many with fewer moves, unless it stops other work. */
  int movesBound(BooleanSupplier stop) {
    if (working.budgetUse().moves() == 0 || stop.getAsBoolean()) {
      return 0;
    }
    // What is pinned may still shift replicas between its own clusters.
    Predicate<Item> mobile =
        item ->
            item.workload().running() && (!working.limits().stays(item) || working.changed(item));
    return new MoveBound(working.ledger(), working::undecided, mobile, stop).moves();
  }

  @Override
  void routine(Rounds rounds) {
    rounds.descend(this::cost, intoFreeRoom(pending().toList()));
    if (rounds.stop()) {
      // A step for each binding would take longer than the search that found their layouts.
      List<Item> all = waiting(pending().toList()).stream().flatMap(List::stream).toList();
      rounds.finish(
          this::cost,
          MoveFactory.inTurn(MoveFactory.of(() -> fitting.adopt(all, reason)), intoFreeRoom(all)));
    }
  }

  @Override
  List<Item> remaining(boolean limited) {
    return pending().toList();
  }

  @Override
  boolean movesTheRemaining() {
    return false;
  }

  @Override
  void pursue(Rounds rounds) {
    Iterator<List<Item>> tiers =
        working.problem().movable().stream()
            .collect(Collectors.groupingBy(Item::tier, TreeMap::new, Collectors.toList()))
            .values()
            .iterator();
    do {
      List<Item> repacked = crowded;
      crowded = List.of();
      rounds.descend(
          this::cost,
          MoveFactory.inTurn(
              preempting(repacked, rounds),
              MoveFactory.chain(
                  () ->
                      crowded.isEmpty() && tiers.hasNext()
                          ? placing(tiers.next(), rounds)
                          : null)));
      if (!crowded.isEmpty()) {
        if (!saveMoves(rounds) || crowded.stream().anyMatch(working::pending)) {
          rounds.repack(new RuinRecreateMoves(working, fitting, crowded, random));
        }
      }
      progress.improved(Math.max(0, total - (int) figure()), total);
    } while (!crowded.isEmpty());
    if (rounds.stop()) {
      routine(rounds);
    }
  }

  /** Places the same bindings with fewer moves. True if that leaves little to save. */
  private boolean saveMoves(Rounds rounds) {
    BudgetUse spent = working.budgetUse();
    long forRoom = working.changed().stream().filter(working::madeRoom).count();
    // The prices are of moves, and are no guide while a restart outweighs any number of them.
    if (forRoom == 0 || working.restarts() > 0 || spent.preempted() > 0) {
      return false;
    }
    MoveBound bound =
        new MoveBound(
            working.ledger(),
            item -> working.undecided(item) && !working.pending(item),
            item -> Destinations.mayMove(working, item),
            rounds::stop);
    int fewest = (int) (spent.moves() - forRoom) + bound.moves();
    if (working.budgetUse().moves() > fewest) {
      rounds.repack(new RepackingMoves(working, rounds, bound.prices(), fewest, random));
    }
    return working.budgetUse().moves() <= NEAR_BOUND * fewest;
  }

  private MoveFactory placing(List<Item> tier, Rounds rounds) {
    return MoveFactory.inTurn(
        intoFreeRoom(tier),
        MoveFactory.later(
            () -> {
              int moves = working.budgetUse().moves();
              return MoveFactory.inTurn(
                  makingRoom(tier, rounds),
                  MoveFactory.later(
                      () -> {
                        boolean repack =
                            working.budgetUse().moves() > moves
                                || tier.stream()
                                    .anyMatch(
                                        item ->
                                            working.pending(item)
                                                && fitting.conceivable(List.of(item)));
                        crowded = repack ? tier : crowded;
                        return repack ? MoveFactory.NONE : preempting(tier, rounds);
                      }));
            }));
  }

  /** A gang goes at the turn of its highest member. */
  private List<List<Item>> waiting(List<Item> items) {
    List<Item> pending = items.stream().filter(working::pending).toList();
    Stream<Item> gangs =
        pending.stream()
            .map(Item::waitingGang)
            .filter(gang -> gang != null && gang.mayStart())
            .distinct()
            .flatMap(gang -> gang.waiting().stream());
    return working.byComponent(
        Stream.concat(pending.stream().filter(item -> item.waitingGang() == null), gangs));
  }

  private MoveFactory intoFreeRoom(List<Item> items) {
    return MoveFactory.inTurn(
        // One of the solver's layouts may need the room that another frees.
        MoveFactory.whileTaken(
            working,
            () ->
                MoveFactory.each(
                    () -> waiting(items),
                    each -> MoveFactory.of(() -> fitting.adopt(each, reason)))),
        MoveFactory.each(() -> waiting(items), each -> wholeOrSingly(each, this::relay)));
  }

  /** A preempted group comes back whole or not at all. */
  private MoveFactory wholeOrSingly(List<Item> component, Predicate<List<Item>> place) {
    boolean divisible = component.size() > 1 && component.stream().noneMatch(working::changed);
    return MoveFactory.inTurn(
        MoveFactory.of(() -> place.test(component)),
        MoveFactory.each(
            () ->
                divisible
                    ? component.stream().filter(item -> item.gang() == null).toList()
                    : List.<Item>of(),
            member ->
                MoveFactory.of(() -> working.pending(member) && place.test(List.of(member)))));
  }

  private boolean relay(List<Item> items) {
    return relocator.relay(items, Relocator.Latitude.ANY, reason.apply(items.get(0)));
  }

  private MoveFactory makingRoom(List<Item> tier, Rounds rounds) {
    Map<List<Object>, Item> tried = new HashMap<>();
    List<List<Item>> components = waiting(tier);
    return MoveFactory.each(
        () -> components,
        component ->
            wholeOrSingly(
                component,
                items ->
                    fitting.conceivable(items)
                        && untried(items, tried)
                        && makeRoom(
                            items,
                            component.equals(components.get(components.size() - 1))
                                ? EjectionChains.Style.SPARING
                                : AMPLE,
                            rounds)));
  }

  private boolean makeRoom(List<Item> items, EjectionChains.Style style, Rounds rounds) {
    String why = reason.apply(items.get(0));
    Function<BooleanSupplier, Fitting.Request> request =
        accepted -> new Fitting.Request(Relocator.Latitude.ANY, why, style, accepted);
    return fitting.fit(items, request.apply(rounds::allow))
        || rounds.memberByMember(
            items, one -> fitting.fit(one, request.apply(rounds::allowPartOfGang)));
  }

  /**
   * Where one component is still pending after its try, another that looks the same would be too.
   */
  private boolean untried(List<Item> items, Map<List<Object>, Item> tried) {
    return tried
        .merge(
            looks(items), items.get(0), (earlier, own) -> working.pending(earlier) ? earlier : own)
        .equals(items.get(0));
  }

  static List<Object> looks(List<Item> items) {
    return items.stream()
        .<Object>map(
            item ->
                item.workload().running() || item.workload().overrides() != null
                    ? item
                    : List.of(
                        item.profile(), item.demand(), item.units(), item.limits(), item.groups()))
        .toList();
  }

  private MoveFactory preempting(List<Item> tier, Rounds rounds) {
    Map<List<Object>, Item> tried = new HashMap<>();
    return MoveFactory.each(
        () -> waiting(tier).stream().filter(preemptor::entitled).toList(),
        items ->
            !untried(items, tried)
                ? MoveFactory.NONE
                : MoveFactory.of(
                    () -> relay(items),
                    () ->
                        working.pending(items.get(0))
                            && preemptor.place(items, reason.apply(items.get(0)), rounds)));
  }
}
