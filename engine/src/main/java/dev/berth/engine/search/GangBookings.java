package dev.berth.engine.search;

import dev.berth.engine.problem.Gang;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Books gangs on a ledger whole, and takes those off again that are not. */
final class GangBookings {
  private static final int ORDERS_TRIED = 3;

  private GangBookings() {}

  /**
   * Gives all of its waiting members a layout, or none. {@code layouts} is asked of lifted items.
   */
  static boolean start(Ledger ledger, Gang gang, Function<Item, @Nullable Layout> layouts) {
    return gang.mayStart() && bookAll(ledger, gang.waiting(), layouts);
  }

  /** The same for any pending items. */
  static boolean bookAll(
      Ledger ledger, List<Item> items, Function<Item, @Nullable Layout> layouts) {
    List<Item> order = new ArrayList<>(items);
    for (int tries = 0; tries < ORDERS_TRIED; tries++) {
      int booked = 0;
      while (booked < order.size() && book(ledger, order.get(booked), layouts)) {
        booked++;
      }
      if (booked == order.size()) {
        return true;
      }
      for (Item member : order.subList(0, booked)) {
        ledger.lift(member);
        ledger.land(member, member.current());
      }
      // The others may have taken the only room that suits it or, in a joined group, be required.
      Item failed = order.remove(booked);
      if (booked == 0 && failed.joined().isEmpty()) {
        return false;
      }
      order.add(booked == 0 ? order.size() : 0, failed);
    }
    return false;
  }

  private static boolean book(Ledger ledger, Item item, Function<Item, @Nullable Layout> layouts) {
    return ledger.rebook(item, before -> layouts.apply(item));
  }

  static List<Gang> split(Ledger ledger) {
    return ledger.problem().gangs().stream()
        .filter(gang -> gang.breach(ledger::layout) > 0)
        .toList();
  }

  /** Leaves the split gangs pending. See {@link #withdraw}. */
  static boolean withdrawSplit(Ledger ledger) {
    return withdraw(
        ledger, split(ledger).stream().flatMap(gang -> gang.waiting().stream()).toList());
  }

  /** Leaves new items pending. False if others rely on one, and then the caller must restore. */
  static boolean withdraw(Ledger ledger, List<Item> items) {
    List<Item> left = new ArrayList<>(items);
    left.removeIf(item -> !ledger.layout(item).placed());
    for (boolean any = true; any; ) {
      any = left.removeIf(ledger::withdraw);
    }
    return left.isEmpty();
  }
}
