package dev.berth.engine.search;

import dev.berth.engine.constraint.Obstacles;
import dev.berth.engine.explain.Departure;
import dev.berth.engine.karmada.Answer;
import dev.berth.engine.karmada.KarmadaScheduler;
import dev.berth.engine.layout.LayoutFinder;
import dev.berth.engine.layout.LayoutRequest;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Gang;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import org.jspecify.annotations.Nullable;

/**
 * Places bindings singly, by priority and then age, taking Karmada's answer wherever it is valid. A
 * gang goes whole, at the turn of its first member.
 */
final class OneAtATime {
  private final Ledger ledger;
  private final KarmadaScheduler karmada;
  private final LayoutFinder finder;
  private final int effort;
  private final Deadline deadline;
  private final @Nullable Departure[] departures;

  OneAtATime(Ledger ledger, Deadline deadline) {
    this.deadline = deadline;
    this.ledger = ledger;
    karmada = new KarmadaScheduler(ledger, false);
    finder = new LayoutFinder(ledger);
    effort = effortFor(ledger.problem());
    departures = new Departure[ledger.problem().movable().size()];
  }

  /** A small batch can afford to try every choice of clusters for each binding. */
  static int effortFor(Problem problem) {
    return Math.max(
        LayoutRequest.QUICK,
        Math.min(
            LayoutRequest.THOROUGH,
            100 * LayoutRequest.THOROUGH / Math.max(1, problem.movable().size())));
  }

  /**
   * A binding for which Karmada has no valid answer waits. With {@code onMend} it gets the nearest
   * valid layout, and the caller is told. False if time ran out before each had its turn.
   */
  boolean run(@Nullable Runnable onMend) {
    int turns = 0;
    for (Item item : ledger.problem().movable()) {
      deadline.throwIfAbandoned();
      boolean hurried = deadline.hurries(ledger.problem());
      if (hurried && (onMend == null || deadline.overdue(ledger.problem()))) {
        break;
      }
      turns++;
      Gang gang = item.waitingGang();
      if (gang == null) {
        ledger.rebook(item, before -> layout(item, hurried, onMend));
      } else if (item.equals(gang.waiting().get(0))) {
        GangBookings.start(ledger, gang, member -> layout(member, hurried, onMend));
      }
    }
    // Room that a later binding frees goes to a partial one before it goes to a lower priority.
    new PartialCompletion(ledger).reclaim();
    return turns == departures.length;
  }

  private @Nullable Layout layout(Item item, boolean hurried, @Nullable Runnable onMend) {
    Layout layout =
        item.role() == Item.Role.OPEN
            ? hurried ? askQuickly(item) : askKarmada(item)
            : finder.natural(item, deadline.effortFor(item, effort));
    if (layout == null && onMend != null && item.role() == Item.Role.OPEN) {
      layout = finder.natural(item, deadline.effortFor(item, effort));
      if (layout != null && !hurried) {
        onMend.run();
      }
    }
    return layout != null && !hurried && ledger.penalties().any()
        ? finder.sparingPenalties(item, layout, deadline.effortFor(item, effort))
        : layout;
  }

  private @Nullable Layout askQuickly(Item item) {
    Layout proposed = karmada.approximate(item);
    return proposed == null ? null : ledger.validate(item, proposed);
  }

  private @Nullable Layout askKarmada(Item item) {
    Answer answer = karmada.schedule(item);
    Layout proposed = answer.layout();
    Layout valid = proposed == null ? null : ledger.validate(item, proposed);
    Obstacle objection =
        proposed != null && valid == null
            ? new Obstacles(ledger, item).firstAgainst(proposed)
            : null;
    departures[item.rank()] = new Departure(answer, objection);
    return valid;
  }

  @Nullable Departure departure(Item item) {
    return item.rank() < 0 ? null : departures[item.rank()];
  }
}
