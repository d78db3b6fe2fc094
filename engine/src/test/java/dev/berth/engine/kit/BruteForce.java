package dev.berth.engine.kit;

import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.verify.Proposal;
import dev.berth.engine.verify.Verifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The best that any plan of a tiny fleet can do, by trying every one against the verifier. */
public final class BruteForce {
  private final Scenario scenario;
  private final List<Workload> workloads;
  private final List<Item> open;
  private final Map<List<Item>, Optional<long[]>> least = new HashMap<>();

  public BruteForce(Scenario scenario) {
    this.scenario = scenario;
    workloads = scenario.fleet().workloads();
    open = new Problem(scenario.fleet(), scenario.rulings(), Catalogue.CONSTRAINTS).movable();
  }

  /**
   * The bindings placed by the best valid plan: the most by priority, and then the oldest. A plan
   * is out if some priority would be more complete with other bindings, or none, placed below it.
   */
  public Set<WorkloadId> bestPlaced() {
    return best().stream().map(item -> item.workload().id()).collect(Collectors.toSet());
  }

  /** How many those are, for each priority that has bindings to decide. */
  public List<Integer> bestCounts() {
    int[] merit = merit(best());
    return deciding().stream().map(Item::tier).distinct().map(tier -> merit[tier]).toList();
  }

  /**
   * The cost of the cheapest valid plan that is admitted, if it is below the limit; else the limit.
   */
  public double cheapestBelow(
      double limit, Predicate<List<Proposal>> admitted, ToDoubleFunction<List<Proposal>> cost) {
    List<List<Proposal>> choices = new ArrayList<>();
    unchanged().forEach(each -> choices.add(new ArrayList<>(List.of(each))));
    for (Item item : open) {
      layouts(item, 0).stream()
          .filter(layout -> counts(item, layout))
          .forEach(
              layout ->
                  choices
                      .get(item.index())
                      .add(new Proposal(item.workload(), layout, true, List.of())));
    }
    Stream<List<Proposal>> plans = Stream.of(List.of());
    for (List<Proposal> own : choices) {
      plans =
          plans.flatMap(
              plan ->
                  own.stream().map(next -> Stream.concat(plan.stream(), Stream.of(next)).toList()));
    }
    return plans
        .filter(plan -> admitted.test(plan) && cost.applyAsDouble(plan) < limit)
        .filter(plan -> Verifier.ofBatch(scenario.fleet(), scenario.rulings(), plan).isEmpty())
        .mapToDouble(cost)
        .min()
        .orElse(limit);
  }

  private static boolean counts(Item item, List<Share> layout) {
    long total = layout.stream().mapToLong(Share::replicas).sum();
    return !layout.isEmpty()
        && (!item.divided() || (total >= item.minUnits() && total <= item.units()));
  }

  private List<Item> deciding() {
    return open.stream().filter(item -> item.role() == Item.Role.OPEN).toList();
  }

  private List<Item> best() {
    List<Item> deciding = deciding();
    List<List<Item>> choices =
        IntStream.range(0, 1 << deciding.size())
            .mapToObj(
                mask ->
                    deciding.stream()
                        .filter(item -> (mask >> deciding.indexOf(item) & 1) == 1)
                        .toList())
            .sorted(Comparator.comparing(this::merit, Arrays::compare).reversed())
            .toList();
    return choices.stream()
        .filter(placed -> leastLacking(placed).isPresent())
        .filter(placed -> choices.stream().noneMatch(other -> moreComplete(other, placed)))
        .findFirst()
        .orElseThrow();
  }

  /** Whether it is more complete in the tiers in which both place the same bindings. */
  private boolean moreComplete(List<Item> other, List<Item> placed) {
    int same =
        deciding().stream()
            .filter(item -> other.contains(item) != placed.contains(item))
            .mapToInt(Item::tier)
            .min()
            .orElse(0);
    long[] own = leastLacking(placed).orElseThrow();
    return Arrays.stream(own, 0, same).sum() > 0
        && leastLacking(other)
            .filter(theirs -> Arrays.compare(theirs, 0, same, own, 0, same) < 0)
            .isPresent();
  }

  /**
   * The copies and replicas left out, by tier, in the most complete valid plan that places these.
   */
  private Optional<long[]> leastLacking(List<Item> placed) {
    if (!least.containsKey(placed)) {
      least.put(placed, Optional.empty());
      explore(placed, 0, unchanged(), new long[open.size()]);
    }
    return least.getOrDefault(placed, Optional.empty());
  }

  private int[] merit(List<Item> placed) {
    int[] merit = new int[2 * open.size()];
    placed.forEach(
        item -> {
          merit[item.tier()]++;
          merit[open.size() + item.rank()] = 1;
        });
    return merit;
  }

  private List<Proposal> unchanged() {
    return workloads.stream()
        .map(each -> new Proposal(each, each.clusters(), false, List.of()))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private void explore(List<Item> placed, int next, List<Proposal> plan, long[] lacking) {
    if (leastLacking(placed).filter(best -> Arrays.compare(lacking, best) >= 0).isPresent()) {
      return;
    }
    if (next == open.size()) {
      if (Verifier.ofBatch(scenario.fleet(), scenario.rulings(), plan).isEmpty()) {
        least.put(placed, Optional.of(lacking));
      }
      return;
    }
    Item item = open.get(next);
    plan.set(item.index(), unchanged().get(item.index()));
    if (item.role() == Item.Role.OPEN && !placed.contains(item)) {
      explore(placed, next + 1, plan, lacking);
      return;
    }
    for (List<Share> layout : layouts(item, 0)) {
      long total = layout.stream().mapToLong(Share::replicas).sum();
      if (counts(item, layout)) {
        plan.set(item.index(), new Proposal(item.workload(), layout, true, List.of()));
        long[] more = lacking.clone();
        if (item.tier() < open.get(open.size() - 1).tier()) {
          more[item.tier()] += item.divided() ? item.units() - total : skipped(item, layout);
        }
        explore(placed, next + 1, plan, more);
      }
    }
  }

  private long skipped(Item item, List<Share> layout) {
    List<String> names = scenario.fleet().clusters().stream().map(Cluster::name).toList();
    return IntStream.range(0, item.fanOut() ? item.profile().terms().size() : 0)
        .filter(
            term ->
                layout.stream()
                    .allMatch(share -> item.eligible(term, names.indexOf(share.cluster()))))
        .map(term -> item.eligible(term).length - layout.size())
        .min()
        .orElse(0);
  }

  private List<List<Share>> layouts(Item item, int from) {
    if (from == scenario.fleet().clusters().size()) {
      return List.of(List.of());
    }
    List<List<Share>> layouts = new ArrayList<>();
    int whole = item.workload().needs().wholeSet() ? 0 : item.units();
    boolean eligible =
        IntStream.range(0, item.profile().terms().size())
            .anyMatch(term -> item.eligible(term, from));
    for (List<Share> rest : layouts(item, from + 1)) {
      layouts.add(rest);
      for (int replicas = item.divided() ? 1 : whole; eligible && replicas <= whole; replicas++) {
        layouts.add(
            Stream.concat(
                    Stream.of(new Share(scenario.fleet().clusters().get(from).name(), replicas)),
                    rest.stream())
                .toList());
      }
    }
    return layouts;
  }
}
