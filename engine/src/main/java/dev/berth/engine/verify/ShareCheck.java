package dev.berth.engine.verify;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.LocalSize;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Checks that what some clusters have of some workloads is within its share, or has not grown. */
final class ShareCheck {
  private ShareCheck() {}

  static List<String> violations(
      List<ProposalWithVerdicts> plan, Map<String, Cluster> clusters, Rulings rulings) {
    List<String> violations = new ArrayList<>();
    for (Verdict.ShareLimit share : rulings.fleetWide(Verdict.ShareLimit.class)) {
      String resource = share.resource();
      boolean sole = clusters.values().stream().filter(share.clusters()::matches).count() == 1;
      double all = (double) rulings.unlisted().units(share, resource);
      double there = (double) rulings.unlisted().units(share.capping(0), resource);
      double added = 0;
      for (ProposalWithVerdicts each : plan) {
        for (String name :
            share.workloads().contains(each.workload) ? each.touched() : List.<String>of()) {
          Cluster cluster = clusters.get(name);
          if (cluster != null && !each.workload.finishedOn().contains(name)) {
            int after = each.after.getOrDefault(name, 0);
            all += amount(each.workload.size(), after, resource);
            if (share.clusters().matches(cluster)) {
              // As for any limit, overrides count only where it covers one cluster.
              LocalSize size = sole ? each.workload.sizeOn(cluster) : each.workload.size();
              there += amount(size, after, resource);
              added +=
                  amount(size, after, resource)
                      - amount(size, each.before.getOrDefault(name, 0), resource);
            }
          }
        }
      }
      if (added > 0 && there * 100 > all * share.percent() * (1 + 1e-12)) {
        violations.add(share.reason().text() + " is above its share of " + resource);
      }
    }
    return violations;
  }

  private static double amount(LocalSize size, int units, String resource) {
    return ProposalWithVerdicts.request(size, resource) * size.unitsRun(units);
  }
}
