package dev.berth.engine.problem;

import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ObjDoubleConsumer;
import org.jspecify.annotations.Nullable;

/** The part of a {@link Ledger} that knows what layouts cost in the penalties of soft rules. */
public final class PenaltyLedger {
  private final Problem problem;
  private final List<UnenforcedRule> rules;

  /** What a unit of each rule's breach adds to a score. */
  private final double[] rates;

  /** The same plan under each rule that is shared between bindings. */
  private final @Nullable Ledger[] ledgers;

  private final List<List<ShareUse>> shares = new ArrayList<>(0);

  PenaltyLedger(Problem problem) {
    this.problem = problem;
    rules = problem.softRules();
    rates = new double[rules.size()];
    ledgers = new Ledger[rules.size()];
    for (int r = 0; r < ledgers.length; r++) {
      UnenforcedRule rule = rules.get(r);
      rates[r] = (double) Math.max(1, problem.tariff().scaled(rule.mode().penalty()));
      ledgers[r] = rule.shared() ? new Ledger(rule.asEnforced()) : null;
      shares.add(
          problem.rulings().of(rule.name()).fleetWide(Verdict.ShareLimit.class).stream()
              .map(share -> new ShareUse(problem, share))
              .toList());
    }
  }

  /** Whether there is a soft rule. */
  public boolean any() {
    return ledgers.length > 0;
  }

  void lift(Item item) {
    for (int r = 0; r < ledgers.length; r++) {
      Ledger ledger = ledgers[r];
      if (ledger != null) {
        Layout layout = ledger.lift(rules.get(r).counterpart(item));
        shares.get(r).forEach(share -> share.count(item, layout, -1));
        ledger.groups().forget(rules.get(r).counterpart(item));
      }
    }
  }

  void land(Item item, Layout layout) {
    for (int r = 0; r < ledgers.length; r++) {
      Ledger ledger = ledgers[r];
      if (ledger != null) {
        ledger.land(rules.get(r).counterpart(item), layout.seated(List.of()));
        shares.get(r).forEach(share -> share.count(item, layout, 1));
      }
    }
  }

  /** What a lifted item's layout adds to the penalties, as {@link Tariff#scaled} counts it. */
  public long of(Item item, Layout layout) {
    long sum = 0;
    for (int r = 0; r < ledgers.length; r++) {
      sum += of(r, item, layout);
    }
    return sum;
  }

  private long of(int r, Item item, Layout layout) {
    UnenforcedRule rule = rules.get(r);
    Ledger ledger = ledgers[r];
    Constraints constraints = problem.constraints();
    long sum = Math.round(rates[r] * constraints.ownBreach(rule, item, layout));
    for (ShareUse share : shares.get(r)) {
      sum += share.of(item, layout, rates[r]);
    }
    return sum
        + (ledger == null ? 0 : constraints.sharedBreach(rule, ledger, item, layout, rates[r]));
  }

  /** The same rule by rule, in the rules' own unit. */
  public void itemise(Item item, Layout layout, ObjDoubleConsumer<String> charges) {
    for (int r = 0; r < ledgers.length; r++) {
      UnenforcedRule rule = rules.get(r);
      charges.accept(rule.name(), of(r, item, layout) / rates[r] * rule.mode().penalty());
    }
  }

  /** What it would add to the penalties if a booked item had the other layout. */
  public double ofChange(Item item, Layout booked, Layout other) {
    lift(item);
    long change = of(item, other) - of(item, booked);
    land(item, booked);
    return problem.tariff().unscaled(change);
  }

  /** Charges the booked items one by one, so that a breach which they share counts once. */
  public void itemiseAll(Ledger plan, Function<Item, ObjDoubleConsumer<String>> charges) {
    List<Item> items = any() ? problem.inOrderOfBlame(plan) : List.of();
    items.forEach(this::lift);
    for (Item item : items) {
      itemise(item, plan.layout(item), charges.apply(item));
      land(item, plan.layout(item));
    }
  }
}
