package dev.berth.engine.rebalance;

import dev.berth.engine.model.Workload;
import dev.berth.engine.problem.AffinityComponent;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.StuckReplicas;
import dev.berth.engine.waves.Change;
import dev.berth.engine.waves.WavePlanner;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A ledger on which settled work moves too. It counts the cost, and can take changes back. */
public final class WorkingPlan {
  /** Is told of every layout that is booked (+1) or lifted (-1). */
  interface Watcher {
    void count(Item item, Layout layout, int sign);
  }

  /**
   * Where an item is, and why if that is not where it ran.
   *
   * @param improving whether it first moved for a goal that only improves
   */
  public record Spot(Item item, Layout layout, String reason, boolean improving) {
    public Spot(Item item, Layout layout, String reason) {
      this(item, layout, reason, false);
    }
  }

  private record Entry(Spot spot, boolean lifted) {}

  private final Problem problem;
  private final Ledger ledger;

  private final MoveLimits limits;
  private final ServiceLinks services;
  private final Function<Item, Layout> planned;
  private final Predicate<Workload> recent;
  private final @Nullable AffinityComponent[] components;
  private final BitSet undecided;
  private final BitSet[] residents;
  private final BitSet changed = new BitSet();
  private final BitSet shiftable = new BitSet();
  private final @Nullable Change[] changes;
  private final Spot[] spots;
  private final List<List<StuckReplicas>> stuck;
  private final List<Watcher> watchers = new ArrayList<>();
  private final List<Entry> log = new ArrayList<>();
  private Budget budget;
  private BudgetUse budgetUse;
  private int forbidden;
  private int withheld;
  private boolean improving;
  private boolean sparingProgress;
  private boolean ignoringRestarts;
  private boolean heldBack;
  private boolean refusedDowntime;

  /** For changes that are decided elsewhere. */
  public WorkingPlan(Problem problem) {
    this(problem, new BitSet(), Item::current, Budget.UNLIMITED, workload -> false);
  }

  /**
   * @param undecided the items that {@code plan} would decide, by index
   * @param planned the layouts that it would give them
   * @param recent those that the cooldown covers
   */
  public WorkingPlan(
      Problem problem,
      BitSet undecided,
      Function<Item, Layout> planned,
      Budget budget,
      Predicate<Workload> recent) {
    this.problem = problem;
    this.planned = planned;
    this.recent = recent;
    this.undecided = undecided;
    this.budget = budget;
    ledger = new Ledger(problem);
    stuck = problem.items().stream().map(item -> StuckReplicas.of(problem, item)).toList();
    limits = new MoveLimits(problem);
    services = new ServiceLinks(problem);
    budgetUse = new BudgetUse(problem, limits, services, budget);
    components = AffinityComponent.all(problem);
    changes = new Change[components.length];
    spots =
        problem.items().stream()
            .map(item -> new Spot(item, item.current(), ""))
            .toArray(Spot[]::new);
    residents = new BitSet[problem.clusterIndex().size()];
    Arrays.setAll(residents, cluster -> new BitSet());
    Arrays.stream(spots).forEach(spot -> count(spot, 1));
    problem.items().forEach(item -> shiftable.set(item.index(), mobile(item) && !item.fanOut()));
  }

  public Problem problem() {
    return problem;
  }

  /** For questions only: changes go through the working plan. */
  public Ledger ledger() {
    return ledger;
  }

  Budget budget() {
    return budget;
  }

  BudgetUse budgetUse() {
    return budgetUse;
  }

  List<StuckReplicas> stuck(Item item) {
    return stuck.get(item.index());
  }

  /** Whether replicas that could not start have moved, which leaves nobody any room. */
  boolean withholdsRoom() {
    return withheld > 0;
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
            || (improving && !services.canFollow(item, this::layout)));
  }

  void watch(Watcher watcher) {
    watchers.add(watcher);
    problem.items().forEach(item -> watcher.count(item, layout(item), 1));
  }

  public Layout layout(Item item) {
    return ledger.layout(item);
  }

  Spot spot(Item item) {
    return spots[item.index()];
  }

  public AffinityComponent component(Item item) {
    return Objects.requireNonNull(components[item.index()], "a held item has no party");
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
    return recent.test(item.workload()) && !changed(item);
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
    return item.restarts() && !Change.restarts(item, item.current(), spot(item).layout);
  }

  /** Says whether the next changes are for a goal that only improves. */
  void improving(boolean value) {
    improving = value;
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
    problem.items().stream()
        .filter(item -> item.workload().hasPlacement())
        .map(Item::profile)
        .distinct()
        .flatMap(profile -> profile.terms().stream())
        .forEach(term -> Arrays.stream(term.arrivals()).forEach(open::set));
    return open;
  }

  /** Whether it needs a decision, or was preempted, and has no layout yet. */
  boolean pending(Item item) {
    return (undecided.get(item.index()) || changed.get(item.index())) && !layout(item).placed();
  }

  boolean undecided(Item item) {
    return undecided.get(item.index());
  }

  /** Whether it was moved or preempted for the sake of others. */
  boolean madeRoom(Item item) {
    return item.workload().running()
        && changed(item)
        && !undecided(item)
        && (!layout(item).placed() || spot(item).reason.equals(EjectionChains.MAKES_ROOM));
  }

  public boolean changed(Item item) {
    return changed.get(item.index());
  }

  /** Whether changing it would be one move more. */
  boolean costsAMove(Item item) {
    return item.workload().running() && !changed(item);
  }

  public List<Item> changed() {
    return items(changed);
  }

  List<Item> on(int cluster) {
    return items(residents[cluster]);
  }

  private List<Item> items(BitSet indexes) {
    List<Item> items = new ArrayList<>();
    for (int at = indexes.nextSetBit(0); at >= 0; at = indexes.nextSetBit(at + 1)) {
      items.add(problem.items().get(at));
    }
    return items;
  }

  /** The alternative that it uses, or the last if its clusters fit none. */
  public static int term(Item item, Layout layout) {
    int last = item.profile().terms().size() - 1;
    for (int term = 0; term < last; term++) {
      if (layout.size() > 0 && item.allows(layout.under(term), layout::has)) {
        return term;
      }
    }
    return layout.placed() ? layout.term() : last;
  }

  public Layout lift(Item item) {
    Spot spot = spot(item);
    log.add(new Entry(spot, true));
    unbook(item);
    return spot.layout;
  }

  /** Books a lifted item, whether or not it fits. */
  public void land(Item item, Layout layout, String reason) {
    Spot last = spot(item);
    land(item, layout, reason, Change.differs(item, last.layout) ? last.improving : improving);
  }

  private void land(Item item, Layout layout, String reason, boolean onlyImproves) {
    boolean differs = Change.differs(item, layout);
    Spot spot =
        new Spot(
            item,
            differs || undecided(item) ? layout : item.current(),
            reason,
            differs && onlyImproves);
    log.add(new Entry(spot, false));
    book(spot);
  }

  private void unbook(Item item) {
    ledger.lift(item);
    count(spot(item), -1);
  }

  private void book(Spot spot) {
    ledger.land(spot.item, spot.layout);
    spots[spot.item.index()] = spot;
    count(spot, 1);
  }

  private void count(Spot spot, int sign) {
    Item item = spot.item;
    Layout layout = spot.layout;
    for (int cluster : layout.clusters()) {
      residents[cluster].set(item.index(), sign > 0);
    }
    if (Change.differs(item, layout)) {
      changed.set(item.index(), sign > 0);
      budgetUse.count(spot, sign);
      for (StuckReplicas replicas : stuck(item)) {
        ledger.withhold(item, replicas.cluster(), sign * replicas.takenBy(layout));
        withheld += sign * replicas.takenBy(layout);
      }
      forbidden +=
          limits.allows(item, layout, undecided(item) ? planned.apply(item) : null) ? 0 : sign;
    }
    for (int i = 0; i < watchers.size(); i++) {
      watchers.get(i).count(item, layout, sign);
    }
  }

  public int mark() {
    return log.size();
  }

  public void undo(int mark) {
    while (log.size() > mark) {
      Entry entry = log.remove(log.size() - 1);
      if (entry.lifted) {
        book(entry.spot);
      } else {
        unbook(entry.spot.item);
      }
    }
  }

  /** Makes all changes final. No mark may be in use. */
  void forget() {
    log.clear();
  }

  /** Where the items that were touched since the mark are now. */
  List<Spot> since(int mark) {
    return log.subList(mark, log.size()).stream()
        .map(entry -> entry.spot.item)
        .distinct()
        .map(this::spot)
        .toList();
  }

  /** Whether the changes since the mark are one item's first move, which can simply come last. */
  boolean appendable(int mark) {
    List<Entry> entries = log.subList(mark, log.size());
    return entries.size() <= 2
        && entries.stream()
            .allMatch(
                entry -> !entry.lifted || !Change.differs(entry.spot.item, entry.spot.layout));
  }

  /** Puts items in spots that are known to go together. */
  public void apply(List<Spot> known) {
    for (Spot spot : known) {
      lift(spot.item);
      land(spot.item, spot.layout, spot.reason, spot.improving);
    }
  }

  List<Spot> snapshot() {
    return problem.movable().stream().map(this::spot).toList();
  }

  void restore(List<Spot> snapshot) {
    apply(snapshot.stream().filter(spot -> !spot.equals(spot(spot.item))).toList());
  }

  /** Keeps to that budget from now on, if the moves so far do. */
  boolean limitTo(Budget other) {
    BudgetUse recounted = new BudgetUse(problem, limits, services, other);
    changed().forEach(item -> recounted.count(spot(item), 1));
    if (recounted.affordable()) {
      budget = other;
      budgetUse = recounted;
    }
    return recounted.affordable();
  }

  /** Whether every move is one that the verdicts allow. */
  public boolean permitted() {
    return forbidden == 0;
  }

  /**
   * Whether the moves are permitted and within the budget. It is remembered if its counts are not
   * kept.
   */
  boolean affordable() {
    if (!permitted()) {
      return false;
    }
    heldBack |= !budgetUse.affordable();
    boolean downtime = budget.noDowntime() && budgetUse.dips() > 0;
    refusedDowntime |= downtime;
    return budgetUse.affordable() && !downtime;
  }

  /** Whether the budget has that many moves left. */
  boolean allowsMore(long moves) {
    boolean allowed = budgetUse.allowsMore(moves, improving);
    heldBack |= !allowed;
    return allowed;
  }

  /** Notes that a change was refused because some workload would have had to stop first. */
  void refuseDowntime() {
    refusedDowntime |= budget.noDowntime();
  }

  boolean refusedDowntime() {
    return refusedDowntime;
  }

  /** Whether the budget lets one more running binding start or stop on the cluster. */
  boolean takesAMove(int cluster) {
    heldBack |= budgetUse.spent(cluster);
    return !budgetUse.spent(cluster);
  }

  /** Whether the budget has refused anything. */
  boolean heldBack() {
    return heldBack;
  }

  WavePlanner sequence() {
    List<Item> items = changed();
    items.sort(Comparator.comparingInt(Item::rank));
    return new WavePlanner(problem, components, items.stream().map(this::change).toList());
  }

  private Change change(Item item) {
    Change change = changes[item.index()];
    if (change == null || !change.to().equals(layout(item))) {
      change = Change.of(problem, item, layout(item));
      changes[item.index()] = change;
    }
    return change;
  }
}
