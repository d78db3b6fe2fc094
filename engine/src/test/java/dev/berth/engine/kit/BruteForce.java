package dev.berth.engine.kit;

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
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The best that any plan of a tiny fleet can do, by trying every one against the verifier. */
public final class BruteForce {
  private final Scenario scenario;
  private final List<Workload> workloads;
  private final List<Item> open;

  public BruteForce(Scenario scenario) {
    this.scenario = scenario;
    workloads = scenario.fleet().workloads();
    open = new Problem(scenario.fleet(), scenario.rulings()).movable();
  }

  /** The bindings placed by the best valid plan: the most by priority, and then the oldest. */
  public Set<WorkloadId> bestPlaced() {
    List<Item> deciding = open.stream().filter(item -> item.role() == Item.Role.OPEN).toList();
    return IntStream.range(0, 1 << deciding.size())
        .mapToObj(
            mask ->
                deciding.stream()
                    .filter(item -> (mask >> deciding.indexOf(item) & 1) == 1)
                    .toList())
        .sorted(Comparator.comparing(this::merit, Arrays::compare).reversed())
        .filter(placed -> completes(placed, 0, unchanged()))
        .findFirst()
        .orElseThrow()
        .stream()
        .map(item -> item.workload().id())
        .collect(Collectors.toSet());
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

  private boolean completes(List<Item> placed, int next, List<Proposal> plan) {
    if (next == open.size()) {
      return Verifier.violations(scenario.fleet(), scenario.rulings(), plan).isEmpty();
    }
    Item item = open.get(next);
    plan.set(item.index(), unchanged().get(item.index()));
    if (item.role() == Item.Role.OPEN && !placed.contains(item)) {
      return completes(placed, next + 1, plan);
    }
    for (List<Share> layout : layouts(item, 0)) {
      long total = layout.stream().mapToLong(Share::replicas).sum();
      if (!item.divided() || (total >= item.minUnits() && total <= item.units())) {
        plan.set(item.index(), new Proposal(item.workload(), layout, true, List.of()));
        if (!layout.isEmpty() && completes(placed, next + 1, plan)) {
          return true;
        }
      }
    }
    return false;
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
