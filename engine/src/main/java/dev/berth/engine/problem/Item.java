package dev.berth.engine.problem;

import dev.berth.engine.model.LocalSize;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Replacement;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Workload;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One workload as the solver sees it. */
public final class Item {
  /** What a plan may do with it. */
  public enum Role {
    /** It stays as it is: settled, held, or a mere dependency. */
    FIXED,
    /** It keeps what it has and may gain clusters. */
    GROWING,
    /** It needs a decision. */
    OPEN
  }

  private final int index;
  private final Workload workload;
  private final Profile profile;
  private final Demand demand;
  private final Sizing sizing;
  private final boolean overridden;
  private final ClusterIndex clusterIndex;
  private final Layout current;

  /** Whether there is a cluster on which a lower count frees no room. */
  private final boolean keepsRoom;

  private final int priority;
  private final int firstTerm;
  private final boolean running;
  private final boolean fresh;
  private final boolean divided;
  private final int units;
  private final boolean pinned;
  private final boolean rigid;
  private final int maxClusters;
  private final boolean fitsOneCluster;

  private final @Nullable Retention retention;

  private final boolean propagatesEmpty;
  private final boolean finished;
  private final boolean restarts;
  private final boolean neverDips;
  private final List<Verdict.PriceMove> movePrices;
  private final List<Group> groups = new ArrayList<>(0);
  private final List<String> joined;
  private @Nullable Gang gang;
  private LimitSet limits = LimitSet.NONE;
  private List<CostLimit> costLimits = List.of();
  private Role role;
  private int rank = -1;
  private int tier = -1;

  Item(
      int index,
      Workload workload,
      List<Verdict> verdicts,
      Profile profile,
      Sizing sizing,
      Layout current,
      ClusterIndex clusterIndex) {
    this.index = index;
    this.workload = workload;
    this.profile = profile;
    this.sizing = sizing;
    this.clusterIndex = clusterIndex;
    running = workload.running();
    demand = sizing.usual();
    overridden = !sizing.overridden().isEmpty();
    this.current = current;
    keepsRoom =
        Arrays.stream(current.clusters())
            .anyMatch(cluster -> !workload.shrinksOn(clusterIndex.cluster(cluster)));
    Verdict.Replan replan = Prevailing.replan(verdicts);
    Needs needs = workload.needs();
    priority = Prevailing.priority(verdicts);
    fresh = replan != null && replan.mode() == Verdict.Mode.FRESH;
    divided =
        profile.strategy() != Strategy.DUPLICATED && needs.replicas() > 0 && !needs.wholeSet();
    units = needs.unitsOf(needs.replicas());
    pinned = profile.pinned() && workload.running() && !needs.scaledToZero();
    firstTerm = firstTerm(profile, Prevailing.first(verdicts, Verdict.Resume.class));
    rigid =
        divided
            && profile.strategy() == Strategy.WEIGHTED
            && profile.domainLimits().isEmpty()
            && !profile.bounded()
            && !pinned;
    int most = Integer.MAX_VALUE;
    boolean oneIsEnough = true;
    for (Spread spread : profile.spreads()) {
      most = spread.domains().singly() ? Math.min(most, spread.max()) : most;
      oneIsEnough &= least(spread, units) == 1 && spread.domains().singly();
    }
    maxClusters = most;
    fitsOneCluster =
        oneIsEnough
            && !workload.running()
            && !needs.scaledToZero()
            && !profile.bounded()
            && !limitedByDomain()
            && !cappedCopies()
            && profile.unpruned().isEmpty()
            && (divided ? !rigid : most == 1);
    role = role(verdicts, replan);

    propagatesEmpty =
        needs.scaledToZero() && Prevailing.first(verdicts, Verdict.PropagateEmpty.class) != null;
    finished = Prevailing.first(verdicts, Verdict.Finished.class) != null;
    restarts = Prevailing.first(verdicts, Verdict.Restart.class) != null;
    neverDips = Prevailing.first(verdicts, Verdict.NoDip.class) != null;
    movePrices =
        Prevailing.first(verdicts, Verdict.PriceMove.class) == null
            ? List.of()
            : verdicts.stream()
                .filter(Verdict.PriceMove.class::isInstance)
                .map(Verdict.PriceMove.class::cast)
                .distinct()
                .toList();
    joined =
        finished || needs.scaledToZero() || Prevailing.first(verdicts, Verdict.Join.class) == null
            ? List.of()
            : verdicts.stream()
                .filter(Verdict.Join.class::isInstance)
                .map(each -> ((Verdict.Join) each).group())
                .distinct()
                .toList();
    retention = Retention.of(this, verdicts, clusterIndex);
  }

  private static int firstTerm(Profile profile, Verdict.@Nullable Resume resume) {
    for (int term = 0; resume != null && term < profile.terms().size(); term++) {
      if (profile.terms().get(term).name().equals(resume.name())) {
        return term;
      }
    }
    return 0;
  }

  private Role role(List<Verdict> verdicts, Verdict.@Nullable Replan replan) {
    if (!workload.hasPlacement() || Prevailing.first(verdicts, Verdict.Hold.class) != null) {
      return Role.FIXED;
    }
    if (!workload.running()) {
      return workload.needs().scaledToZero() && !workload.placementChanged()
          ? Role.FIXED
          : Role.OPEN;
    }
    if (replan == null) {
      return Role.FIXED;
    }
    return replan.mode() != Verdict.Mode.EXTEND ? Role.OPEN : fanOut() ? Role.GROWING : Role.FIXED;
  }

  void bind(LimitSet own) {
    limits = own;
  }

  void bind(CostLimit limit) {
    costLimits = Stream.concat(costLimits.stream(), Stream.of(limit)).toList();
  }

  void bind(Gang own) {
    gang = own;
  }

  void fix() {
    role = Role.FIXED;
  }

  void enqueue(int newRank, int newTier) {
    rank = newRank;
    tier = newTier;
  }

  /** Its position among the fleet's workloads. */
  public int index() {
    return index;
  }

  /** Its position among those that a plan may change, by priority and then age. */
  public int rank() {
    return rank;
  }

  /** The position of its priority among theirs, highest first. */
  public int tier() {
    return tier;
  }

  public Workload workload() {
    return workload;
  }

  public Profile profile() {
    return profile;
  }

  /** One unit where no override applies. What is booked is {@link #demandOn}. */
  public Demand demand() {
    return demand;
  }

  Sizing sizing() {
    return sizing;
  }

  /** One unit as Karmada counts it. */
  public Demand statedDemand() {
    return sizing.stated();
  }

  /** No more than one unit takes of any cluster, so that a bound may rest on it. */
  public Demand leastDemand() {
    return overridden ? Demand.NOTHING : demand;
  }

  public Demand demandOn(int cluster) {
    return overridden ? sizing.overridden().get(cluster).demand() : demand;
  }

  /** The resources of which it takes some on any cluster. */
  public List<Integer> resources() {
    return sizing.resources();
  }

  /** How many units run on the cluster when a layout gives it that many. */
  public int unitsRun(int cluster, int assigned) {
    return assigned == 0 ? 0 : unitsBooked(cluster, assigned);
  }

  /** The same for a cluster that the layout lists, where a copy is left even with no units. */
  public int unitsBooked(int cluster, int assigned) {
    int units = Math.max(assigned, unitsKept(cluster));
    int fixed = fixedCount(cluster);
    return units == 0 || fixed == LocalSize.ASSIGNED ? units : fixed;
  }

  /** The units whose room only the removal of the whole copy frees. */
  private int unitsKept(int cluster) {
    return keepsRoom && !workload.shrinksOn(clusterIndex.cluster(cluster))
        ? current.unitsOn(cluster)
        : 0;
  }

  /** How many units a layout may give a cluster that has room to run that many. */
  long assignable(int cluster, long room) {
    int fixed = fixedCount(cluster);
    if (fixed == LocalSize.ASSIGNED) {
      return room < unitsKept(cluster) ? 0 : room;
    }
    return room >= fixed ? Amounts.UNLIMITED : 0;
  }

  private int fixedCount(int cluster) {
    return overridden ? sizing.overridden().get(cluster).replicas() : LocalSize.ASSIGNED;
  }

  /** What it takes of a resource when a layout gives the cluster that many units. */
  public long amountOn(int cluster, int resource, int assigned) {
    return Amounts.times(demandOn(cluster).amountOf(resource), unitsRun(cluster, assigned));
  }

  /** How many of the units that run on the cluster need no other node under its present needs. */
  public int unitsInPlace(int cluster) {
    return workload.runningNeeds() == null
        ? unitsRun(cluster, current.unitsOn(cluster))
        : Replacement.inPlace(workload, clusterIndex.cluster(cluster));
  }

  /** How many of the units that run on the cluster a new layout need not find nodes for. */
  int unitsSeated(int cluster) {
    return role == Role.OPEN ? unitsInPlace(cluster) : unitsRun(cluster, current.unitsOn(cluster));
  }

  /** What it runs before the plan, on clusters that exist. It keeps this while it is pending. */
  public Layout current() {
    return current;
  }

  public Role role() {
    return role;
  }

  public int priority() {
    return priority;
  }

  public LimitSet limits() {
    return limits;
  }

  public List<CostLimit> costLimits() {
    return costLimits;
  }

  public List<Group> groups() {
    return groups;
  }

  /** The groups that it has joined. What has ended or is scaled to zero counts for none. */
  public List<String> joined() {
    return joined;
  }

  public @Nullable Gang gang() {
    return gang;
  }

  /** The gang that it waits to start with; null if it has none, or has nothing to start. */
  public @Nullable Gang waitingGang() {
    return gang != null && Gang.waits(this) ? gang : null;
  }

  /** Whether it is in a group of any kind, so that others may rely on where it is. */
  public boolean hasPeers() {
    return !groups.isEmpty() || !joined.isEmpty();
  }

  /** The alternative at which Karmada would start. */
  public int firstTerm() {
    return firstTerm;
  }

  public boolean fresh() {
    return fresh;
  }

  public boolean divided() {
    return divided;
  }

  /** If it is divided, its replicas; else the units on each of its clusters. */
  public int units() {
    return units;
  }

  /** The fewest units that count as placed. */
  public int minUnits() {
    return divided && profile.minPartial() > 0 ? Math.min(units, profile.minPartial()) : units;
  }

  /** Whether its replicas may be divided over several clusters. */
  public boolean splits() {
    return divided && maxClusters > 1;
  }

  /** The fewest units that a cluster must have room for, to be of any use. */
  public int smallestShare() {
    return splits() ? 1 : minUnits();
  }

  /** All of it on one cluster that it may use, under the first term that has the cluster. */
  public Layout wholeOn(int cluster) {
    int term = 0;
    while (!eligible(term, cluster)) {
      term++;
    }
    return Layout.single(cluster, units, term);
  }

  /** Whether it is a duplicate that goes to every eligible cluster with room. */
  public boolean fanOut() {
    return !divided && profile.spreads().isEmpty() && !workload.needs().scaledToZero();
  }

  /** Whether fixed weights alone decide its split. */
  public boolean rigid() {
    return rigid;
  }

  /** Whether there are rules on its replica counts by domain. */
  public boolean limitedByDomain() {
    return divided && !profile.domainLimits().isEmpty();
  }

  /** Whether it is a duplicate with a ceiling on what one domain has of it. */
  public boolean cappedCopies() {
    return !divided
        && units > 0
        && !profile.domainLimits().isEmpty()
        && !profile.verdicts(Verdict.Ceiling.class).isEmpty();
  }

  /** Whether a valid split depends on which clusters are open, and not only on those it uses. */
  public boolean followsOpenClusters() {
    return rigid
        || (limitedByDomain()
            && profile.domainLimits().stream().anyMatch(each -> each.weighted() || each.skewed()));
  }

  /** Those that a hard anti-affinity group keeps apart from it. One may come twice. */
  public Stream<Item> rivals() {
    return groups.stream()
        .filter(group -> group.hard() && !group.together())
        .flatMap(group -> group.members().stream())
        .filter(peer -> !peer.equals(this));
  }

  public boolean inHardGroup() {
    for (int g = 0; g < groups.size(); g++) {
      if (groups.get(g).hard()) {
        return true;
      }
    }
    return false;
  }

  /** Whether a peer can make its layout invalid, by leaving other clusters open. */
  public boolean dependsOnPeers() {
    return role == Role.OPEN
        && inHardGroup()
        && (followsOpenClusters() || !profile.unpruned().isEmpty());
  }

  /** Whether the layout keeps its own verdicts, given the clusters that groups leave open. */
  public boolean allows(Layout layout, IntPredicate open) {
    return profile.constraints().allow(this, layout, open);
  }

  /** The clusters that it keeps when it has no replica. */
  public Layout atZero(int term) {
    return Layout.duplicated(retention == null ? new int[0] : retention.atZero(term), 0, term);
  }

  /** Whether it is new and its own policy accepts all of it on any one eligible cluster. */
  public boolean fitsOneCluster() {
    return fitsOneCluster;
  }

  public int maxClusters() {
    return maxClusters;
  }

  public boolean pinned() {
    return pinned;
  }

  /** Null if a new layout owes nothing to the copies that run. */
  public @Nullable Retention retention() {
    return retention;
  }

  /** Whether it has no replica, and is to have clusters all the same. */
  public boolean propagatesEmpty() {
    return propagatesEmpty;
  }

  public boolean finished() {
    return finished;
  }

  /** Whether a move loses its progress. */
  public boolean restarts() {
    return restarts;
  }

  List<Verdict.PriceMove> movePrices() {
    return movePrices;
  }

  public boolean neverDips() {
    return neverDips;
  }

  /** The fewest domains that the spread accepts when {@code total} units are placed. */
  public int least(Spread spread, long total) {
    return divided ? (int) Math.min(spread.min(), total) : spread.min();
  }

  public boolean eligible(int term, int cluster) {
    return profile.terms().get(term).has(cluster)
        && (current.has(cluster) || !(pinned || profile.closed(cluster)));
  }

  /** Whether it may be on the cluster under any term. */
  public boolean mayUse(int cluster) {
    for (int term = 0; term < profile.terms().size(); term++) {
      if (eligible(term, cluster)) {
        return true;
      }
    }
    return false;
  }

  /** The alternative that the layout uses, or the last if its clusters fit none. */
  public int termOf(Layout layout) {
    int last = profile.terms().size() - 1;
    for (int term = 0; term < last; term++) {
      if (layout.size() > 0 && allows(layout.under(term), layout::has)) {
        return term;
      }
    }
    return layout.placed() ? layout.term() : last;
  }

  /** The clusters that it may be on under a term, ascending. The array may be shared. */
  public int[] eligible(int term) {
    Term own = profile.terms().get(term);
    if (!running) {
      return own.arrivals();
    }
    return IntStream.range(0, own.tiers().length)
        .filter(cluster -> eligible(term, cluster))
        .toArray();
  }

  /** The fewest units that the rules allow on the cluster. Above 0, it must be on the cluster. */
  public int floor(int cluster) {
    boolean stays = (pinned || role == Role.GROWING) && current.has(cluster);
    return Math.max(profile.floor(cluster), stays ? 1 : 0);
  }

  /** Whether {@link #floor} is above 0 anywhere. */
  public boolean anchored() {
    return profile.bounded() || pinned || role == Role.GROWING;
  }

  /** The most units that the rules allow on the cluster. */
  public int ceiling(int cluster) {
    return Math.min(
        boundCeiling(cluster),
        profile.frozen(cluster) ? current.unitsOn(cluster) : Integer.MAX_VALUE);
  }

  /** The same, leaving aside where it is frozen. */
  public int boundCeiling(int cluster) {
    return profile.ceiling(cluster);
  }

  /** Equal for items that have the same layouts open to them, but for their groups. */
  public List<Object> likeness() {
    return running || overridden || propagatesEmpty || !joined.isEmpty()
        ? List.of(this)
        : List.of(
            profile, demand, units, divided, limits, costLimits, workload.needs().scaledToZero());
  }

  @Override
  public String toString() {
    return workload.toString();
  }
}
