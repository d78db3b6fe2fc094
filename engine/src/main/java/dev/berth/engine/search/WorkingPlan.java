package dev.berth.engine.search;

import dev.berth.engine.objective.BindingCost;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A ledger whose changes are logged. Moves are drafted on it and taken back, and it follows
 * Timefold's working solution, so that objectives and constraints can read the plan as a whole.
 */
public class WorkingPlan {
  /**
   * Is told of every layout that is booked (+1) or lifted (-1), while its item is off the books.
   */
  public interface Watcher {
    void count(Booking booking, int sign);
  }

  private record Entry(Booking booking, boolean lifted) {}

  private final Ledger ledger;
  private final @Nullable Booking[] bookings;
  private final int[] timesLifted;
  private final List<Watcher> watchers = new ArrayList<>();
  private final List<Entry> log = new ArrayList<>();
  private long lifts;
  private long commits;

  /** While it is in use, all changes to the ledger go through it. */
  public WorkingPlan(Ledger ledger) {
    this.ledger = ledger;
    bookings = new Booking[ledger.problem().items().size()];
    timesLifted = new int[bookings.length];
  }

  public final Problem problem() {
    return ledger.problem();
  }

  public final Ledger ledger() {
    return ledger;
  }

  public final Layout layout(Item item) {
    return ledger.layout(item);
  }

  /** For a lifted item, the one that it had. */
  public final Booking booking(Item item) {
    Booking booking = bookings[item.index()];
    if (booking == null) {
      booking = new Booking(item, layout(item));
      bookings[item.index()] = booking;
    }
    return booking;
  }

  public final void watch(Watcher watcher) {
    watchers.add(watcher);
  }

  /** Keeps up by how much the plan's cost has changed from now on. */
  public final LongSupplier track(BindingCost cost) {
    long[] sum = {0};
    watch((booking, sign) -> sum[0] += sign * cost.of(booking.item(), booking.layout()));
    return () -> sum[0];
  }

  public final Layout lift(Item item) {
    Booking booking = booking(item);
    lifts++;
    timesLifted[item.index()]++;
    log.add(new Entry(booking, true));
    unbook(booking);
    return booking.layout();
  }

  /** Books a lifted item, whether or not it fits. */
  public final void land(Booking booking) {
    log.add(new Entry(booking, false));
    book(booking);
  }

  final void land(Item item, Layout layout) {
    land(new Booking(item, layout));
  }

  /** Leaves a lifted item pending on what it ran before, if that has not been given away. */
  final boolean shelve(Item item) {
    boolean free = ledger.admit(item, item.current()) != null;
    if (free) {
      land(item, item.current());
    }
    return free;
  }

  /** Puts items in places that are known to go together. */
  public final void apply(List<Booking> known) {
    for (Booking booking : known) {
      if (!booking.equals(booking(booking.item()))) {
        lift(booking.item());
        lifts--;
        land(booking);
      }
    }
  }

  /** The same for one item. Where that takes back the last change, the log loses it. */
  final void put(Booking booking) {
    int last = log.size() - 2;
    if (last >= 0 && log.get(last).lifted && log.get(last).booking.equals(booking)) {
      undo(last);
    } else {
      apply(List.of(booking));
    }
  }

  private void unbook(Booking booking) {
    ledger.lift(booking.item());
    tell(booking, -1);
  }

  private void book(Booking booking) {
    tell(booking, 1);
    ledger.land(booking.item(), booking.layout());
    bookings[booking.item().index()] = booking;
  }

  private void tell(Booking booking, int sign) {
    for (int i = 0; i < watchers.size(); i++) {
      watchers.get(i).count(booking, sign);
    }
  }

  public final int mark() {
    return log.size();
  }

  public final void undo(int mark) {
    while (log.size() > mark) {
      Entry entry = log.remove(log.size() - 1);
      if (entry.lifted) {
        timesLifted[entry.booking.item().index()]--;
        book(entry.booking);
      } else {
        unbook(entry.booking);
      }
    }
  }

  /** Makes all changes final. No mark may be in use. */
  public final void commit() {
    log.forEach(entry -> timesLifted[entry.booking.item().index()] = 0);
    commits += log.isEmpty() ? 0 : 1;
    log.clear();
  }

  /** How many commits have changed something. */
  public final long commits() {
    return commits;
  }

  /** Whether the item has been lifted since the last commit. */
  final boolean touches(Item item) {
    return timesLifted[item.index()] > 0;
  }

  /** The items touched since the last commit, each with the layout that it had then. */
  public final Map<Item, Layout> originals() {
    Map<Item, Layout> originals = new LinkedHashMap<>();
    log.forEach(entry -> originals.putIfAbsent(entry.booking.item(), entry.booking.layout()));
    return originals;
  }

  /** Where the items that were touched since the mark are now. */
  public final List<Booking> since(int mark) {
    return log.subList(mark, log.size()).stream()
        .map(entry -> entry.booking.item())
        .distinct()
        .map(this::booking)
        .toList();
  }

  public final List<Booking> snapshot() {
    return problem().movable().stream().map(this::booking).toList();
  }

  /** How often drafts have lifted an item: a repeatable measure of work. */
  final long lifts() {
    return lifts;
  }
}
