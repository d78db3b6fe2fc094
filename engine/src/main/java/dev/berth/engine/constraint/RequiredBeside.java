package dev.berth.engine.constraint;

import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.BesideCounts;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.verdict.Verdict;
import java.util.List;

/** Wherever one group runs, another runs too. Counts the domains in which the plan breaks that. */
final class RequiredBeside extends JoinedGroupConstraint {
  RequiredBeside() {
    super("beside");
  }

  @Override
  BesideCounts counts(Problem problem) {
    return problem.besideCounts();
  }

  @Override
  BesideCounts counts(Ledger ledger) {
    return ledger.groups().beside();
  }

  @Override
  void explain(Ledger ledger, Item item, Layout layout, List<Obstacle> found) {
    BesideCounts counts = counts(ledger);
    addMissing(ledger, item, layout, false, found);
    for (Verdict.Beside verdict : counts.supposing(item, layout, () -> counts.deserted(item))) {
      found.add(
          cited(
              "",
              verdict.reason(),
              "it would leave a %s where the group %s has no other member of %s"
                  .formatted(verdict.topology(), verdict.group(), verdict.required())));
    }
  }

  @Override
  void explainDrift(Ledger ledger, Item item, Layout layout, List<Obstacle> found) {
    addMissing(ledger, item, layout, true, found);
  }

  private void addMissing(
      Ledger ledger, Item item, Layout layout, boolean evenIfExcused, List<Obstacle> found) {
    for (int cluster : layout.clusters()) {
      for (Verdict.Beside verdict : counts(ledger).missing(item, cluster, evenIfExcused)) {
        found.add(
            cited(
                nameOf(ledger, cluster),
                verdict.reason(),
                "no member of the group "
                    + verdict.required()
                    + " is in this "
                    + verdict.topology()));
      }
    }
  }
}
