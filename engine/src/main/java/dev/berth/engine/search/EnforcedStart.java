package dev.berth.engine.search;

import dev.berth.engine.cost.Bill;
import dev.berth.engine.layout.LayoutCost;
import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.KeptSoftVerdicts;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.verdict.Rulings;
import java.util.Arrays;

/**
 * The plan that enforcing the soft rules gives. The search starts from it, so that a soft rule is
 * broken only to place more, or to save more than its penalty.
 */
final class EnforcedStart {
  private final Search enforced;
  private final Problem problem;

  /** Takes half of the time that is left. */
  EnforcedStart(Problem given, PlanOptions options) {
    Rulings rulings = given.rulings();
    PlanOptions left = options.started();
    enforced =
        Search.run(
            new Problem(given.fleet(), rulings.enforcing(rulings.softRules()), given.constraints()),
            left.withTimeLimit(left.timeLimit().plusNanos(1).dividedBy(2)));
    problem = KeptSoftVerdicts.under(given, this::layout);
  }

  /** The problem to search, in which this plan is valid. */
  Problem problem() {
    return problem;
  }

  Ending ending() {
    return enforced.ending();
  }

  private Layout layout(Item item) {
    Ledger ledger = enforced.ledger();
    Layout layout = ledger.layout(ledger.problem().items().get(item.index()));
    return layout.placed() ? layout : item.current();
  }

  /** Whether the booked plan pays no penalty, and no rule has another cost to lower. */
  boolean costsNothing(Ledger ledger) {
    return !enforced.ledger().problem().hasAnyPreference() && new Bill(ledger).total() == 0;
  }

  /**
   * Replaces the one-at-a-time plan with this, and whatever a breach adds to it, unless that is as
   * good, and so nearer to Karmada's answer. False if this plan is of no use.
   */
  boolean improve(Ledger ledger, Deadline deadline) {
    Layout[] single = ledger.snapshot();
    int[] placed = ledger.placed().clone();
    double cost = new Bill(ledger).total();
    if (book(ledger)) {
      OneAtATimePlan reference = new OneAtATimePlan(problem, ledger.snapshot(), item -> null, true);
      new SingleBindingDescent(ledger, reference, deadline).placePending(item -> true);
      int gain = Arrays.compare(ledger.placed(), placed);
      if (gain == 0 && cost <= new Bill(ledger).total() && noLayoutIsBetter(ledger, single)) {
        ledger.restore(single);
      }
      if (gain >= 0) {
        return true;
      }
    }
    ledger.restore(single);
    return false;
  }

  private boolean noLayoutIsBetter(Ledger ledger, Layout[] others) {
    OneAtATimePlan booked = new OneAtATimePlan(problem, ledger.snapshot(), item -> null, true);
    return problem.movable().stream()
        .allMatch(
            item -> {
              Layout other = others[item.rank()];
              return other.placed() == ledger.layout(item).placed()
                  && LayoutCost.shortfall(item, other)
                      <= LayoutCost.shortfall(item, ledger.layout(item))
                  && booked.rank(item, other) == 0
                  && booked.moved(item, other) == 0;
            });
  }

  /** Age and real room come before costs, but are no reason to break a soft rule. */
  static void returnIfCheaper(Layout[] first, Round.Setting setting) {
    Ledger ledger = setting.ledger();
    Layout[] found = ledger.snapshot();
    TierScore score = setting.loneOptions().completeness().score(ledger);
    Bill bill = new Bill(ledger);
    ledger.restore(first);
    setting.descent().completion().finish();
    Bill other = new Bill(ledger);
    if (setting.loneOptions().completeness().score(ledger).compareTo(score) < 0
        || other.penalties() >= bill.penalties()
        || other.total() >= bill.total()) {
      ledger.restore(found);
    }
  }

  /** Books it. False if some layout is valid only under soft verdicts that are not kept. */
  private boolean book(Ledger ledger) {
    ledger.restore(problem.movable().stream().map(this::layout).toArray(Layout[]::new));
    boolean valid = true;
    for (Item item : problem.movable()) {
      Layout layout = ledger.lift(item);
      valid &= !layout.placed() || item.allows(layout, ledger.groups().openTo(item));
      ledger.land(item, layout);
    }
    return valid;
  }
}
