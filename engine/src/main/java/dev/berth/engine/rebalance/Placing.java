package dev.berth.engine.rebalance;

import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Progress;
import dev.berth.engine.problem.Item;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The goal place-pending: priority by priority, with free room, then moves, then preemption. */
final class Placing implements Pursuit {
  /** While others wait, room to spare is worth having. */
  private static final Ejector.Style AMPLE = new Ejector.Style(0.5, 0, true);

  private final Board board;
  private final Fitting fitting;
  private final Preemptor preemptor;
  private final Repacking repacking;
  private final Function<Item, String> reason;
  private final Progress progress;
  private final int total;

  Placing(
      Board board,
      Fitting fitting,
      Function<Item, String> reason,
      SplittableRandom random,
      PlanOptions options) {
    this.board = board;
    this.fitting = fitting;
    this.reason = reason;
    progress = options.progress();
    preemptor = new Preemptor(board, fitting.relocator());
    total = (int) pending().count();
    repacking = new Repacking(board, fitting, random, options.solver());
  }

  @Override
  public String measure() {
    return "bindings pending";
  }

  @Override
  public double figure() {
    return (double) pending().count();
  }

  /** No other goal leaves anything without a layout, so there is nothing to guard. */
  @Override
  public double cost() {
    return 0;
  }

  private Stream<Item> pending() {
    return board.problem().movable().stream().filter(board::pending);
  }

  @Override
  public void routine(Referee referee) {
    useFreeRoom(pending().toList(), referee);
  }

  @Override
  public List<Item> remaining(boolean limited) {
    return pending().toList();
  }

  @Override
  public String obstacle() {
    return "no move makes room for it";
  }

  @Override
  public boolean movesTheRemaining() {
    return false;
  }

  @Override
  public void pursue(Referee referee) {
    Collection<List<Item>> tiers =
        board.problem().movable().stream()
            .collect(Collectors.groupingBy(Item::tier, TreeMap::new, Collectors.toList()))
            .values();
    for (List<Item> tier : tiers) {
      useFreeRoom(tier, referee);
      int moves = board.spending().moves();
      if (!referee.stop() && tier.stream().anyMatch(board::pending)) {
        boolean hopeful = makeRoom(tier, referee);
        if (hopeful || board.spending().moves() > moves) {
          repacking.run(tier, referee);
        }
        preempt(tier, referee);
      }
      progress.improved(Math.max(0, total - (int) figure()), total);
    }
  }

  private List<List<Item>> waiting(List<Item> items) {
    return fitting.byParty(items.stream().filter(board::pending));
  }

  private void useFreeRoom(List<Item> items, Referee referee) {
    // One of the solver's layouts may need the room that another frees.
    for (boolean gained = true; gained; ) {
      gained = false;
      for (List<Item> party : waiting(items)) {
        Referee.Trial trial = referee.beginRoutine();
        gained |= referee.settle(trial, fitting.adopt(party, reason));
      }
    }
    for (List<Item> party : waiting(items)) {
      if (!relay(party, referee) && divisible(party)) {
        party.forEach(member -> relay(List.of(member), referee));
      }
    }
  }

  /** A preempted group comes back whole or not at all. */
  private boolean divisible(List<Item> party) {
    return party.size() > 1 && party.stream().noneMatch(board::changed);
  }

  private boolean relay(List<Item> items, Referee referee) {
    Referee.Trial trial = referee.beginRoutine();
    return referee.settle(
        trial,
        fitting.relocator().relay(items, Relocator.Latitude.ANY, reason.apply(items.get(0))));
  }

  /** Says whether the fleet as a whole has the room for any that is left. */
  private boolean makeRoom(List<Item> tier, Referee referee) {
    Set<List<Object>> failed = new HashSet<>();
    List<List<Item>> parties = waiting(tier);
    boolean hopeful = false;
    for (int i = 0; i < parties.size() && !referee.stop(); i++) {
      List<Item> party = parties.get(i);
      Ejector.Style style = i + 1 < parties.size() ? AMPLE : Ejector.Style.SPARING;
      if (!makeRoom(party, style, failed, referee) && divisible(party)) {
        party.forEach(member -> makeRoom(List.of(member), style, failed, referee));
      }
      hopeful |=
          party.stream()
              .anyMatch(item -> board.pending(item) && repacking.conceivable(List.of(item)));
    }
    return hopeful;
  }

  private boolean makeRoom(
      List<Item> items, Ejector.Style style, Set<List<Object>> failed, Referee referee) {
    List<Object> looks = looks(items);
    if (!repacking.conceivable(items) || failed.contains(looks)) {
      return false;
    }
    Referee.Trial trial = referee.begin();
    boolean placed =
        referee.settle(
            trial,
            fitting.fit(
                items,
                Relocator.Latitude.ANY,
                reason.apply(items.get(0)),
                style,
                () -> referee.allows(trial)));
    if (!placed) {
      failed.add(looks);
    }
    return placed;
  }

  /** Where one party has failed, another that looks the same would too. */
  private static List<Object> looks(List<Item> items) {
    return items.stream()
        .<Object>map(
            item ->
                item.workload().running() || item.workload().overrides() != null
                    ? item
                    : List.of(
                        item.profile(), item.demand(), item.units(), item.limits(), item.groups()))
        .toList();
  }

  private void preempt(List<Item> tier, Referee referee) {
    Set<List<Object>> failed = new HashSet<>();
    for (List<Item> party : waiting(tier)) {
      if (!referee.stop()
          && preemptor.entitled(party)
          && !failed.contains(looks(party))
          && !relay(party, referee)) {
        Referee.Trial trial = referee.begin();
        if (!referee.settle(
            trial, preemptor.fit(party, reason.apply(party.get(0)), () -> referee.allows(trial)))) {
          failed.add(looks(party));
        }
      }
    }
  }
}
