package dev.berth.engine.rebalance;

import dev.berth.engine.cost.Cheapest;
import dev.berth.engine.layout.PreferenceCost;
import dev.berth.engine.model.Workload;
import dev.berth.engine.objective.PriorityWeights;
import dev.berth.engine.problem.AffinityComponent;
import dev.berth.engine.problem.Group;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.StuckReplicas;
import dev.berth.engine.problem.Supply;
import dev.berth.engine.search.Booking;
import dev.berth.engine.search.WorkingPlan;
import dev.berth.engine.waves.Change;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A working plan on which settled work moves too. It counts what that disturbs. */
public final class RebalancePlan extends WorkingPlan {
  private final MoveLimits limits;
  private final ServiceLinks services;
  private final Function<Item, Layout> planned;
  private final BitSet recent = new BitSet();
  private final @Nullable AffinityComponent[] components;
  private final BitSet undecided;
  private final BitSet[] residents;
  private final BitSet changed = new BitSet();
  private final BitSet shiftable = new BitSet();
  private final BitSet running = new BitSet();

  /** Those that are pending, and those that still have progress which a move would lose. */
  private final BitSet waiting = new BitSet();

  private final BitSet progressing = new BitSet();

  private final List<List<StuckReplicas>> stuck;

  private final PriorityWeights weights;
  private final LongSupplier dislike;
  private @Nullable ExceededCaps exceededCaps;
  private final LongSupplier penalties;
  private long mostPenalties = Long.MAX_VALUE;

  private final BudgetUse budgetUse;
  private final ChangeOrder order;
  private int forbidden;
  private int withheld;
  private boolean improving;
  private boolean sparingProgress;
  private boolean ignoringRestarts;

  /** For changes that are decided elsewhere. */
  public RebalancePlan(Problem problem) {
    this(problem, new BitSet(), Item::current, Budget.UNLIMITED, workload -> false);
  }

  /**
   * @param undecided the items that {@code plan} would decide, by index
   * @param planned the layouts that it would give them
   * @param recent those that the cooldown covers
   */
  public RebalancePlan(
      Problem problem,
      BitSet undecided,
      Function<Item, Layout> planned,
      Budget budget,
      Predicate<Workload> recent) {
    super(new Ledger(problem));
    this.planned = planned;
    problem.items().forEach(item -> this.recent.set(item.index(), recent.test(item.workload())));
    this.undecided = undecided;

    stuck = problem.items().stream().map(item -> StuckReplicas.of(problem, item)).toList();
    limits = new MoveLimits(problem);
    services = new ServiceLinks(problem);
    budgetUse = new BudgetUse(problem, limits, services, budget);
    components = AffinityComponent.all(problem);
    order = new ChangeOrder(this, components);

    residents = new BitSet[problem.clusterIndex().size()];
    Arrays.setAll(residents, cluster -> new BitSet());
    problem.items().forEach(item -> running.set(item.index(), item.workload().running()));
    problem.items().forEach(item -> count(booking(item), 1));
    watch(this::count);
    weights = new PriorityWeights(problem, problem.movable(), item -> 0);
    dislike = problem.hasAnyPreference() ? track(new PreferenceCost(ledger())::total) : () -> 0;
    penalties = ledger().penalties().any() ? track(ledger().penalties()::of) : () -> 0;
    problem.items().forEach(item -> shiftable.set(item.index(), mobile(item) && !item.fanOut()));
  }

  public Supply supply() {
    return problem().supply();
  }

  int clusterCount() {
    return residents.length;
  }

  PriorityWeights weights() {
    return weights;
  }

  /** What the moves cost in the rules' preferences. */
  long dislike() {
    return dislike.getAsLong();
  }

  Budget budget() {
    return budgetUse.budget();
  }

  BudgetUse budgetUse() {
    return budgetUse;
  }

  List<StuckReplicas> stuck(Item item) {
    return stuck.get(item.index());
  }

  /** Whether work has moved that leaves nobody any room: it could not start, or exceeded a cap. */
  boolean withholdsRoom() {
    return withheld > 0 || (exceededCaps != null && exceededCaps.withholdsAny());
  }

  /** From now on, what leaves an exceeded cap is not used again. Nothing may have moved yet. */
  void mendCaps() {
    if (exceededCaps == null && problem().supply().anyExceeded()) {
      exceededCaps = new ExceededCaps(ledger(), planned);
      watch(exceededCaps::count);
    }
  }

  /** Null unless there are some, and they are being mended. */
  @Nullable ExceededCaps exceededCaps() {
    return exceededCaps;
  }

  public MoveLimits limits() {
    return limits;
  }

  public ServiceLinks services() {
    return services;
  }

  /** Whether the item's change parts pods from their Service, where that is not forced. */
  boolean partsServiceAndPods(Item item) {
    return !undecided(item)
        && changed(item)
        && (services.desertsPods(item, this::layout)
            || ((improving || booking(item).improving())
                && !services.canFollow(item, this::layout)));
  }

  public AffinityComponent component(Item item) {
    return Objects.requireNonNull(components[item.index()], "a held item has no component");
  }

  /** Whether the rules, and the cooldown where it applies, let it leave where it is. */
  boolean mobile(Item item) {
    return item.role() != Item.Role.FIXED
        && !item.pinned()
        && !limits.stays(item)
        && !(improving && cooling(item));
  }

  /** Whether it moved too recently to move for an improvement alone. */
  boolean cooling(Item item) {
    return recent.get(item.index()) && !changed(item);
  }

  /** Whether it can be asked to make way. A fan-out is already wherever it can be. */
  boolean yields(Item item) {
    return shiftable.get(item.index())
        && !pending(item)
        && !(improving && cooling(item))
        && !(sparingProgress && costsARestart(item));
  }

  /** Whether moving it would lose progress that it still has. */
  boolean costsARestart(Item item) {
    return progressing.get(item.index());
  }

  /** Says whether the next changes are for a goal that only improves. */
  void improving(boolean value) {
    improving = value;
  }

  boolean improving() {
    return improving;
  }

  /** Says whether the next changes must not add to what the soft rules charge. */
  void keepSoftRules(boolean value) {
    mostPenalties = value ? penalties.getAsLong() : Long.MAX_VALUE;
  }

  /** Makes the attempt while nothing yields that a move would restart. */
  boolean withoutRestarts(BooleanSupplier attempt) {
    boolean was = sparingProgress;
    sparingProgress = true;
    boolean done = attempt.getAsBoolean();
    sparingProgress = was;
    return done;
  }

  /** Whether an attempt that failed {@link #withoutRestarts} has more to choose from now. */
  boolean mayRestart() {
    return !sparingProgress && limits.anyRestartsWhenMoved();
  }

  /** From now on, room is made with the fewest moves, whatever they restart. */
  void ignoreRestarts() {
    ignoringRestarts = true;
  }

  boolean ignoresRestarts() {
    return ignoringRestarts && !improving;
  }

  /** The restarts that the search minds. */
  int restarts() {
    return ignoresRestarts() ? 0 : budgetUse.restarts();
  }

  /** The clusters to which the rules let any workload go. */
  BitSet openClusters() {
    BitSet open = new BitSet();
    problem().items().stream()
        .filter(item -> item.workload().hasPlacement())
        .map(Item::profile)
        .distinct()
        .flatMap(profile -> profile.terms().stream())
        .forEach(term -> Arrays.stream(term.arrivals()).forEach(open::set));
    return open;
  }

  /** Whether it needs a decision, or was preempted, and has no layout yet. */
  boolean pending(Item item) {
    return waiting.get(item.index());
  }

  boolean pendingOn(Item item, Layout layout) {
    return !layout.placed() && (undecided(item) || Change.differs(item, layout));
  }

  boolean undecided(Item item) {
    return undecided.get(item.index());
  }

  /** Whether it was moved or preempted for the sake of others. */
  boolean madeRoom(Item item) {
    return item.workload().running()
        && changed(item)
        && !undecided(item)
        && (!layout(item).placed() || booking(item).reason().equals(EjectionChains.MAKES_ROOM));
  }

  public boolean changed(Item item) {
    return changed.get(item.index());
  }

  /** Whether changing it would be one move more. */
  boolean costsAMove(Item item) {
    return running.get(item.index()) && !changed(item);
  }

  public List<Item> changed() {
    return items(changed);
  }

  List<Item> on(int cluster) {
    return items(residents[cluster]);
  }

  /** Those on the cluster that can be asked to make way. */
  List<Item> yielding(int cluster) {
    BitSet able = (BitSet) residents[cluster].clone();
    able.and(shiftable);
    able.andNot(waiting);
    if (sparingProgress) {
      able.andNot(progressing);
    }
    List<Item> items = items(able);
    if (improving && able.intersects(recent)) {
      items.removeIf(this::cooling);
    }
    return items;
  }

  private List<Item> items(BitSet indexes) {
    List<Item> items = new ArrayList<>(indexes.cardinality());
    for (int at = indexes.nextSetBit(0); at >= 0; at = indexes.nextSetBit(at + 1)) {
      items.add(problem().items().get(at));
    }
    return items;
  }

  /** Books a lifted item, whether or not it fits. */
  public void land(Item item, Layout layout, String reason) {
    land(bookingOn(item, layout, reason));
  }

  /** Takes back what the attempt has changed, unless it succeeds. */
  public boolean attempt(BooleanSupplier change) {
    int mark = mark();
    boolean done = change.getAsBoolean();
    if (!done) {
      undo(mark);
    }
    return done;
  }

  /**
   * Lifts all of the items, then books each in turn on the layout that {@code next} makes of the
   * one that it had. If that is null, nothing changes.
   */
  public boolean relocate(
      List<Item> items,
      Function<Item, String> reason,
      BiFunction<Item, Layout, @Nullable Layout> next) {
    int mark = mark();
    items.forEach(this::lift);
    for (Item item : items) {
      Layout layout = next.apply(item, booking(item).layout());
      if (layout == null) {
        undo(mark);
        return false;
      }
      land(item, layout, reason.apply(item));
    }
    return true;
  }

  /** Settled work that is given what it runs has not moved. */
  Booking bookingOn(Item item, Layout layout, String reason) {
    Booking last = booking(item);
    boolean differs = Change.differs(item, layout);
    return new Booking(
        item,
        differs || undecided(item) ? layout : item.current(),
        reason,
        differs && (Change.differs(item, last.layout()) ? last.improving() : improving),
        differs ? commits() : 0);
  }

  private void count(Booking booking, int sign) {
    Item item = booking.item();
    Layout layout = booking.layout();
    for (int cluster : layout.clusters()) {
      residents[cluster].set(item.index(), sign > 0);
    }
    if (sign > 0) {
      waiting.set(item.index(), pendingOn(item, layout));
      progressing.set(
          item.index(), item.restarts() && !Change.restarts(item, item.current(), layout));
    }
    if (Change.differs(item, layout)) {
      changed.set(item.index(), sign > 0);
      budgetUse.count(booking, sign);
      for (StuckReplicas replicas : stuck(item)) {
        ledger().withhold(item, replicas.cluster(), sign * replicas.takenBy(layout));
        withheld += sign * replicas.takenBy(layout);
      }
      forbidden +=
          limits.allows(item, layout, undecided(item) ? planned.apply(item) : null) ? 0 : sign;
    }
  }

  /** Keeps to that budget from now on, if the moves so far do. */
  boolean limitTo(Budget other) {
    return budgetUse.limitTo(other, changed().stream().map(this::booking).toList());
  }

  /** Whether every move is one that the verdicts allow. */
  public boolean permitted() {
    return forbidden == 0 && penalties.getAsLong() <= mostPenalties;
  }

  boolean affordable() {
    return permitted() && budgetUse.overBudget() == 0;
  }

  /** How little any plan could cost within the budget. */
  Cheapest cheapest(BooleanSupplier stop) {
    return Cheapest.possible(
        ledger(),
        this::undecided,
        item -> mobile(item) && item.workload().running(),
        budgetUse.improvingLeft() + changed().stream().filter(item -> !undecided(item)).count(),
        stop);
  }

  /** The items grouped by component, in the order of the queue. */
  public List<List<Item>> byComponent(Stream<Item> items) {
    return new ArrayList<>(
        items
            .sorted(Comparator.comparingInt(Item::rank))
            .collect(
                Collectors.groupingBy(this::component, LinkedHashMap::new, Collectors.toList()))
            .values());
  }

  /** Whether the budget has the moves left that changing all of them would take. */
  boolean affordsMoving(List<Item> items) {
    return allowsMore(movesFor(items));
  }

  int movesFor(List<Item> items) {
    int moves = 0;
    for (int i = 0; i < items.size(); i++) {
      moves += costsAMove(items.get(i)) ? 1 : 0;
    }
    return moves;
  }

  /** Whether the budget has that many moves left. */
  boolean allowsMore(long moves) {
    return budgetUse.allowsMore(moves, improving);
  }

  ChangeOrder order() {
    return order;
  }

  /** The ledger judges only arrivals, but leaving a cluster can split an affinity group too. */
  public boolean staysTogether(List<Item> items) {
    for (Item item : items) {
      for (Group group : item.groups()) {
        if (group.hard() && group.together() && item.workload().running() && changed(item)) {
          BitSet own = group.domains().covering(layout(item).clusters());
          if (!group.members().stream()
              .allMatch(
                  peer ->
                      ledger().lifted(peer)
                          || nested(own, group.domains().covering(layout(peer).clusters())))) {
            return false;
          }
        }
      }
    }
    return true;
  }

  private static boolean nested(BitSet one, BitSet other) {
    int smaller = Math.min(one.cardinality(), other.cardinality());
    other.and(one);
    return other.cardinality() == smaller;
  }
}
