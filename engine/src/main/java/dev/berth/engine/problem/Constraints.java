package dev.berth.engine.problem;

import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** What a {@link Problem} and its {@link Ledger} ask of the catalogue of constraints. */
public interface Constraints {
  /** Narrows layout generation by a verdict. False if what is generated may still break it. */
  boolean prune(Verdict verdict, Profile.Pruning pruning);

  void addRows(Supply.RowBuilder rows, List<Item> items, Rulings rulings);

  /**
   * Whether the layout keeps the item's own verdicts, given the clusters that groups leave open.
   */
  boolean allow(Item item, Layout layout, IntPredicate open);

  /** By how much the layout breaks the constraints that read {@link Profile#unpruned} verdicts. */
  long unprunedBreach(Item item, Layout layout, IntPredicate open);

  /** By how much the layout breaks what the rule asks of that one binding. */
  long ownBreach(UnenforcedRule rule, Item item, Layout layout);

  /**
   * What a lifted item's layout adds to the breach of what the rule asks of bindings together,
   * times the rate. The ledger is of the problem in which the rule is enforced.
   */
  long sharedBreach(UnenforcedRule rule, Ledger ledger, Item item, Layout layout, double rate);

  /** The lifted item's layout, with nodes, if it can be booked beside all others; else null. */
  @Nullable Layout admit(Ledger ledger, Item item, Layout layout);
}
