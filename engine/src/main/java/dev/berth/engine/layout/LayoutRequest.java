package dev.berth.engine.layout;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Ledger;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;

/**
 * What kind of layout to look for.
 *
 * @param room how many units fit each cluster
 * @param cost of each cluster; the cheaper are used first
 * @param natural whether to stay as near to Karmada's way as validity allows. Otherwise the
 *     cheapest clusters are simply filled in turn.
 * @param frugal whether to take the fewest copies or replicas that count as placed, not the most
 * @param check how much of the ledger the layout has to satisfy
 * @param effort how many partial choices of clusters to try, for each term
 */
public record LayoutRequest(
    IntToLongFunction room,
    IntToDoubleFunction cost,
    boolean natural,
    boolean frugal,
    Check check,
    int effort) {
  public LayoutRequest(
      IntToLongFunction room, IntToDoubleFunction cost, boolean natural, Check check, int effort) {
    this(room, cost, natural, false, check, effort);
  }

  /** Enough to try every choice among a dozen clusters. */
  public static final int THOROUGH = 20_000;

  public static final int QUICK = 200;

  /** The same with no more units on each cluster than its cap. */
  public LayoutRequest within(IntToLongFunction cap) {
    return new LayoutRequest(
        cluster -> Math.min(room.applyAsLong(cluster), cap.applyAsLong(cluster)),
        cost,
        natural,
        frugal,
        check,
        effort);
  }

  /** The clusters that a lifted item's groups leave open, where the request heeds them. */
  IntPredicate openTo(Ledger ledger, Item item) {
    return check == Check.NOTHING ? cluster -> true : ledger.groups().openTo(item);
  }

  LayoutRequest withEffort(int other) {
    return new LayoutRequest(room, cost, natural, frugal, check, other);
  }

  /** What a layout has to satisfy beyond the workload's own verdicts and the request's room. */
  public enum Check {
    /** Everything: it can be booked as it is. */
    LEDGER,
    /** Its groups. Others may have to make room for it. */
    GROUPS,
    /** Nothing. Peers may have to move as well. */
    NOTHING
  }
}
