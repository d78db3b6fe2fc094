package dev.berth.engine.search;

import dev.berth.engine.constraint.Obstacles;
import dev.berth.engine.explain.Departure;
import dev.berth.engine.karmada.Answer;
import dev.berth.engine.karmada.KarmadaScheduler;
import dev.berth.engine.layout.LayoutFinder;
import dev.berth.engine.layout.LayoutRequest;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import org.jspecify.annotations.Nullable;

/**
 * Places bindings singly, by priority and then age, taking Karmada's answer wherever it is valid.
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

  /** A binding for which Karmada has no valid answer waits. */
  void runStrictly() {
    run(null);
  }

  /** With {@code onMend}, such a binding gets the nearest valid layout, and the caller is told. */
  void run(@Nullable Runnable onMend) {
    for (Item item : ledger.problem().movable()) {
      deadline.throwIfAbandoned();
      Layout before = ledger.lift(item);
      Layout layout =
          item.role() == Item.Role.OPEN
              ? askKarmada(item)
              : finder.natural(item, deadline.effortFor(item, effort));
      if (layout == null && onMend != null && item.role() == Item.Role.OPEN) {
        layout = finder.natural(item, deadline.effortFor(item, effort));
        if (layout != null) {
          onMend.run();
        }
      }
      ledger.land(item, layout == null ? before : layout);
    }
    // Room that a later binding frees goes to a partial one before it goes to a lower priority.
    new PartialCompletion(ledger).reclaim();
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
