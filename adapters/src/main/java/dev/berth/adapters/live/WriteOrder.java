package dev.berth.adapters.live;

import dev.berth.adapters.loop.Store;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Orders a batch so that it is valid wherever it is cut off. Higher priorities go first, and a
 * write waits for each one that frees what it takes.
 */
final class WriteOrder {
  /** Stands for quotas and limits, which count a binding's total. */
  private static final String TOTAL = "";

  /**
   * One write.
   *
   * @param leaving whether it only gives up what the binding is to leave, to open a ring
   */
  record Step(Store.Write write, boolean leaving) {}

  /** Writes that go one after another: a lone binding's, or those of groups that overlap. */
  static final class Chain {
    final List<Step> steps;
    final Set<String> frees = new HashSet<>();
    final Set<String> takes = new HashSet<>();

    Chain(List<Step> steps) {
      this.steps = steps;
      for (Step step : steps) {
        Map<String, Long> growth = growth(step.write.decision());
        growth.put(TOTAL, growth.values().stream().mapToLong(Long::longValue).sum());
        growth.forEach(
            (key, units) -> {
              if (units < 0) {
                frees.add(key);
              } else if (units > 0 && !step.leaving) {
                takes.add(key);
              }
            });
      }
    }

    int priority() {
      return steps.stream().mapToInt(step -> step.write.decision().priority()).max().orElseThrow();
    }
  }

  private final List<List<Chain>> rounds = new ArrayList<>();
  private final Map<String, Resources> free = new HashMap<>();
  private int booked;

  private WriteOrder(List<Cluster> clusters) {
    clusters.forEach(cluster -> free.put(cluster.name(), cluster.free()));
  }

  /** The chains of a round may be written side by side, once the round before is over. */
  static List<List<Chain>> of(List<Store.Write> writes, List<Cluster> clusters) {
    WriteOrder order = new WriteOrder(clusters);
    List<Chain> left =
        grouped(writes).stream()
            .map(WriteOrder::chain)
            .sorted(
                Comparator.comparingInt(Chain::priority)
                    .reversed()
                    .thenComparing(chain -> chain.takes.isEmpty() && chain.frees.isEmpty()))
            .collect(Collectors.toList());
    while (!left.isEmpty()) {
      Set<Chain> first = highestPriority(left);
      left.removeIf(first::contains);
      order.schedule(new ArrayList<>(first));
    }
    return order.rounds;
  }

  /** How many units each cluster gains. A copy that runs no pods counts too, for its group. */
  private static Map<String, Long> growth(Decision decision) {
    Map<String, Long> growth = new HashMap<>();
    if (decision.changed()) {
      Needs needs = decision.workload().needs();
      for (Share share : decision.clusters()) {
        growth.merge(
            share.cluster(), (long) Math.max(1, needs.unitsOf(share.replicas())), Long::sum);
      }
      for (Share share : decision.workload().clusters()) {
        growth.merge(
            share.cluster(), (long) -Math.max(1, needs.unitsOf(share.replicas())), Long::sum);
      }
    }
    return growth;
  }

  private static List<List<Store.Write>> grouped(List<Store.Write> writes) {
    Map<Object, List<Store.Write>> members = new HashMap<>();
    for (Store.Write write : writes) {
      write
          .groups()
          .forEach(group -> members.computeIfAbsent(group, first -> new ArrayList<>()).add(write));
    }
    Set<WorkloadId> taken = new HashSet<>();
    List<List<Store.Write>> all = new ArrayList<>();
    for (Store.Write first : writes) {
      if (taken.add(first.id())) {
        List<Store.Write> together = new ArrayList<>(List.of(first));
        for (int at = 0; at < together.size(); at++) {
          for (Object group : together.get(at).groups()) {
            Objects.requireNonNullElse(members.remove(group), List.<Store.Write>of()).stream()
                .filter(peer -> taken.add(peer.id()))
                .forEach(together::add);
          }
        }
        all.add(together);
      }
    }
    return all;
  }

  /** The widest goes first, since a member may add only the clusters that its group has. */
  private static Chain chain(List<Store.Write> members) {
    if (members.size() == 1) {
      return new Chain(List.of(new Step(members.get(0), false)));
    }
    // With no cluster's room known, members that trade places never pass for fitting.
    WriteOrder inner = new WriteOrder(List.of());
    inner.schedule(
        members.stream()
            .sorted(Comparator.comparingInt(write -> -write.decision().clusters().size()))
            .map(write -> new Chain(List.of(new Step(write, false))))
            .collect(Collectors.toList()));
    return new Chain(
        inner.rounds.stream().flatMap(List::stream).flatMap(each -> each.steps.stream()).toList());
  }

  /** Those of the highest priority, and all that they may rely on. */
  private static Set<Chain> highestPriority(List<Chain> left) {
    int highest = left.get(0).priority();
    Set<Chain> first = new LinkedHashSet<>();
    Set<String> wanted = new HashSet<>();
    for (int before = -1; first.size() > before; ) {
      before = first.size();
      for (Chain chain : left) {
        if ((chain.priority() == highest || !Collections.disjoint(wanted, chain.frees))
            && first.add(chain)) {
          wanted.addAll(chain.takes);
        }
      }
    }
    return first;
  }

  private void schedule(List<Chain> left) {
    Map<String, Integer> freers = new HashMap<>();
    left.forEach(chain -> chain.frees.forEach(key -> freers.merge(key, 1, Integer::sum)));
    while (!left.isEmpty()) {
      List<Chain> round =
          left.stream()
              .filter(
                  chain ->
                      chain.takes.stream()
                          .allMatch(
                              key ->
                                  freers.getOrDefault(key, 0)
                                      <= (chain.frees.contains(key) ? 1 : 0)))
              .toList();
      round = round.isEmpty() ? withRoom(left) : round;
      round = round.isEmpty() ? List.of(opening(left)) : round;
      round.forEach(chain -> chain.frees.forEach(key -> freers.merge(key, -1, Integer::sum)));
      left.removeAll(new HashSet<>(round));
      rounds.add(round);
    }
  }

  /** Of chains that wait for each other, those that need not: there is room for them as it is. */
  private List<Chain> withRoom(List<Chain> ring) {
    for (; booked < rounds.size(); booked++) {
      rounds.get(booked).forEach(chain -> book(chain, free, true));
    }
    Map<String, Resources> room = new HashMap<>(free);
    List<Chain> round = new ArrayList<>();
    for (Chain chain : ring) {
      Map<String, Resources> after = new HashMap<>(room);
      if (!chain.frees.isEmpty() && !chain.takes.contains(TOTAL) && book(chain, after, false)) {
        room = after;
        round.add(chain);
      }
    }
    return round;
  }

  /** Whether all that it takes was there. */
  private static boolean book(Chain chain, Map<String, Resources> room, boolean credit) {
    boolean fits = true;
    Set<WorkloadId> credited = new HashSet<>();
    for (Step step : chain.steps) {
      boolean credits = credit && credited.add(step.write.id());
      Resources unit = step.write.workload().requests();
      for (Map.Entry<String, Long> each : growth(step.write.decision()).entrySet()) {
        boolean takes = each.getValue() > 0 && !step.leaving;
        if (takes || (credits && each.getValue() < 0 && chain.frees.contains(each.getKey()))) {
          Resources rest =
              room.computeIfPresent(
                  each.getKey(), (name, was) -> was.minus(unit.times(each.getValue())));
          fits &= rest != null && unit.names().stream().allMatch(name -> rest.amount(name) >= 0);
        }
      }
    }
    return fits;
  }

  /** In a true ring one has to let go first: the least important, which then frees nothing more. */
  private static Chain opening(List<Chain> ring) {
    Chain last =
        ring.stream()
            .filter(chain -> !chain.frees.isEmpty())
            .min(Comparator.comparingInt(Chain::priority))
            .orElseThrow();
    last.frees.clear();
    return new Chain(
        last.steps.stream()
            .filter(
                step ->
                    !step.leaving
                        && step.write.decision().changed()
                        && step.write.workload().running())
            .map(step -> new Step(step.write, true))
            .toList());
  }
}
