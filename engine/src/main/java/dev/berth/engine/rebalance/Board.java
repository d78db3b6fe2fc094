package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Breaches;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A ledger on which settled work moves too. It counts the cost, and can take changes back. */
final class Board {
  /** Is told of every layout that is booked (+1) or lifted (-1). */
  interface Watcher {
    void count(Item item, Layout layout, int sign);
  }

  /** Where an item is, and why if that is not where it ran. */
  record Spot(Item item, Layout layout, String reason) {}

  private record Entry(Spot spot, boolean lifted) {}

  private final Problem problem;
  private final Ledger ledger;
  private final Budget budget;
  private final Spending spending;
  private final @Nullable Party[] parties;
  private final BitSet undecided;
  private final BitSet[] residents;
  private final BitSet changed = new BitSet();
  private final BitSet shiftable = new BitSet();
  private final @Nullable Change[] changes;
  private final String[] reasons;
  private final List<Watcher> watchers = new ArrayList<>();
  private final List<Entry> log = new ArrayList<>();
  private boolean heldBack;
  private boolean refusedDowntime;

  /** {@code undecided} has the items that {@code plan} would decide, by index. */
  Board(Problem problem, BitSet undecided, Budget budget) {
    this.problem = problem;
    this.undecided = undecided;
    this.budget = budget;
    ledger = new Ledger(problem);
    spending = new Spending(problem, budget);
    parties = Party.all(problem);
    changes = new Change[parties.length];
    reasons = new String[parties.length];
    Arrays.fill(reasons, "");
    residents = new BitSet[problem.geography().size()];
    Arrays.setAll(residents, cluster -> new BitSet());
    problem.items().forEach(item -> count(item, item.current(), 1));
    problem.items().forEach(item -> shiftable.set(item.index(), mobile(item) && !item.fanOut()));
  }

  Problem problem() {
    return problem;
  }

  /** For questions only: changes go through the board. */
  Ledger ledger() {
    return ledger;
  }

  Budget budget() {
    return budget;
  }

  Spending spending() {
    return spending;
  }

  void watch(Watcher watcher) {
    watchers.add(watcher);
    problem.items().forEach(item -> watcher.count(item, layout(item), 1));
  }

  Layout layout(Item item) {
    return ledger.layout(item);
  }

  Spot spot(Item item) {
    return new Spot(item, layout(item), reasons[item.index()]);
  }

  Party party(Item item) {
    return Objects.requireNonNull(parties[item.index()], "a held item has no party");
  }

  /** Whether the rules let it leave where it is. */
  boolean mobile(Item item) {
    return item.role() != Item.Role.FIXED && !item.pinned();
  }

  /** Whether it can be asked to make way. A fan-out is already wherever it can be. */
  boolean yields(Item item) {
    return shiftable.get(item.index()) && !pending(item);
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
        && (!layout(item).placed() || reasons[item.index()].equals(Ejector.MAKES_ROOM));
  }

  boolean changed(Item item) {
    return changed.get(item.index());
  }

  /** Whether changing it would be one move more. */
  boolean costsAMove(Item item) {
    return item.workload().running() && !changed(item);
  }

  List<Item> changed() {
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
  static int term(Item item, Layout layout) {
    int last = item.profile().terms().size() - 1;
    for (int term = 0; term < last; term++) {
      if (layout.size() > 0 && Breaches.none(item, layout.under(term), layout::has)) {
        return term;
      }
    }
    return layout.placed() ? layout.term() : last;
  }

  Layout lift(Item item) {
    Spot spot = spot(item);
    log.add(new Entry(spot, true));
    unbook(item);
    return spot.layout;
  }

  /** Books a lifted item, whether or not it fits. */
  void land(Item item, Layout layout, String reason) {
    boolean home = !undecided.get(item.index()) && !Change.differs(item, layout);
    Spot spot = new Spot(item, home ? item.current() : layout, reason);
    log.add(new Entry(spot, false));
    book(spot);
  }

  private void unbook(Item item) {
    count(item, ledger.lift(item), -1);
  }

  private void book(Spot spot) {
    ledger.land(spot.item, spot.layout);
    reasons[spot.item.index()] = spot.reason;
    count(spot.item, spot.layout, 1);
  }

  private void count(Item item, Layout layout, int sign) {
    for (int cluster : layout.clusters()) {
      residents[cluster].set(item.index(), sign > 0);
    }
    if (Change.differs(item, layout)) {
      changed.set(item.index(), sign > 0);
      spending.count(item, layout, sign);
    }
    for (int i = 0; i < watchers.size(); i++) {
      watchers.get(i).count(item, layout, sign);
    }
  }

  int mark() {
    return log.size();
  }

  void undo(int mark) {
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
  void apply(List<Spot> spots) {
    for (Spot spot : spots) {
      lift(spot.item);
      land(spot.item, spot.layout, spot.reason);
    }
  }

  List<Spot> snapshot() {
    return problem.movable().stream().map(this::spot).toList();
  }

  void restore(List<Spot> snapshot) {
    apply(snapshot.stream().filter(spot -> !spot.equals(spot(spot.item))).toList());
  }

  /** Whether the budget is kept. It is remembered if its counts are not. */
  boolean affordable() {
    heldBack |= !spending.affordable();
    boolean downtime = budget.noDowntime() && spending.dips() > 0;
    refusedDowntime |= downtime;
    return spending.affordable() && !downtime;
  }

  /** Whether the budget has that many moves left. */
  boolean allowsMore(long moves) {
    boolean allowed = spending.moves() + moves <= budget.moves();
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
    heldBack |= spending.spent(cluster);
    return !spending.spent(cluster);
  }

  /** Whether the budget has refused anything. */
  boolean heldBack() {
    return heldBack;
  }

  Sequencer sequence() {
    List<Item> items = changed();
    items.sort(Comparator.comparingInt(Item::rank));
    return new Sequencer(problem, parties, items.stream().map(this::change).toList());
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
