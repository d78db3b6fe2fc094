package dev.berth.engine.constraint;

import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.DomainReplicaLimits;
import dev.berth.engine.problem.Domains;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Profile;
import dev.berth.engine.verdict.Verdict;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/** No domain has too many of a binding's replicas. Counts those over the ceiling. */
final class DomainCeiling extends BindingConstraint {
  DomainCeiling() {
    super("domain ceiling", List.of(Verdict.Ceiling.class));
  }

  @Override
  long measure(Item item, Layout layout, IntPredicate open) {
    long off = 0;
    if (item.limitedByDomain() || item.cappedCopies()) {
      for (DomainReplicaLimits domainLimits : item.profile().domainLimits()) {
        int ceiling = domainLimits.ceiling((int) Math.min(layout.total(), Integer.MAX_VALUE));
        for (long total : domainLimits.domains().totals(layout)) {
          off += Math.max(0, total - ceiling);
        }
      }
    }
    return off;
  }

  @Override
  boolean prune(Verdict verdict, Profile.Pruning pruning) {
    pruning.capDomains((Verdict.Ceiling) verdict);
    return true;
  }

  @Override
  void explain(Ledger ledger, Item item, Layout layout, List<Obstacle> found) {
    for (Verdict.Ceiling ceiling : item.profile().verdicts(Verdict.Ceiling.class)) {
      int most = ceiling.replicasOf((int) Math.min(Integer.MAX_VALUE, layout.total()));
      Domains domains = ledger.problem().clusterIndex().domains(ceiling.topology());
      if (Arrays.stream(domains.totals(layout)).anyMatch(total -> total > most)) {
        String allowed = "at most " + most + " in one " + ceiling.topology();
        found.add(cited("", ceiling.reason(), allowed + ", found " + domains.listed(layout)));
      }
    }
  }

  @Override
  String effect(Verdict verdict, Item item) {
    Verdict.Ceiling ceiling = (Verdict.Ceiling) verdict;
    String most =
        item.divided() || !ceiling.percent()
            ? String.valueOf(ceiling.replicasOf(item.units()))
            : ceiling.amount() + "%";
    return "No " + ceiling.topology() + " has more than " + most + " of its replicas";
  }
}
