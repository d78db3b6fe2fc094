package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Fits items by stopping the fewest, lowest workloads, where no move makes room. */
final class Preemptor {
  private static final int CLUSTERS_TRIED = 24;

  private final Board board;
  private final Openings openings;

  Preemptor(Board board, Relocator relocator) {
    this.board = board;
    openings = new Openings(board, relocator);
  }

  boolean entitled(List<Item> items) {
    return !board.budget().noDowntime()
        && items.stream()
            .allMatch(item -> Change.said(board.problem(), item, Verdict.Preempt.class));
  }

  /**
   * Of the ways that are accepted, takes the one whose highest victim is lowest, then the fewest.
   */
  boolean fit(List<Item> items, String reason, BooleanSupplier accepted) {
    int mark = board.mark();
    List<Board.Spot> best = List.of();
    long[] least = {Long.MAX_VALUE};
    int tried = 0;
    for (int cluster : openings.clusters(items, () -> 1)) {
      if (tried < CLUSTERS_TRIED
          && openings.land(items, cluster, Relocator.Latitude.ANY, reason, true)) {
        tried++;
        List<Item> victims = stopLowest(items);
        long[] harm = {
          victims.stream().mapToLong(Item::priority).max().orElse(Long.MAX_VALUE),
          victims.size(),
          board.spending().restarts(),
          victims.stream().mapToLong(Item::priority).sum(),
          board.spending().displaced()
        };
        if (Arrays.compare(harm, least) < 0 && accepted.getAsBoolean()) {
          least = harm;
          best = board.since(mark);
        }
      }
      board.undo(mark);
    }
    board.apply(best);
    return !best.isEmpty();
  }

  /** Stops workloads up to the lowest priority that is enough; empty if none is. */
  private List<Item> stopLowest(List<Item> items) {
    Shortage shortage = Shortage.of(board, items);
    if (shortage.none()) {
      return List.of();
    }
    int own = items.stream().mapToInt(Item::priority).min().orElseThrow();
    List<List<Item>> candidates =
        shortage.clusters(items, board.problem().geography().size()).stream()
            .boxed()
            .flatMap(cluster -> board.on(cluster).stream())
            .filter(board::mobile)
            .map(board::party)
            .distinct()
            .filter(party -> !party.equals(board.party(items.get(0))))
            .map(
                party ->
                    party.members().stream()
                        .filter(member -> board.layout(member).size() > 0)
                        .toList())
            .filter(
                party ->
                    party.stream().allMatch(member -> member.priority() < own && stoppable(member)))
            .filter(party -> Shortage.mended(relief(shortage, party)) > 0)
            .toList();
    for (int ceiling :
        candidates.stream().mapToInt(Preemptor::priority).distinct().sorted().toArray()) {
      List<List<Item>> within =
          candidates.stream().filter(party -> priority(party) <= ceiling).toList();
      if (Shortage.mended(relief(shortage, within.stream().flatMap(List::stream).toList())) >= 1) {
        return stopFewest(items, new ArrayList<>(within));
      }
    }
    return List.of();
  }

  /** A group is stopped whole or not at all. */
  private boolean stoppable(Item item) {
    return board.mobile(item)
        && board.limits().mayStop(item)
        && item.groups().stream()
            .filter(group -> group.hard() && group.together())
            .flatMap(group -> group.members().stream())
            .allMatch(peer -> board.mobile(peer) || board.layout(peer).size() == 0);
  }

  private List<Item> stopFewest(List<Item> items, List<List<Item>> candidates) {
    List<List<Board.Spot>> stopped = new ArrayList<>();
    while (!Shortage.of(board, items).none()) {
      if (candidates.isEmpty()) {
        return List.of();
      }
      Shortage shortage = Shortage.of(board, items);
      List<Item> party =
          Collections.max(
              candidates,
              Comparator.comparingDouble(
                      (List<Item> each) -> Shortage.mended(relief(shortage, each)) / each.size())
                  .thenComparingLong(each -> -(long) priority(each))
                  .thenComparingLong(each -> -each.stream().filter(board::costsARestart).count())
                  .thenComparingDouble(each -> -Shortage.surplus(relief(shortage, each)))
                  .thenComparingInt(each -> each.get(0).rank()));
      candidates.remove(party);
      stopped.add(party.stream().map(board::spot).toList());
      board.apply(
          party.stream().map(member -> new Board.Spot(member, Layout.NOWHERE, "")).toList());
    }
    List<Item> victims = new ArrayList<>();
    for (List<Board.Spot> party : stopped) {
      int mark = board.mark();
      board.apply(party);
      if (!Shortage.of(board, items).none()) {
        board.undo(mark);
        party.forEach(spot -> victims.add(spot.item()));
      }
    }
    return victims;
  }

  private double[] relief(Shortage shortage, List<Item> leaving) {
    double[] relief = new double[shortage.rows().length];
    for (Item item : leaving) {
      Layout layout = board.layout(item);
      for (int i = 0; i < layout.size(); i++) {
        shortage.addRelief(item, layout.clusters()[i], layout.units()[i], relief);
      }
    }
    return relief;
  }

  private static int priority(List<Item> party) {
    return party.stream().mapToInt(Item::priority).max().orElseThrow();
  }
}
