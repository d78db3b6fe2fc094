package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds layouts for items that need one, by the gentlest means that works. */
final class Fitting {
  /** What the ejector may look at in one go over a goal, so that a hopeless fleet ends too. */
  private static final long WORK = 40_000_000;

  private static final int RIVALS_TRIED = 8;

  private final Board board;
  private final Relocator relocator;
  private final Ejector ejector;

  /** The layouts that the solver found without moving anything settled. */
  private final Function<Item, Layout> planned;

  private long workLimit = WORK;

  Fitting(Board board, Stage stage, SplittableRandom random) {
    this.board = board;
    planned = stage::planned;
    relocator = new Relocator(board, stage::growsOnly);
    ejector = new Ejector(board, relocator, random);
  }

  Relocator relocator() {
    return relocator;
  }

  Ejector ejector() {
    return ejector;
  }

  void renewEffort() {
    workLimit = ejector.work() + WORK;
  }

  /** The items grouped by party, in the order of the queue. */
  List<List<Item>> byParty(Stream<Item> items) {
    return new ArrayList<>(
        items
            .sorted(Comparator.comparingInt(Item::rank))
            .collect(Collectors.groupingBy(board::party, LinkedHashMap::new, Collectors.toList()))
            .values());
  }

  /** Gives the items the solver's layouts, where it found any and they still fit. */
  boolean adopt(List<Item> items, Function<Item, String> reason) {
    List<Item> solved = items.stream().filter(item -> planned.apply(item).placed()).toList();
    int mark = board.mark();
    solved.forEach(board::lift);
    for (Item item : solved) {
      Layout layout = board.ledger().admit(item, planned.apply(item));
      if (layout == null) {
        board.undo(mark);
        return false;
      }
      board.land(item, layout, reason.apply(item));
    }
    return !solved.isEmpty();
  }

  /** Uses free room if that is enough, and otherwise makes room. */
  boolean fit(
      List<Item> items,
      Relocator.Latitude latitude,
      String reason,
      Ejector.Style style,
      BooleanSupplier accepted) {
    int mark = board.mark();
    if (relocator.relay(items, latitude, reason) && accepted.getAsBoolean()) {
      return true;
    }
    board.undo(mark);
    return ejector.work() < workLimit && eject(items, latitude, reason, style, accepted);
  }

  /** Makes room for the items, by restarting others only if no number of harmless moves will do. */
  boolean eject(
      List<Item> items,
      Relocator.Latitude latitude,
      String reason,
      Ejector.Style style,
      BooleanSupplier accepted) {
    BooleanSupplier attempt = () -> makeRoom(items, latitude, reason, style, accepted);
    return board.ignoresRestarts()
        ? attempt.getAsBoolean()
        : board.withoutRestarts(attempt) || (board.mayRestart() && attempt.getAsBoolean());
  }

  /** Makes room for the items beside the rest of their party or, failing that, for all of it. */
  private boolean makeRoom(
      List<Item> items,
      Relocator.Latitude latitude,
      String reason,
      Ejector.Style style,
      BooleanSupplier accepted) {
    if (ejector.fit(items, latitude, reason, style, accepted)) {
      return true;
    }
    List<Item> party =
        board.party(items.get(0)).members().stream()
            .filter(
                member ->
                    items.contains(member)
                        || (board.mobile(member) && board.layout(member).size() > 0))
            .toList();
    return (party.size() > items.size() && ejector.fit(party, latitude, reason, style, accepted))
        || (style.chains()
            && pastRivals(items, () -> ejector.fit(items, latitude, reason, style, accepted)));
  }

  /**
   * Tries again with one anti-affinity peer after another moved off a cluster that they could use.
   */
  private boolean pastRivals(List<Item> items, BooleanSupplier attempt) {
    List<Item> rivals =
        items.stream()
            .flatMap(item -> item.groups().stream())
            .filter(group -> group.hard() && !group.together())
            .flatMap(group -> group.members().stream())
            .filter(peer -> !items.contains(peer) && board.yields(peer))
            .distinct()
            .limit(RIVALS_TRIED)
            .toList();
    for (Item rival : rivals) {
      for (int cluster : board.layout(rival).clusters()) {
        int mark = board.mark();
        if (relocator.mayGo(items, cluster)
            && ejector.oust(board.party(rival), cluster)
            && attempt.getAsBoolean()) {
          return true;
        }
        board.undo(mark);
      }
    }
    return false;
  }

  /**
   * Puts the items back where they ran, if their groups and, unless it is forced, the room allow.
   */
  boolean sendHome(List<Item> items, boolean force) {
    if (!force && items.stream().anyMatch(this::plainlyShutOut)) {
      return false;
    }
    int mark = board.mark();
    items.forEach(board::lift);
    for (Item item : items) {
      if (!board.ledger().groups().accepts(item, item.current())
          || (!force && board.ledger().overdrawnRow(item, item.current()) >= 0)) {
        board.undo(mark);
        return false;
      }
      board.land(item, item.current(), "");
    }
    List<Item> party = board.party(items.get(0)).members();
    if (party.size() > items.size() && !relocator.staysTogether(party)) {
      board.undo(mark);
      return false;
    }
    return true;
  }

  private boolean plainlyShutOut(Item item) {
    Layout home = item.current();
    return home.size() == 1
        && board.ledger().totalsRoom(item, home.clusters()[0], true)
            < home.units()[0] - board.layout(item).unitsOn(home.clusters()[0]);
  }
}
