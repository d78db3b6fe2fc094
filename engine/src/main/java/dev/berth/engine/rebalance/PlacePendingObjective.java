package dev.berth.engine.rebalance;

import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Progress;
import dev.berth.engine.problem.Item;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The goal place-pending: priority by priority, with free room, then moves, then preemption. */
final class PlacePendingObjective implements Objective {
  /** While others wait, room to spare is worth having. */
  private static final EjectionChains.Style AMPLE = new EjectionChains.Style(0.5, 0, true);

  private final WorkingPlan working;
  private final Fitting fitting;
  private final Preemptor preemptor;
  private final Repacking repacking;
  private final Function<Item, String> reason;
  private final Progress progress;
  private final int total;

  PlacePendingObjective(
      WorkingPlan working,
      Fitting fitting,
      Function<Item, String> reason,
      SplittableRandom random,
      PlanOptions options) {
    this.working = working;
    this.fitting = fitting;
    this.reason = reason;
    progress = options.progress();
    preemptor = new Preemptor(working, fitting.relocator());
    total = (int) pending().count();
    repacking = new Repacking(working, fitting, random, options.solver());
  }

  @Override
  public String measure() {
    return "bindings pending";
  }

  @Override
  public double figure() {
    return (double) pending().count();
  }

  /** No other goal leaves anything without a layout, so there is nothing to guard. */
  @Override
  public double cost() {
    return 0;
  }

  private Stream<Item> pending() {
    return working.problem().movable().stream().filter(working::pending);
  }

  @Override
  public void routine(MoveAcceptor acceptor) {
    useFreeRoom(pending().toList(), acceptor);
  }

  @Override
  public List<Item> remaining(boolean limited) {
    return pending().toList();
  }

  @Override
  public String obstacle() {
    return "no move makes room for it";
  }

  @Override
  public boolean movesTheRemaining() {
    return false;
  }

  @Override
  public void pursue(MoveAcceptor acceptor) {
    Collection<List<Item>> tiers =
        working.problem().movable().stream()
            .collect(Collectors.groupingBy(Item::tier, TreeMap::new, Collectors.toList()))
            .values();
    for (List<Item> tier : tiers) {
      useFreeRoom(tier, acceptor);
      int moves = working.budgetUse().moves();
      if (!acceptor.stop() && tier.stream().anyMatch(working::pending)) {
        boolean hopeful = makeRoom(tier, acceptor);
        if (hopeful || working.budgetUse().moves() > moves) {
          repacking.run(tier, acceptor);
        }
        preempt(tier, acceptor);
      }
      progress.improved(Math.max(0, total - (int) figure()), total);
    }
  }

  private List<List<Item>> waiting(List<Item> items) {
    return fitting.byComponent(items.stream().filter(working::pending));
  }

  private void useFreeRoom(List<Item> items, MoveAcceptor acceptor) {
    // One of the solver's layouts may need the room that another frees.
    for (boolean gained = true; gained; ) {
      gained = false;
      for (List<Item> component : waiting(items)) {
        MoveAcceptor.Trial trial = acceptor.beginRoutine();
        gained |= acceptor.settle(trial, fitting.adopt(component, reason));
      }
    }
    for (List<Item> component : waiting(items)) {
      if (!relay(component, acceptor) && divisible(component)) {
        component.forEach(member -> relay(List.of(member), acceptor));
      }
    }
  }

  /** A preempted group comes back whole or not at all. */
  private boolean divisible(List<Item> component) {
    return component.size() > 1 && component.stream().noneMatch(working::changed);
  }

  private boolean relay(List<Item> items, MoveAcceptor acceptor) {
    MoveAcceptor.Trial trial = acceptor.beginRoutine();
    return acceptor.settle(
        trial,
        fitting.relocator().relay(items, Relocator.Latitude.ANY, reason.apply(items.get(0))));
  }

  /** Says whether the fleet as a whole has the room for any that is left. */
  private boolean makeRoom(List<Item> tier, MoveAcceptor acceptor) {
    Set<List<Object>> failed = new HashSet<>();
    List<List<Item>> components = waiting(tier);
    boolean hopeful = false;
    for (int i = 0; i < components.size() && !acceptor.stop(); i++) {
      List<Item> component = components.get(i);
      EjectionChains.Style style = i + 1 < components.size() ? AMPLE : EjectionChains.Style.SPARING;
      if (!makeRoom(component, style, failed, acceptor) && divisible(component)) {
        component.forEach(member -> makeRoom(List.of(member), style, failed, acceptor));
      }
      hopeful |=
          component.stream()
              .anyMatch(item -> working.pending(item) && repacking.conceivable(List.of(item)));
    }
    return hopeful;
  }

  private boolean makeRoom(
      List<Item> items,
      EjectionChains.Style style,
      Set<List<Object>> failed,
      MoveAcceptor acceptor) {
    List<Object> looks = looks(items);
    if (!repacking.conceivable(items) || failed.contains(looks)) {
      return false;
    }
    MoveAcceptor.Trial trial = acceptor.begin();
    boolean placed =
        acceptor.settle(
            trial,
            fitting.fit(
                items,
                Relocator.Latitude.ANY,
                reason.apply(items.get(0)),
                style,
                () -> acceptor.allows(trial)));
    if (!placed) {
      failed.add(looks);
    }
    return placed;
  }

  /** Where one component has failed, another that looks the same would too. */
  private static List<Object> looks(List<Item> items) {
    return items.stream()
        .<Object>map(
            item ->
                item.workload().running() || item.workload().overrides() != null
                    ? item
                    : List.of(
                        item.profile(), item.demand(), item.units(), item.limits(), item.groups()))
        .toList();
  }

  private void preempt(List<Item> tier, MoveAcceptor acceptor) {
    Set<List<Object>> failed = new HashSet<>();
    for (List<Item> component : waiting(tier)) {
      if (!acceptor.stop()
          && preemptor.entitled(component)
          && !failed.contains(looks(component))
          && !relay(component, acceptor)) {
        MoveAcceptor.Trial trial = acceptor.begin();
        if (!acceptor.settle(
            trial,
            preemptor.fit(
                component, reason.apply(component.get(0)), () -> acceptor.allows(trial)))) {
          failed.add(looks(component));
        }
      }
    }
  }
}
