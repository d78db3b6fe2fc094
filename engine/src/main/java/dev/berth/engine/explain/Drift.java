package dev.berth.engine.explain;

import dev.berth.engine.model.Share;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Apportionment;
import dev.berth.engine.problem.Breaches;
import dev.berth.engine.problem.Group;
import dev.berth.engine.problem.GroupOccupancy;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.MemberDomains;
import dev.berth.engine.problem.Problem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** What a binding that stays where it is would break if it were placed there today. */
public final class Drift {
  private Drift() {}

  /** The item is lifted. */
  public static List<Obstacle> of(Ledger ledger, Item item) {
    Problem problem = ledger.problem();
    Layout current = item.current();
    List<Obstacle> found = new ArrayList<>();
    for (Share share : item.workload().clusters()) {
      if (problem.clusterIndex().indexOf(share.cluster()) < 0) {
        found.add(new Obstacle(share.cluster(), "", "the cluster is not in the input", false));
      }
    }
    IntPredicate open = ledger.groups().openTo(item);
    int terms = item.profile().terms().size();
    if (current.size() > 0
        && IntStream.range(0, terms)
            .mapToObj(current::under)
            .noneMatch(
                layout ->
                    Breaches.noneButSplit(item, layout, open)
                        && Apportionment.adrift(item, layout, open) == 0)) {
      int nearest =
          IntStream.range(0, terms)
              .boxed()
              .min(Comparator.comparingLong(term -> Breaches.denied(item, current.under(term))))
              .orElse(0);
      found.addAll(new Obstacles(ledger, item).breaches(current.under(nearest)));
    }
    for (Group group : item.groups()) {
      MemberDomains presence = group.presence(item, current);
      if (group.hard() && presence != null) {
        GroupOccupancy peers = ledger.groups().occupancy(group);
        Arrays.stream(current.clusters())
            .filter(cluster -> peers.strains(presence, cluster))
            .limit(1)
            .forEach(
                cluster -> found.add(new Obstacles(ledger, item).peerObstacle(group, cluster)));
      }
    }
    if (item.workload().runningNeeds() != null) {
      found.addAll(new Growth(ledger, item, current).obstacles());
    }
    return found;
  }
}
