package dev.berth.engine.search;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Changes to a ledger that can be taken back, wholly or to a mark. */
final class LedgerTransaction {
  /** A lifting if {@code lifted}, else a landing. */
  private record Entry(Item item, Layout layout, boolean lifted) {}

  private final Ledger ledger;
  private final int[] liftedByRank;
  private long lifts;
  private final List<Entry> log = new ArrayList<>();

  LedgerTransaction(Ledger ledger) {
    this.ledger = ledger;
    liftedByRank = new int[ledger.problem().movable().size()];
  }

  /** How many liftings there have been, taken back or not. */
  long lifts() {
    return lifts;
  }

  Layout lift(Item item) {
    lifts++;
    liftedByRank[item.rank()]++;
    Layout layout = ledger.lift(item);
    log.add(new Entry(item, layout, true));
    return layout;
  }

  void land(Item item, Layout layout) {
    ledger.land(item, layout);
    log.add(new Entry(item, layout, false));
  }

  /** Leaves a lifted item pending on what it ran before, if that has not been given away. */
  boolean shelve(Item item) {
    if (ledger.admit(item, item.current()) == null) {
      return false;
    }
    land(item, item.current());
    return true;
  }

  /** Whether the draft has lifted the item. */
  boolean touches(Item item) {
    return item.rank() >= 0 && liftedByRank[item.rank()] > 0;
  }

  int mark() {
    return log.size();
  }

  void undo(int mark) {
    while (log.size() > mark) {
      Entry entry = log.remove(log.size() - 1);
      if (entry.lifted) {
        liftedByRank[entry.item.rank()]--;
        ledger.land(entry.item, entry.layout);
      } else {
        ledger.lift(entry.item);
      }
    }
  }

  /** The items that the draft has touched, each with the layout that it had at first. */
  Map<Item, Layout> originals() {
    Map<Item, Layout> originals = new LinkedHashMap<>();
    log.forEach(entry -> originals.putIfAbsent(entry.item, entry.layout));
    return originals;
  }
}
