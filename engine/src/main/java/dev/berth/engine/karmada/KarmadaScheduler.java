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
    if (item.profile().spreads().stream()
        .noneMatch(spread -> byLabel(spread.domains().topology()))) {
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
    List<Feasible> feasible = feasible(item, term, sets, exact);
    if (feasible.isEmpty()) {
      return new Answer(null, "no cluster passes the filters", true);
    }
    ReplicaAssignment assignment = new ReplicaAssignment(item, term, clusterIndex);
    List<Placement.Term> written = item.workload().placement().terms();
    boolean tiered = term < written.size() && !written.get(term).overflow().isEmpty();
    if (!constrained
        || (item.profile().strategy() == Strategy.WEIGHTED
            && !item.workload().placement().emptyWeightPreference())) {
      feasible.sort(Feasible.BASE_ORDER);
      return assignment.over(feasible, tiered);
    }
    if (byRegion != null) {
      feasible.sort(Feasible.BASE_ORDER);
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
    List<Feasible> selected = byRoom(feasible, Math.min(feasible.size(), clusters.max()), need);
    return selected == null
        ? Answer.failed("the clusters that it may select have too little room")
        : assignment.over(selected, tiered);
  }

  private List<Feasible> feasible(Item item, int term, boolean sets, boolean exact) {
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
            new Feasible(
                cluster,
                tiers[cluster],
                resident,
                held,
                estimator.free(item, cluster, sets, exact)));
      }
    }
    return feasible;
  }

  /** Takes the first {@code count} and, from the last of them, trades up until there is room. */
  private static @Nullable List<Feasible> byRoom(List<Feasible> feasible, int count, long need) {
    bringToFront(feasible, count);
    List<Feasible> chosen = feasible.subList(0, count);
    long room = 0;
    for (Feasible each : chosen) {
      room += each.room();
    }
    if (room < need) {
      feasible.subList(count, feasible.size()).sort(Feasible.BASE_ORDER);
    }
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

  /** Puts the first {@code count} in base order at the front. Most bindings take only a few. */
  private static void bringToFront(List<Feasible> feasible, int count) {
    if (count > 4) {
      feasible.sort(Feasible.BASE_ORDER);
      return;
    }
    for (int at = 0; at < count; at++) {
      int best = at;
      for (int other = at + 1; other < feasible.size(); other++) {
        best =
            Feasible.BASE_ORDER.compare(feasible.get(other), feasible.get(best)) < 0 ? other : best;
      }
      Collections.swap(feasible, at, best);
    }
  }
}
