package dev.berth.engine.constraint;

import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Supply;
import dev.berth.engine.problem.UnenforcedRule;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A constraint between bindings: on what they share, or on where the members of a group are. */
abstract class SharedConstraint extends PlanConstraint {
  SharedConstraint(String name, List<Class<? extends Verdict>> kinds) {
    super(name, kinds);
  }

  /** Adds the rows that the ledger books and the bound prices. Without any, the bound is looser. */
  void addRows(Supply.RowBuilder rows, List<Item> items, Rulings rulings) {}

  /** The ledger's filter: the lifted item's layout as it is to be booked, or null if it breaks. */
  abstract @Nullable Layout admit(Ledger ledger, Item item, Layout layout);

  /** Takes a breach before and after one binding is counted. The cluster is -1 if it has none. */
  interface Excess {
    void add(double before, double after, String unit, Reason reason, int cluster);
  }

  /**
   * What a lifted item's layout adds to the breaches of a rule, on a ledger of the problem in which
   * that rule is enforced. Summed over a plan, it must be the same in any order of booking.
   */
  void measure(UnenforcedRule rule, Ledger ledger, Item item, Layout layout, Excess excess) {}

  /** The same for an advisory, with the bindings booked that come before it. */
  void advise(UnenforcedRule rule, Ledger ledger, Item item, Layout layout, Excess excess) {
    measure(rule, ledger, item, layout, excess);
  }

  /** Adds what a lifted item breaks by running as it does under the layout. */
  void explainDrift(Ledger ledger, Item item, Layout layout, List<Obstacle> found) {}

  /** Adds the caps that the lifted item and others exceed between them. */
  void explainExceeded(Ledger ledger, Item item, Layout layout, List<Obstacle> found) {}
}
