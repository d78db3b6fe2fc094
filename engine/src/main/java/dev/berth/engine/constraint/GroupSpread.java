package dev.berth.engine.constraint;

import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.SpreadCounts;
import dev.berth.engine.verdict.Verdict;
import java.util.List;

/** A group's members reach enough domains between them. Counts the domains that the plan loses. */
final class GroupSpread extends JoinedGroupConstraint {
  GroupSpread() {
    super("group spread");
  }

  @Override
  SpreadCounts counts(Problem problem) {
    return problem.spreadCounts();
  }

  @Override
  SpreadCounts counts(Ledger ledger) {
    return ledger.groups().spread();
  }

  @Override
  void explain(Ledger ledger, Item item, Layout layout, List<Obstacle> found) {
    SpreadCounts counts = counts(ledger);
    found.addAll(
        counts.supposing(
            item,
            layout,
            () ->
                counts.spans(item).stream()
                    .filter(span -> counts.excess(span) > 0)
                    .map(span -> obstacle(counts, span, "would span"))
                    .toList()));
  }

  @Override
  void explainDrift(Ledger ledger, Item item, Layout layout, List<Obstacle> found) {
    SpreadCounts counts = counts(ledger);
    counts.spans(item).stream()
        .filter(span -> counts.lacking(span) > 0)
        .forEach(span -> found.add(obstacle(counts, span, "spans")));
  }

  private static Obstacle obstacle(SpreadCounts counts, SpreadCounts.Span span, String verb) {
    Verdict.GroupSpread verdict = span.verdict();
    int reached = counts.reached(span);
    return cited(
        "",
        verdict.reason(),
        "by %s the group %s %s %s, and needs %s"
            .formatted(
                verdict.topology(),
                verdict.group(),
                verb,
                reached,
                reached + counts.lacking(span)));
  }
}
