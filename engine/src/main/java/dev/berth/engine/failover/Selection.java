package dev.berth.engine.failover;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.verdict.Verdict;
import java.util.List;

/** Tells the clusters that a workload's policy names from those that it is merely kept off. */
final class Selection {
  private Selection() {}

  static boolean selects(List<Verdict> verdicts, Cluster cluster) {
    boolean offered = false;
    boolean hasTerms = false;
    for (Verdict verdict : verdicts) {
      if (verdict instanceof Verdict.Confine confine && !confine.clusters().matches(cluster)) {
        return false;
      }
      hasTerms |= verdict instanceof Verdict.Alternative;
      offered |=
          (verdict instanceof Verdict.Alternative term && term.clusters().matches(cluster))
              || (verdict instanceof Verdict.Overflow tier && tier.clusters().matches(cluster));
    }
    return offered || !hasTerms;
  }
}
