package dev.berth.engine.rebalance;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Workload;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.ScopeReason;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.waves.CarriedState;
import dev.berth.engine.waves.Change;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the verdicts forbid a voluntary move of each item, and what one would cost it. */
public final class MoveLimits {

  private final Problem problem;
  private final BitSet staying = new BitSet();
  private final BitSet keeping = new BitSet();

  private final BitSet stoppingFirst = new BitSet();

  private final BitSet carryingState = new BitSet();
  private boolean anyRestarts;
  private int running;

  MoveLimits(Problem problem) {
    this.problem = problem;
    for (Item item : problem.items()) {
      Workload workload = item.workload();
      if (workload.running() && workload.hasPlacement()) {
        List<Verdict> verdicts = problem.rulings().binding(workload);
        staying.set(item.index(), against(workload, verdicts, problem.fleet().clusters()) != null);
        keeping.set(item.index(), Prevailing.first(verdicts, Verdict.Keep.class) != null);

        stoppingFirst.set(
            item.index(), Prevailing.first(verdicts, Verdict.StopFirst.class) != null);
        anyRestarts |= item.restarts() && !item.finished();
        carryingState.set(item.index(), CarriedState.preserves(workload));
        running += item.finished() ? 0 : 1;
      }
    }
  }

  /** Why no voluntary move takes anything off any of its clusters; null if one may. */
  private static @Nullable Reason against(
      Workload workload, List<Verdict> verdicts, List<Cluster> clusters) {
    Verdict verdict = Prevailing.first(verdicts, Verdict.Finished.class);
    verdict = verdict == null ? Prevailing.first(verdicts, Verdict.Stay.class) : verdict;
    if (verdict != null) {
      return verdict.reason();
    }
    Verdict.NoDip noDip = Prevailing.first(verdicts, Verdict.NoDip.class);
    if (noDip != null
        && (Prevailing.first(verdicts, Verdict.StopFirst.class) != null
            || CarriedState.preserves(workload))) {
      return noDip
          .reason()
          .reworded("it has to stop before it moves, but %s", noDip.reason().text());
    }
    String obstacle = CarriedState.obstacle(workload, clusters);
    return obstacle.isEmpty() ? null : ScopeReason.CARRIES_STATE.reason(obstacle);
  }

  /** The same, for what it has on one cluster. */
  static @Nullable Reason against(Workload workload, List<Verdict> verdicts, Cluster cluster) {
    Reason reason = against(workload, verdicts, List.of(cluster));
    return reason == null ? Prevailing.keep(verdicts, cluster::equals) : reason;
  }

  /** Why the item cannot be taken off these clusters, with holds and pins; null if it can. */
  public @Nullable Reason restraint(Item item, Predicate<Cluster> among) {
    List<Verdict> verdicts = problem.rulings().binding(item.workload());
    Verdict fixed = Prevailing.first(verdicts, Verdict.Hold.class);
    Reason reason =
        fixed == null
            ? against(item.workload(), verdicts, problem.fleet().clusters())
            : fixed.reason();
    Verdict pin = item.pinned() ? Prevailing.first(verdicts, Verdict.Pin.class) : null;
    reason = reason == null && pin != null ? pin.reason() : reason;
    return reason == null ? Prevailing.keep(verdicts, among) : reason;
  }

  boolean stays(Item item) {
    return staying.get(item.index());
  }

  boolean keeps(Item item, int cluster) {
    return keeping.get(item.index())
        && Prevailing.keep(
                problem.rulings().binding(item.workload()),
                problem.clusterIndex().cluster(cluster)::equals)
            != null;
  }

  /** Whether it has finished, or its share on the cluster has and is kept for that. */
  boolean finishedOn(Item item, int cluster) {
    return item.finished()
        || (keeps(item, cluster)
            && item.workload()
                .finishedOn()
                .contains(problem.clusterIndex().cluster(cluster).name()));
  }

  public boolean stopsFirst(Item item) {
    return stoppingFirst.get(item.index());
  }

  boolean anyRestartsWhenMoved() {
    return anyRestarts;
  }

  /** Whether nothing forbids stopping it for the sake of another. */
  boolean mayStop(Item item) {
    return !(stays(item)
        || item.neverDips()
        || keeping.get(item.index())
        || carryingState.get(item.index()));
  }

  /** How many bindings run and have not finished. */
  int running() {
    return running;
  }

  /**
   * Whether the item may go from what it runs to the layout.
   *
   * @param due what its owner's change gives it, placed or not; null if it is settled
   */
  boolean allows(Item item, Layout to, @Nullable Layout due) {
    if (mayStop(item)) {
      return true;
    }
    Layout from = item.current();
    boolean voluntary = false;
    for (int cluster : from.clusters()) {
      int left = unitsOrAbsent(to, cluster);

      boolean required =
          due != null
              && (!item.mayUse(cluster) || (due.placed() && unitsOrAbsent(due, cluster) <= left));
      boolean lowered = left < from.unitsOn(cluster) && !required;
      if (lowered && keeps(item, cluster)) {
        return false;
      }
      voluntary |= lowered;
    }
    boolean losesState =
        carryingState.get(item.index()) && (to.size() != 1 || from.has(to.clusters()[0]));
    boolean dips = item.neverDips() && Change.dips(item, to, stopsFirst(item));
    return !voluntary || !(stays(item) || losesState || dips);
  }

  private static int unitsOrAbsent(Layout layout, int cluster) {
    return layout.has(cluster) ? layout.unitsOn(cluster) : -1;
  }
}
