package dev.berth.engine.rebalance;

import dev.berth.engine.explain.Decisions;
import dev.berth.engine.explain.Departure;
import dev.berth.engine.layout.LayoutFinder;
import dev.berth.engine.layout.LayoutRequest;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Cause;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.Status;
import dev.berth.engine.plan.Tier;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.waves.Change;
import dev.berth.engine.waves.Move;
import dev.berth.engine.waves.Wave;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a working plan as a plan, in the terms of the problem in which settled work is settled. */
public final class RebalanceDecisions {
  private RebalanceDecisions() {}

  static Plan.Builder of(RebalanceStart rebalanceStart, RebalancePlan working, List<Wave> waves) {
    Ledger ledger = replay(rebalanceStart.asPlanned(), working);
    return read(
            ledger,
            waves,
            item ->
                ledger.layout(item).sameAs(rebalanceStart.planned(item))
                    ? rebalanceStart.search().departure(item)
                    : null,
            "it has room, but not within the budget, with its group or without harm to an earlier goal")
        .tiers(tiers(rebalanceStart, ledger));
  }

  /** For a migration, which decides nothing that was pending. */
  public static Plan.Builder of(Problem problem, RebalancePlan working) {
    return read(
            replay(problem, working),
            List.of(),
            item -> null,
            "it has room, but a migration leaves it to the scheduler")
        .tiers(List.of());
  }

  /** The decisions on what the working plan changes. */
  static List<Decision> ofChanges(RebalancePlan working, List<Wave> waves) {
    Decisions reader = new Decisions(working.ledger());
    Map<WorkloadId, Move> moves = Wave.byWorkload(waves);
    return reader.ofSome(working.changed()).stream()
        .map(
            each ->
                each.status() == Status.PENDING
                    ? preempted(each, Objects.requireNonNull(moves.get(each.workload().id())))
                    : each)
        .toList();
  }

  private static Decision preempted(Decision decision, Move move) {
    return waits(decision, Cause.PREEMPTED, move.reason())
        .clusters(List.of())
        .drift(List.of())
        .build();
  }

  private static Ledger replay(Problem problem, RebalancePlan working) {
    Ledger ledger = new Ledger(problem);
    for (Item item : problem.items()) {
      Layout layout = working.layout(working.problem().items().get(item.index()));
      if (layout.placed() || Change.differs(item, layout)) {
        ledger.lift(item);
        ledger.land(item, layout);
        working
            .stuck(item)
            .forEach(stuck -> ledger.withhold(item, stuck.cluster(), stuck.takenBy(layout)));
      }
    }
    ExceededCaps caps = working.exceededCaps();
    if (caps != null) {
      caps.withholdOn(ledger);
    }
    return ledger;
  }

  /** {@code excuse} is the reason for a binding that stays pending although it would fit. */
  private static Plan.Builder read(
      Ledger ledger,
      List<Wave> waves,
      Function<Item, @Nullable Departure> departures,
      String excuse) {
    Problem problem = ledger.problem();
    Decisions reader = new Decisions(ledger);
    Map<WorkloadId, Move> moves = Wave.byWorkload(waves);
    List<Decision> decisions = new ArrayList<>(reader.ofPlan(departures));
    LayoutFinder finder = new LayoutFinder(ledger);
    for (Item item : problem.items()) {
      Decision decision = decisions.get(item.index());
      Move move = moves.get(item.workload().id());
      Layout layout = ledger.layout(item);
      if (move != null && !layout.placed()) {
        decisions.set(item.index(), preempted(decision, move));
      } else if (decision.status() == Status.PENDING
          && item.role() == Item.Role.OPEN
          && decision.causeType() != Cause.GANG_DOES_NOT_FIT) {
        ledger.lift(item);
        if (finder.natural(item, LayoutRequest.QUICK) != null) {
          decisions.set(item.index(), waits(decision, Cause.HELD_BACK, excuse).build());
        }
        ledger.land(item, layout);
      }
    }
    return Plan.builder()
        .decisions(decisions)
        .clusters(reader.clusterUse())
        .warnings(List.of())
        .verified(true);
  }

  private static Decision.Builder waits(Decision decision, Cause cause, String reason) {
    return decision.toBuilder().status(Status.PENDING).cause(cause).rule("").reason(reason);
  }

  /** The solver's bounds hold only while nothing settled moves. */
  private static List<Tier> tiers(RebalanceStart rebalanceStart, Ledger ledger) {
    return rebalanceStart.search().tiers().stream()
        .map(
            tier ->
                new Tier(
                    tier.priority(),
                    tier.bindings(),
                    ledger.placed()[ledger.problem().priorities().indexOf(tier.priority())],
                    tier.oneAtATime(),
                    tier.bindings()))
        .toList();
  }
}
