package dev.berth.engine.karmada;

import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Topology;
import dev.berth.engine.problem.ClusterIndex;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Spread;
import dev.berth.engine.verdict.Clusters;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Filters, estimates, selects and divides for one lifted item, as karmada-scheduler does. */
public final class KarmadaScheduler {
  private final Ledger ledger;
  private final ClusterIndex clusterIndex;
  private final Estimator estimator;
  private final @Nullable KarmadaScheduler corrected;

  /** A {@code literal} scheduler also has the faults of Karmada's estimates. */
  public KarmadaScheduler(Ledger ledger, boolean literal) {
    this(ledger, literal, true);
  }

  private KarmadaScheduler(Ledger ledger, boolean literal, boolean asReported) {
    this.ledger = ledger;

    clusterIndex = ledger.problem().clusterIndex();
    estimator = new Estimator(ledger, literal, asReported);
    corrected =
        asReported
                && !literal
                && ledger.problem().fleet().clusters().stream().anyMatch(Estimator::misleading)
            ? new KarmadaScheduler(ledger, false, false)
            : null;
  }

  /**
   * Karmada's answer. Where a misleading status spoils it, the one that it would give to the truth.
   */
  public Answer schedule(Item item) {
    Answer answer = firstToSucceed(item, true);
    Layout layout = answer.layout();
    return corrected == null || (layout != null && ledger.admit(item, layout) != null)
        ? answer
        : corrected.schedule(item);
  }

  /** Its layout if it counted a cluster's nodes only until they hold the whole item. */
  public @Nullable Layout approximate(Item item) {
    return (corrected == null ? this : corrected).firstToSucceed(item, false).layout();
  }

  /** The first term to succeed, from the current one on; else the failure of the first tried. */
  private Answer firstToSucceed(Item asked, boolean exact) {
    Item item = asKarmadaFilters(asked);
    Answer first = attempt(item, item.firstTerm(), exact);
    for (int term = item.firstTerm() + 1;
        first.layout() == null && term < item.profile().terms().size();
        term++) {
      Answer next = attempt(item, term, exact);
      if (next.layout() != null) {
        return next;
      }
    }
    return first;
  }

  /** Karmada checks that a cluster has the field to spread by, but never that it has the label. */
  private Item asKarmadaFilters(Item item) {
    boolean byLabel = false;
    for (Spread spread : item.profile().spreads()) {
      byLabel |= byLabel(spread.domains().topology());
    }
    if (!byLabel) {
      return item;
    }
    List<Verdict> known = new ArrayList<>(ledger.problem().rulings().binding(item.workload()));
    known.removeIf(
        verdict ->
            verdict instanceof Verdict.Confine confine
                && confine.reason().builtIn()
                && confine.clusters() instanceof Clusters.Having having
                && byLabel(having.topology()));
    return ledger.problem().variant(item, item.workload(), known, reason -> true);
  }

  private static boolean byLabel(Topology topology) {
    return topology.level() == Topology.Level.LABEL;
  }

  private Answer attempt(Item item, int term, boolean exact) {
    Spread byCluster = null;
    Spread byRegion = null;
    boolean constrained = false;
    for (Spread spread : item.profile().spreads()) {
      // Karmada knows only the constraints of the placement itself.
      if (spread.reason().builtIn()) {
        constrained = true;
        byCluster = spread.domains().singly() ? spread : byCluster;
        byRegion = spread.domains().topology().equals(Topology.REGION) ? spread : byRegion;
      }
    }
    Bounds clusters = byCluster == null ? Bounds.ABSENT : Bounds.of(byCluster);
    boolean sets = item.workload().needs().wholeSet() && clusters.min() == 1 && clusters.max() == 1;
    boolean takesAll =
        !constrained
            || (item.profile().strategy() == Strategy.WEIGHTED
                && !item.workload().placement().emptyWeightPreference());
    boolean ignoresRoom =
        takesAll && (!item.divided() || item.profile().strategy() == Strategy.WEIGHTED);
    List<Feasible> feasible =
        feasible(item, term, ignoresRoom ? cluster -> 0 : estimator.of(item, sets, exact));
    if (feasible.isEmpty()) {
      return new Answer(null, "no cluster passes the filters", true);
    }
    ReplicaAssignment assignment = new ReplicaAssignment(item, term, clusterIndex);
    List<Placement.Term> written = item.workload().placement().terms();
    boolean tiered = term < written.size() && !written.get(term).overflow().isEmpty();
    if (takesAll) {
      return assignment.over(ignoresRoom ? feasible : new Ranking(feasible), tiered);
    }
    if (byRegion != null) {
      RegionSelection regions =
          new RegionSelection(item, feasible, byRegion.domains(), Bounds.of(byRegion), clusters);
      return regions.enoughRegions()
          ? assignment.over(regions.select(), tiered)
          : Answer.failed("too few regions pass the filters");
    }
    if (byCluster == null) {
      return Answer.failed("Karmada spreads only by cluster and region");
    }
    if (feasible.size() < clusters.min()) {
      return Answer.failed("too few clusters pass the filters");
    }
    long need =
        item.profile().strategy() == Strategy.DUPLICATED
            ? 0
            : sets ? 1 : item.workload().replicas();
    List<Feasible> selected =
        byRoom(new Ranking(feasible), Math.min(feasible.size(), clusters.max()), need);
    return selected == null
        ? Answer.failed("the clusters that it may select have too little room")
        : assignment.over(selected, tiered);
  }

  private List<Feasible> feasible(Item item, int term, IntUnaryOperator free) {
    IntPredicate open = ledger.groups().openTo(item);
    byte[] tiers = item.profile().terms().get(term).tiers();
    int[] eligible = item.eligible(term);
    boolean counted = !item.workload().needs().wholeSet();
    List<Feasible> feasible = new ArrayList<>(eligible.length);
    for (int cluster : eligible) {
      boolean resident = item.current().has(cluster);
      if (resident || open.test(cluster)) {
        int held = resident && counted ? item.current().unitsOn(cluster) : 0;
        feasible.add(
            new Feasible(cluster, tiers[cluster], resident, held, free.applyAsInt(cluster)));
      }
    }
    return feasible;
  }

  /** Takes the first {@code count} and, from the last of them, trades up until there is room. */
  private static @Nullable List<Feasible> byRoom(Ranking ranking, int count, long need) {
    long room = 0;
    for (int at = 0; at < count; at++) {
      room += ranking.get(at).room();
    }
    List<Feasible> feasible = room < need ? new ArrayList<>(ranking) : ranking;
    for (int at = count - 1; at >= 0 && room < need; at--) {
      int roomiest = at;
      for (int other = count; other < feasible.size(); other++) {
        roomiest = feasible.get(other).room() > feasible.get(roomiest).room() ? other : roomiest;
      }
      room += feasible.get(roomiest).room() - feasible.get(at).room();
      Collections.swap(feasible, at, roomiest);
    }
    return room < need ? null : feasible.subList(0, count);
  }
}
