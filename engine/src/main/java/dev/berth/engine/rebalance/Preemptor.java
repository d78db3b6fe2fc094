package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Gang;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.search.Booking;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Fits items by stopping the fewest, lowest workloads, where no move makes room. */
final class Preemptor {
  private static final int CLUSTERS_TRIED = 24;

  private final RebalancePlan working;
  private final EjectionTargets ejectionTargets;

  private final Relocator relocator;
  private final Rulings rulings;
  private final boolean later;

  /**
   * @param later whether to count on those that may not be stopped yet
   */
  Preemptor(RebalancePlan working, Relocator relocator, boolean later) {
    this.relocator = relocator;
    this.later = later;
    this.working = working;
    rulings = working.problem().rulings();
    ejectionTargets = new EjectionTargets(working, relocator);
  }

  boolean entitled(List<Item> items) {
    return !working.budget().noDowntime()
        && items.stream().allMatch(item -> rulings.binds(item.workload(), Verdict.Preempt.class));
  }

  /** Places items that go together, a gang's on several clusters if need be. */
  boolean place(List<Item> items, String reason, Rounds rounds) {
    boolean gathered = items.stream().anyMatch(Item::inHardGroup);
    BooleanSupplier apart =
        () ->
            rounds.memberByMember(
                items,
                one ->
                    relocator.relay(one, Relocator.Latitude.ANY, reason)
                        || fit(one, reason, rounds::allowPartOfGang));
    // Members that may be apart first use the room that is free, so that fewer are stopped.
    return (!gathered && apart.getAsBoolean())
        || fit(items, reason, rounds::allow)
        || (gathered && apart.getAsBoolean());
  }

  /**
   * Of the ways that are accepted, takes the one whose highest victim is lowest, then the fewest.
   */
  private boolean fit(List<Item> items, String reason, BooleanSupplier accepted) {
    int mark = working.mark();
    List<Booking> best = List.of();
    long[] least = {Long.MAX_VALUE};
    int tried = 0;
    for (int cluster : ejectionTargets.clusters(items, () -> 1)) {
      if (tried < CLUSTERS_TRIED
          && ejectionTargets.land(items, cluster, Relocator.Latitude.ANY, reason, true)) {
        tried++;
        List<Item> victims = stopLowest(items);
        long[] harm = {
          victims.isEmpty() ? Long.MAX_VALUE : lastStartAmongSpared(victims),
          victims.stream().mapToLong(Item::priority).max().orElse(Long.MAX_VALUE),
          victims.size(),
          working.budgetUse().restarts(),
          victims.stream().mapToLong(Item::priority).sum(),
          working.budgetUse().displaced()
        };
        if (Arrays.compare(harm, least) < 0 && accepted.getAsBoolean()) {
          least = harm;
          best = working.since(mark);
        }
      }
      working.undo(mark);
    }
    working.apply(best);
    return !best.isEmpty();
  }

  /** Those that started first are likely the first that may be stopped. */
  private long lastStartAmongSpared(List<Item> victims) {
    return victims.stream()
        .filter(item -> later && rulings.binds(item.workload(), Verdict.Unpreemptible.class))
        .map(item -> Objects.requireNonNullElse(item.workload().lastMoved(), Instant.EPOCH))
        .mapToLong(Instant::toEpochMilli)
        .max()
        .orElse(Long.MIN_VALUE);
  }

  private boolean spared(Item item) {
    for (Verdict verdict : rulings.binding(item.workload())) {
      if (verdict instanceof Verdict.Unpreemptible spared && !(later && spared.temporary())) {
        return true;
      }
    }
    return false;
  }

  /** Stops workloads up to the lowest priority that is enough; empty if none is. */
  private List<Item> stopLowest(List<Item> items) {
    Shortage shortage = Shortage.of(working, items);
    if (shortage.none()) {
      return List.of();
    }
    int own = items.stream().mapToInt(Item::priority).min().orElseThrow();
    List<List<Item>> candidates =
        shortage.clusters(items, working.clusterCount()).stream()
            .boxed()
            .flatMap(cluster -> working.on(cluster).stream())
            .filter(working::mobile)
            .map(working::component)
            .distinct()
            .filter(component -> !component.equals(working.component(items.get(0))))
            .map(
                component ->
                    component.members().stream()
                        .filter(member -> working.layout(member).size() > 0)
                        .toList())
            .filter(
                component ->
                    component.stream()
                        .allMatch(member -> member.priority() < own && stoppable(member)))
            .filter(component -> Shortage.mended(relief(shortage, component)) > 0)
            .toList();
    for (int ceiling :
        candidates.stream().mapToInt(Preemptor::priority).distinct().sorted().toArray()) {
      List<List<Item>> within =
          candidates.stream().filter(component -> priority(component) <= ceiling).toList();
      if (Shortage.mended(relief(shortage, within.stream().flatMap(List::stream).toList())) >= 1) {
        return stopFewest(items, new ArrayList<>(within));
      }
    }
    return List.of();
  }

  /** A group is stopped whole or not at all. */
  private boolean stoppable(Item item) {
    return working.mobile(item)
        && working.limits().mayStop(item)
        && !spared(item)
        && Stream.ofNullable(item.gang())
            .flatMap(gang -> gang.members().stream())
            .allMatch(peer -> working.mobile(peer) || !Gang.stops(peer, Layout.NOWHERE))
        && item.groups().stream()
            .filter(group -> group.hard() && group.together())
            .flatMap(group -> group.members().stream())
            .allMatch(peer -> working.mobile(peer) || working.layout(peer).size() == 0);
  }

  private List<Item> stopFewest(List<Item> items, List<List<Item>> candidates) {
    List<List<Booking>> stopped = new ArrayList<>();
    while (!Shortage.of(working, items).none()) {
      if (candidates.isEmpty()) {
        return List.of();
      }
      Shortage shortage = Shortage.of(working, items);
      List<Item> component =
          Collections.max(
              candidates,
              Comparator.comparingDouble(
                      (List<Item> each) -> Shortage.mended(relief(shortage, each)) / each.size())
                  .thenComparingLong(each -> -(long) priority(each))
                  .thenComparingLong(each -> -each.stream().filter(working::costsARestart).count())
                  .thenComparingDouble(each -> -Shortage.surplus(relief(shortage, each)))
                  .thenComparingInt(each -> each.get(0).rank()));
      candidates.remove(component);
      stopped.add(component.stream().map(working::booking).toList());
      working.apply(component.stream().map(member -> new Booking(member, Layout.NOWHERE)).toList());
    }
    List<Item> victims = new ArrayList<>();
    for (List<Booking> component : stopped) {
      int mark = working.mark();
      working.apply(component);
      if (!Shortage.of(working, items).none()) {
        working.undo(mark);
        component.forEach(booking -> victims.add(booking.item()));
      }
    }
    return victims;
  }

  private double[] relief(Shortage shortage, List<Item> leaving) {
    double[] relief = new double[shortage.rows().length];
    for (Item item : leaving) {
      Layout layout = working.layout(item);
      for (int i = 0; i < layout.size(); i++) {
        shortage.addRelief(item, layout.clusters()[i], layout.units()[i], relief);
      }
    }
    return relief;
  }

  private static int priority(List<Item> component) {
    return component.stream().mapToInt(Item::priority).max().orElseThrow();
  }
}
