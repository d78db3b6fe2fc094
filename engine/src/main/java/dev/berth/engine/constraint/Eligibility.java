package dev.berth.engine.constraint;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Profile;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Verdict;
import java.util.List;
import java.util.function.IntPredicate;

/** A binding keeps to the clusters of one of its terms. Counts those that it may not use. */
final class Eligibility extends BindingConstraint {
  Eligibility() {
    super(
        "eligibility",
        List.of(
            Verdict.Bar.class,
            Verdict.Confine.class,
            Verdict.Alternative.class,
            Verdict.Overflow.class,
            Verdict.Pin.class));
  }

  @Override
  long measure(Item item, Layout layout, IntPredicate open) {
    long count = 0;
    for (int cluster : layout.clusters()) {
      count += item.eligible(layout.term(), cluster) ? 0 : 1;
    }
    return count;
  }

  /** A copy that runs no pods counts as one replica. */
  @Override
  long size(Item item, Layout layout) {
    long replicas = 0;
    for (int i = 0; i < layout.size(); i++) {
      replicas +=
          item.eligible(layout.term(), layout.clusters()[i]) ? 0 : Math.max(1, layout.units()[i]);
    }
    return replicas;
  }

  /**
   * The terms that alternatives and overflows make are every layout's frame, in {@link Profile}.
   */
  @Override
  boolean prune(Verdict verdict, Profile.Pruning pruning) {
    if (verdict instanceof Verdict.Bar bar) {
      pruning.close(bar.cluster(), bar.closure() == Verdict.Closure.DENY);
    } else if (verdict instanceof Verdict.Confine confine) {
      pruning.confine(confine.clusters());
    }
    return true;
  }

  @Override
  void explainCluster(Ledger ledger, Item item, int index, int units, List<Obstacle> found) {
    Cluster cluster = ledger.problem().clusterIndex().cluster(index);
    boolean arrives = !item.current().has(index);
    for (Verdict verdict : item.profile().verdicts(Verdict.class)) {
      Reason reason = verdict.reason();
      if (verdict instanceof Verdict.Confine confine && !confine.clusters().matches(cluster)) {
        found.add(cited(cluster.name(), reason, confine.clusters().mismatch(cluster)));
      } else if (verdict instanceof Verdict.Bar bar
          && bar.cluster().matches(cluster)
          && (arrives || bar.closure() == Verdict.Closure.DENY)) {
        found.add(firm(cluster.name(), reason, reason.text()));
      } else if (verdict instanceof Verdict.Pin && item.pinned() && arrives) {
        found.add(cited(cluster.name(), reason, "it keeps its clusters"));
      }
    }
    List<Verdict.Alternative> terms = item.profile().verdicts(Verdict.Alternative.class);
    boolean spills =
        item.workload().needs().runsPods()
            && item.profile().verdicts(Verdict.Overflow.class).stream()
                .anyMatch(tier -> tier.clusters().matches(cluster));
    if (!spills && terms.stream().noneMatch(term -> term.clusters().matches(cluster))) {
      for (Verdict.Alternative term : terms) {
        found.add(cited(cluster.name(), term.reason(), term.clusters().mismatch(cluster)));
      }
    }
  }

  @Override
  void explain(Ledger ledger, Item item, Layout layout, List<Obstacle> found) {
    if (found.isEmpty()) {
      blame(
          ledger,
          item,
          Verdict.Alternative.class,
          "its clusters are not all in one affinity term",
          found);
    }
  }
}
