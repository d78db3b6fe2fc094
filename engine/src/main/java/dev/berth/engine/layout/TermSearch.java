package dev.berth.engine.layout;

import dev.berth.engine.model.Strategy;
import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.CostLimit;
import dev.berth.engine.problem.DomainReplicaLimits;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Limit;
import dev.berth.engine.problem.Retention;
import dev.berth.engine.problem.Spread;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Looks for a layout of one lifted item under one of its terms. */
final class TermSearch {
  /**
   * Heaviest first for fixed weights; then Karmada's order, with the rules' preferences before
   * room.
   */
  private static final Comparator<Candidate> NATURAL_ORDER =
      (one, other) -> {
        int order = Integer.compare(one.tier(), other.tier());
        order = order != 0 ? order : Long.compare(other.weight(), one.weight());
        order = order != 0 ? order : Boolean.compare(other.resident(), one.resident());
        order = order != 0 ? order : Double.compare(one.cost(), other.cost());
        return order != 0 ? order : Long.compare(other.room(), one.room());
      };

  private static final Comparator<Candidate> CHEAPEST_FIRST =
      Comparator.comparingDouble(Candidate::cost);
  private static final Comparator<Candidate> ROOMIEST_FIRST =
      Comparator.comparingDouble(each -> -(double) each.room() / Math.max(1, each.weight()));

  private final Ledger ledger;
  private final Item item;
  private final int term;
  private final LayoutRequest request;
  private final IntPredicate open;
  private final Limit[] limits;
  private final Divider divider;
  private final List<Candidate> candidates = new ArrayList<>();
  private boolean impossible;
  private boolean cutShort;
  private int tried;
  private @Nullable Layout refused;

  TermSearch(Ledger ledger, Item item, int term, LayoutRequest request, boolean keepRunning) {
    this.ledger = ledger;
    this.item = item;
    this.term = term;
    this.request = request;
    limits = request.check() == LayoutRequest.Check.LEDGER ? item.limits().wide() : new Limit[0];
    open = request.openTo(ledger, item);
    divider =
        new Divider(
            item, request.natural(), item.divided() && Webster.lastNameWins(item.workload()));
    gather(keepRunning);
    candidates.sort(request.natural() ? NATURAL_ORDER : CHEAPEST_FIRST);
    Retention retention = item.retention();
    if (retention != null && !retention.survivors().isEmpty()) {
      Layout serving = retention.survivors().get(0);
      candidates.sort(Comparator.comparingInt(each -> -serving.unitsOn(each.cluster())));
    }
  }

  boolean cutShort() {
    return cutShort;
  }

  /** How many choices of clusters got as far as being given replicas. */
  int tried() {
    return tried;
  }

  /** The first layout that broke one of the item's own verdicts. */
  Optional<Layout> refused() {
    return Optional.ofNullable(refused);
  }

  private void gather(boolean keepRunning) {
    int[] eligible = item.eligible(term);
    boolean weighs = item.divided() && item.profile().strategy() == Strategy.WEIGHTED;
    boolean even =
        weighs
            && Arrays.stream(eligible)
                .noneMatch(cluster -> item.profile().weight(cluster) > 0 && open.test(cluster));
    byte[] tiers = item.profile().terms().get(term).tiers();
    Retention retention = item.retention();
    Layout floors = retention == null ? Layout.NOWHERE : retention.floors(term);
    impossible = retention != null && !retention.allows(term);
    cutShort = retention != null && retention.hasAlternatives(term);
    for (int cluster : eligible) {
      long weight = !weighs ? 0 : even ? 1 : item.profile().weight(cluster);
      int held = item.current().unitsOn(cluster);
      int floor = Math.max(item.floor(cluster), keepRunning ? held : floors.unitsOn(cluster));
      boolean usable = open.test(cluster) && (weight > 0 || !item.rigid());
      long room = usable ? request.room().applyAsLong(cluster) : 0;
      int cap = (int) Math.min(room, Math.min(item.units(), item.ceiling(cluster)));
      if (retention != null && retention.fixed(cluster)) {
        cap = cap >= held ? held : 0;
        floor = Math.max(floor, cap);
      }
      if (usable && (item.divided() ? cap >= Math.max(1, floor) : cap == item.units())) {
        candidates.add(
            new Candidate(
                cluster,
                tiers[cluster],
                !item.fresh() && item.current().has(cluster),
                item.fresh() ? 0 : held,
                room,
                free(cluster, room),
                floor,
                cap,
                weight,
                request.cost().applyAsDouble(cluster)));
      } else {
        impossible |= floor > 0;
      }
    }
  }

  /** A cap says how many replicas a cluster may get, not what share of them is its due. */
  private long free(int cluster, long room) {
    if (request.natural() && item.profile().strategy() == Strategy.DYNAMIC) {
      for (Limit limit : item.limits().on(cluster)) {
        if (!limit.reserves() && ledger.allowance(item, limit) == room) {
          return Math.max(room, ledger.uncappedRoom(item, cluster));
        }
      }
    }
    return room;
  }

  @Nullable Layout find() {
    if (impossible || candidates.isEmpty()) {
      return null;
    }
    if (item.fanOut()) {
      return fanOut();
    }
    Layout least =
        request.frugal() && item.minUnits() < item.units() ? place(item.minUnits()) : null;
    Layout whole = least != null ? least : place(item.units());
    return whole != null || item.minUnits() == item.units() ? whole : largestPart();
  }

  /**
   * Valid totals need not be contiguous under a skew or weights, so a few are tried before
   * bisecting.
   */
  private @Nullable Layout largestPart() {
    int high = (int) Math.min(item.units() - 1, Candidate.sum(candidates, Candidate::cap));
    for (int tries = 0; tries < 8 && high >= item.minUnits(); tries++) {
      Layout layout = place(high--);
      if (layout != null) {
        return layout;
      }
    }
    Layout best = null;
    for (int low = item.minUnits(); low <= high; ) {
      cutShort = true;
      int middle = (low + high) >>> 1;
      Layout layout = place(middle);
      best = layout == null ? best : layout;
      low = layout == null ? low : middle + 1;
      high = layout == null ? middle - 1 : high;
    }
    return best;
  }

  private @Nullable Layout fanOut() {
    boolean capped = item.cappedCopies();
    List<Candidate> ordered = new ArrayList<>(acrossDomains(candidates));
    ordered.sort(Comparator.comparing(each -> each.floor() == 0));
    List<Candidate> taken = new ArrayList<>();
    long[] allowances = allowances();
    long[] funds = ledger.costLimitsLeft(item);
    for (Candidate each : ordered) {
      if (allowed(each.cluster(), allowances) >= item.units()
          && (taken.isEmpty() || each.floor() > 0 || !request.frugal() || capped)
          && (request.check() != LayoutRequest.Check.LEDGER || paysFor(each.cluster(), funds))) {
        spend(each.cluster(), item.units(), allowances);
        taken.add(each);
      }
    }
    if (capped) {
      cutShort |= item.profile().domainLimits().size() > 1;
      taken = CappedCopies.most(item, taken);
      taken = request.frugal() ? CappedCopies.fewest(item, taken, term) : taken;
    }
    return accept(Layout.duplicated(Candidate.clusters(taken), item.units(), term));
  }

  /** Takes a copy's cost from the funds, if they all have it. */
  private boolean paysFor(int cluster, long[] funds) {
    List<CostLimit> budgets = item.costLimits();
    for (int b = 0; b < funds.length; b++) {
      if (budgets.get(b).amountOn(item, cluster, item.units()) > funds[b]) {
        return false;
      }
    }
    Arrays.setAll(funds, b -> funds[b] - budgets.get(b).amountOn(item, cluster, item.units()));
    return true;
  }

  private @Nullable Layout place(int total) {
    if (item.divided() && ReplicaBound.of(item, total, candidates) < total) {
      return null;
    }
    long mostUnits = Amounts.UNLIMITED;
    long[] allowances = allowances();
    for (int l = 0; l < allowances.length; l++) {
      Limit limit = limits[l];
      if (candidates.stream().allMatch(each -> limit.covers(each.cluster()))) {
        mostUnits = Math.min(mostUnits, allowances[l]);
      }
    }
    if (mostUnits < total) {
      return null;
    }
    if (item.profile().spreads().isEmpty()) {
      return realise(candidates, total);
    }
    if (item.fitsOneCluster() && item.maxClusters() == 1) {
      return onFirstWithRoom(total);
    }
    long affordable = item.divided() ? total : total == 0 ? Integer.MAX_VALUE : mostUnits / total;
    int mostClusters = (int) Math.min(item.maxClusters(), affordable);
    IntFunction<ClusterSelector> selecting =
        most ->
            new ClusterSelector(
                item, total, most, request.effort(), chosen -> realise(chosen, total));
    if (request.frugal() && !item.divided()) {
      int fewest = item.profile().spreads().stream().mapToInt(Spread::min).max().orElse(1);
      Layout few = selecting.apply(Math.min(fewest, mostClusters)).select(candidates);
      if (few != null) {
        return few;
      }
    }
    ClusterSelector selector = selecting.apply(mostClusters);
    Layout layout = selector.select(acrossDomains(candidates));
    if (layout == null && selector.cutShort()) {
      selector = selecting.apply(mostClusters);
      layout = selector.select(acrossDomains(candidates.stream().sorted(ROOMIEST_FIRST).toList()));
      cutShort |= selector.cutShort();
    }
    return layout;
  }

  private @Nullable Layout onFirstWithRoom(int total) {
    for (Candidate each : candidates) {
      Layout layout =
          each.cap() >= total ? accept(Layout.single(each.cluster(), total, term)) : null;
      if (layout != null) {
        return layout;
      }
    }
    return null;
  }

  /**
   * Where counts by domain matter, each domain's first cluster comes before any domain's second.
   */
  private List<Candidate> acrossDomains(List<Candidate> ordered) {
    if (!item.limitedByDomain() && !item.cappedCopies()) {
      return ordered;
    }
    Map<Long, Integer> seen = new HashMap<>();
    List<List<Candidate>> turns = new ArrayList<>();
    for (Candidate each : ordered) {
      long domains = 0;
      for (DomainReplicaLimits level : item.profile().domainLimits()) {
        domains = domains * level.domains().count() + level.domains().first(each.cluster());
      }
      int turn = seen.merge(domains, 1, Integer::sum);
      if (turn > turns.size()) {
        turns.add(new ArrayList<>());
      }
      turns.get(turn - 1).add(each);
    }
    List<Candidate> result = new ArrayList<>(ordered.size());
    turns.forEach(result::addAll);
    if (item.cappedCopies()) {
      result.sort(Comparator.comparing(each -> !each.resident()));
    }
    return result;
  }

  private @Nullable Layout realise(List<Candidate> chosen, int total) {
    tried++;
    int[] clusters = Candidate.clusters(chosen);
    if (!item.divided()) {
      return accept(Layout.duplicated(clusters, total, term));
    }
    boolean eachGetsOne = item.rigid() && !item.profile().spreads().isEmpty();
    List<Candidate> bounded =
        eachGetsOne
            ? chosen.stream()
                .map(each -> each.within(Math.max(1, each.floor()), each.cap()))
                .toList()
            : chosen;
    int[] counts = divide(bounded, total);
    if (counts != null && !eachGetsOne && missesSpread(Layout.divided(clusters, counts, term))) {
      counts = divide(withSpreadFloors(chosen, counts, total), total);
    }
    return counts == null ? null : accept(Layout.divided(clusters, counts, term));
  }

  private int @Nullable [] divide(List<Candidate> chosen, int total) {
    List<Candidate> bounded = item.rigid() ? chosen : withinLimits(chosen, total);
    int[] counts = divider.divide(bounded, total);
    return counts == null || !item.limitedByDomain()
        ? counts
        : new DomainDivider(item, divider, bounded, total, term, open).divide(counts);
  }

  /** Gives one replica to each cluster that brings a missing domain, those that had some first. */
  private List<Candidate> withSpreadFloors(List<Candidate> chosen, int[] counts, int total) {
    List<Candidate> result = new ArrayList<>(chosen);
    List<Integer> order =
        IntStream.range(0, counts.length)
            .boxed()
            .sorted(
                Comparator.comparing((Integer at) -> chosen.get(at).floor() == 0)
                    .thenComparing(at -> counts[at] == 0))
            .toList();
    for (Spread spread : item.profile().spreads()) {
      BitSet reached = new BitSet();
      result.stream()
          .filter(each -> each.floor() > 0)
          .forEach(
              each -> Arrays.stream(spread.domains().named(each.cluster())).forEach(reached::set));
      for (int at : order) {
        int before = reached.cardinality();
        if (before < item.least(spread, total)) {
          Arrays.stream(spread.domains().named(chosen.get(at).cluster())).forEach(reached::set);
          if (reached.cardinality() > before) {
            result.set(at, chosen.get(at).within(1, chosen.get(at).cap()));
          }
        }
      }
    }
    return result;
  }

  /**
   * Shares out each limit that could bind among its clusters, after their floors: in proportion to
   * what they would get without it, and then in order.
   */
  private List<Candidate> withinLimits(List<Candidate> chosen, int total) {
    long[] allowances = allowances();
    if (Arrays.stream(allowances).allMatch(allowance -> allowance >= total)) {
      return chosen;
    }
    Arrays.setAll(allowances, l -> allowances[l] >= total ? Amounts.UNLIMITED : allowances[l]);
    chosen.forEach(each -> spend(each.cluster(), each.floor(), allowances));
    int[] due = due(chosen, total, allowances);
    IntStream.range(0, due.length)
        .forEach(at -> spend(chosen.get(at).cluster(), due[at], allowances));
    List<Candidate> result = new ArrayList<>();
    for (int at = 0; at < due.length; at++) {
      Candidate each = chosen.get(at);
      int given = each.floor() + due[at];
      int extra =
          (int) Math.max(0, Math.min(each.cap() - given, allowed(each.cluster(), allowances)));
      spend(each.cluster(), extra, allowances);
      result.add(each.within(each.floor(), given + extra));
    }
    return result;
  }

  /** What each would get above its floor without the limits, scaled down to fit them all. */
  private int[] due(List<Candidate> chosen, int total, long[] allowances) {
    int[] wish = request.natural() ? divider.divide(chosen, total) : null;
    if (wish == null) {
      return new int[chosen.size()];
    }
    Arrays.setAll(wish, at -> wish[at] - chosen.get(at).floor());
    for (int l = 0; l < allowances.length; l++) {
      Limit limit = limits[l];
      int[] covered =
          IntStream.range(0, wish.length)
              .filter(at -> limit.covers(chosen.get(at).cluster()))
              .toArray();
      long wished = Arrays.stream(covered).mapToLong(at -> wish[at]).sum();
      long allowed = Math.max(0, allowances[l]);
      for (int i = 0; wished > allowed && i < covered.length; i++) {
        wish[covered[i]] = (int) (wish[covered[i]] * allowed / wished);
      }
    }
    return wish;
  }

  private long[] allowances() {
    long[] allowances = new long[limits.length];
    Arrays.setAll(allowances, l -> ledger.allowance(item, limits[l]));
    return allowances;
  }

  private long allowed(int cluster, long[] allowances) {
    long least = Amounts.UNLIMITED;
    for (int l = 0; l < allowances.length; l++) {
      least = limits[l].covers(cluster) ? Math.min(least, allowances[l]) : least;
    }
    return least;
  }

  private void spend(int cluster, int units, long[] allowances) {
    for (int l = 0; l < allowances.length; l++) {
      allowances[l] -= limits[l].covers(cluster) ? units : 0;
    }
  }

  private @Nullable Layout accept(Layout layout) {
    if (!item.allows(layout, open)) {
      refused = refused == null ? layout : refused;
      cutShort = cutShort || !item.profile().unpruned().isEmpty() || spreadInDoubt(layout);
      return null;
    }
    return switch (request.check()) {
      case LEDGER -> ledger.admit(item, layout);
      case GROUPS -> ledger.groups().accepts(item, layout) ? layout : null;
      case NOTHING -> layout;
    };
  }

  private boolean missesSpread(Layout layout) {
    for (Spread spread : item.profile().spreads()) {
      if (spread.missedBy(item, layout) > 0) {
        cutShort = cutShort || spreadInDoubt(layout);
        return true;
      }
    }
    return false;
  }

  private boolean spreadInDoubt(Layout layout) {
    return item.profile().spreads().stream().anyMatch(spread -> spread.inDoubt(layout));
  }
}
