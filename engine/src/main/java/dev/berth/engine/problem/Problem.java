package dev.berth.engine.problem;

import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Parallel;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.QueueTurn;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Scope;
import dev.berth.engine.verdict.ShareCaps;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.verdict.Verdict.GroupKey;
import dev.berth.engine.verify.Proposal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A fleet and its rulings, numbered and shared out for the solver. */
public final class Problem {
  private record ProfileKey(
      Placement placement, ResourceType type, boolean runsPods, List<Verdict> own) {}

  private record RuledItem(Item item, List<Verdict> verdicts) {}

  private final Fleet fleet;
  private final Rulings rulings;
  private final Constraints constraints;
  private final ClusterIndex clusterIndex;
  private final List<Item> items = new ArrayList<>();
  private final List<Group> groups = new ArrayList<>();
  private final List<Gang> gangs;
  private final Verdict.@Nullable Admission admission;
  private final List<Item> movable;
  private final List<Integer> priorities = new ArrayList<>();
  private final Supply supply;
  private final Tariff tariff;
  private final SpreadCounts spreadCounts;
  private final BesideCounts besideCounts;
  private final boolean hasAnyPreference;
  private final List<UnenforcedRule> softRules;

  /** The problem of an operation. Its {@link #rulings} are those within the scope. */
  public Problem(Fleet fleet, Rulings rulings, Scope scope, Constraints constraints) {
    this(fleet, rulings.within(scope), constraints);
  }

  public Problem(Fleet fleet, Rulings given, Constraints constraints) {
    this.constraints = constraints;
    this.fleet = fleet;
    rulings = new ShareCaps(fleet, given).rulings();
    clusterIndex = new ClusterIndex(fleet.clusters());
    Demands demands = new Demands(fleet.workloads(), clusterIndex, rulings);
    Map<ProfileKey, Profile> profiles = new ConcurrentHashMap<>();
    Map<GroupKey, Group> groupsByKey = new HashMap<>();
    Map<String, List<Item>> joined = new HashMap<>();
    Profile unruled = new Profile(List.of(), false, clusterIndex, constraints);
    List<Sizing> sizings = fleet.workloads().stream().map(demands::of).toList();
    List<RuledItem> ruled =
        Parallel.stream(IntStream.range(0, sizings.size()).boxed().toList())
            .map(index -> item(index, sizings.get(index), profiles, unruled))
            .toList();
    Map<Item, Verdict.Gang> gangMembers = new LinkedHashMap<>();
    for (RuledItem each : ruled) {
      Item item = each.item();
      Optional.ofNullable(Prevailing.gang(each.verdicts()))
          .ifPresent(gang -> gangMembers.put(item, gang));
      items.add(item);
      join(item, each.verdicts(), groupsByKey);
      item.joined()
          .forEach(group -> joined.computeIfAbsent(group, first -> new ArrayList<>()).add(item));
      if (item.role() == Item.Role.GROWING && !canGrow(item)) {
        item.fix();
      }
    }
    admission = Prevailing.admission(rulings);
    movable =
        inQueueOrder(Parallel.stream(items).filter(item -> item.role() != Item.Role.FIXED))
            .toList();
    for (int rank = 0; rank < movable.size(); rank++) {
      Item item = movable.get(rank);
      if (priorities.isEmpty() || priorities.get(priorities.size() - 1) != item.priority()) {
        priorities.add(item.priority());
      }
      item.enqueue(rank, priorities.size() - 1);
    }
    gangs = Gang.of(gangMembers);
    supply = new Supply(clusterIndex, demands, items, rulings, constraints);
    tariff = new Tariff(rulings, items, clusterIndex, supply);
    spreadCounts = new SpreadCounts(items, joined, rulings, clusterIndex);
    besideCounts = new BesideCounts(items, joined, rulings, clusterIndex);
    hasAnyPreference =
        tariff.any()
            || !rulings.fleetWide(Verdict.Balance.class).isEmpty()
            || !rulings.fleetWide(Verdict.Headroom.class).isEmpty()
            || groups.stream().anyMatch(group -> !group.hard())
            || movable.stream().anyMatch(item -> item.profile().hasPreferences());
    softRules =
        rulings.softRules().stream()
            .map(rule -> new UnenforcedRule(this, rule, ShareCaps::lifted))
            .toList();
  }

  private Stream<Item> inQueueOrder(Stream<Item> some) {
    return some.map(
            item -> Map.entry(QueueTurn.of(item.workload(), item.priority(), admission), item))
        .sorted(Map.Entry.comparingByKey())
        .map(Map.Entry::getValue);
  }

  private RuledItem item(
      int index, Sizing sizing, Map<ProfileKey, Profile> profiles, Profile unruled) {
    Workload workload = fleet.workloads().get(index);
    List<Verdict> verdicts = rulings.binding(workload);
    List<Verdict> own = new ArrayList<>(rulings.on(workload));
    own.removeIf(verdict -> !Profile.reads(verdict));
    boolean runsPods = workload.needs().runsPods();
    Profile profile =
        workload.hasPlacement()
            ? profiles.computeIfAbsent(
                new ProfileKey(workload.placement(), workload.type(), runsPods, own),
                key -> new Profile(verdicts, runsPods, clusterIndex, constraints))
            : unruled;
    // There may be a preference for each cluster, and only the profile reads them.
    List<Verdict> others =
        verdicts.stream().filter(verdict -> !(verdict instanceof Verdict.Prefer)).toList();
    Layout current = layoutOf(workload, workload.clusters());
    return new RuledItem(
        new Item(index, workload, others, profile, sizing, current, clusterIndex), others);
  }

  private void join(Item item, List<Verdict> verdicts, Map<GroupKey, Group> groupsByKey) {
    for (Verdict verdict : verdicts) {
      if (verdict instanceof Verdict.Member member) {
        Group group =
            groupsByKey.computeIfAbsent(
                member.key(),
                key -> {
                  groups.add(
                      new Group(groups.size(), member, clusterIndex.domains(member.topology())));
                  return groups.get(groups.size() - 1);
                });
        if (!item.groups().contains(group)) {
          item.groups().add(group);
          group.members().add(item);
        }
      }
    }
  }

  /** A duplicate that has drifted is left exactly as it is. */
  private static boolean canGrow(Item item) {
    int term = termOfCurrent(item);
    return term != Layout.UNPLACED && item.eligible(term).length > item.current().size();
  }

  /**
   * The term under which what the item runs now keeps its own verdicts, or {@link Layout#UNPLACED}.
   */
  public static int termOfCurrent(Item item) {
    int terms = item.profile().terms().size();
    for (int step = 0;
        step < terms && item.current().size() == item.workload().clusters().size();
        step++) {
      int term = (item.firstTerm() + step) % terms;
      if (item.allows(item.current().under(term), cluster -> false)) {
        return term;
      }
    }
    return Layout.UNPLACED;
  }

  /** The shares as an unplaced layout, less any on clusters that are not in the fleet. */
  public Layout layoutOf(Workload workload, List<Share> shares) {
    if (shares.isEmpty()) {
      return Layout.NOWHERE;
    }
    int[] clusters = new int[shares.size()];
    int[] units = new int[shares.size()];
    for (int i = 0; i < clusters.length; i++) {
      clusters[i] = clusterIndex.indexOf(shares.get(i).cluster());
      units[i] = clusters[i] < 0 ? -1 : workload.needs().unitsOf(shares.get(i).replicas());
    }
    return Layout.of(clusters, units, Layout.UNPLACED);
  }

  /** The entries of {@code spec.clusters} for a layout. */
  public List<Share> sharesOf(Item item, Layout layout) {
    if (!layout.placed()) {
      return item.workload().clusters();
    }
    List<Share> shares = new ArrayList<>(layout.size());
    for (int i = 0; i < layout.size(); i++) {
      int replicas = item.workload().needs().wholeSet() ? 0 : layout.units()[i];
      shares.add(new Share(clusterIndex.cluster(layout.clusters()[i]).name(), replicas));
    }
    List<Share> stored = item.workload().clusters();
    return stored.size() == shares.size() && new HashSet<>(stored).containsAll(shares)
        ? stored
        : List.copyOf(shares);
  }

  /** The item as it would be under other verdicts or needs, to ask a ledger "what if". */
  public Item variant(
      Item item, Workload workload, List<Verdict> verdicts, Predicate<Reason> applies) {
    Profile profile = new Profile(verdicts, workload.needs().runsPods(), clusterIndex, constraints);
    Item variant =
        new Item(
            item.index(), workload, verdicts, profile, item.sizing(), item.current(), clusterIndex);
    variant.bind(item.limits().only(limit -> applies.test(limit.reason())));
    item.costLimits().stream().filter(limit -> applies.test(limit.reason())).forEach(variant::bind);
    item.groups().stream()
        .filter(group -> applies.test(group.verdict().reason()))
        .forEach(variant.groups()::add);
    Gang gang = item.gang();
    if (gang != null && applies.test(gang.verdict().reason())) {
      variant.bind(gang);
    }
    return variant;
  }

  public Fleet fleet() {
    return fleet;
  }

  public Rulings rulings() {
    return rulings;
  }

  public Constraints constraints() {
    return constraints;
  }

  public ClusterIndex clusterIndex() {
    return clusterIndex;
  }

  public List<UnenforcedRule> softRules() {
    return softRules;
  }

  /** What the layout pays for the soft verdicts on that one binding, in the rules' own unit. */
  public double ownPenalty(Item item, Layout layout) {
    double sum = 0;
    for (UnenforcedRule rule : softRules) {
      sum += rule.mode().penalty() * constraints.ownBreach(rule, item, layout);
    }
    return sum;
  }

  /**
   * The items that can be blamed for a breach that they share, the last of them first of all: what
   * the plan leaves alone, then what it changes, each by priority and age.
   */
  public List<Item> inOrderOfBlame(Ledger plan) {
    return inQueueOrder(
            items.stream().filter(item -> item.workload().hasPlacement() && !item.finished()))
        .sorted(
            Comparator.comparing(
                (Item item) -> !plan.layout(item).under(Layout.UNPLACED).sameAs(item.current())))
        .toList();
  }

  public Tariff tariff() {
    return tariff;
  }

  public Supply supply() {
    return supply;
  }

  /** One for each of the fleet's workloads, in the same order. */
  public List<Item> items() {
    return items;
  }

  /** The items that a plan may change, by priority and then age. */
  public List<Item> movable() {
    return movable;
  }

  /** The priority of each tier, highest first. */
  public List<Integer> priorities() {
    return priorities;
  }

  public List<Group> groups() {
    return groups;
  }

  public List<Gang> gangs() {
    return gangs;
  }

  /** Null if a plan places the most bindings, and the older only among equals. */
  public Verdict.@Nullable Admission admission() {
    return admission;
  }

  /** A copy of the counts before the plan. */
  public SpreadCounts spreadCounts() {
    return spreadCounts.copy();
  }

  /** A copy of the counts before the plan. */
  public BesideCounts besideCounts() {
    return besideCounts.copy();
  }

  /** Whether any rule prefers one valid plan to another. */
  public boolean hasAnyPreference() {
    return hasAnyPreference;
  }

  /** The nodes that a layout takes, in the verifier's terms. */
  public List<Proposal.Seating> seatingsOf(Layout layout) {
    return layout.seats().stream()
        .map(
            seat ->
                new Proposal.Seating(
                    clusterIndex().cluster(seat.cluster()).name(),
                    Objects.requireNonNull(supply().pool(seat.cluster())).original(seat.node()),
                    seat.part(),
                    seat.count()))
        .toList();
  }
}
