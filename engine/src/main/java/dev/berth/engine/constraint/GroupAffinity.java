package dev.berth.engine.constraint;

import ai.timefold.solver.core.api.score.stream.ConstraintCollectors;
import ai.timefold.solver.core.api.score.stream.ConstraintFactory;
import ai.timefold.solver.core.api.score.stream.uni.UniConstraintStream;
import dev.berth.engine.constraint.ResidualCapacity.Attendance;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.problem.Domains;
import dev.berth.engine.problem.Group;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.MemberDomains;
import dev.berth.engine.problem.UnenforcedRule;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Verdict;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The members of a hard group share their domains, or never do. Counts the pairs that clash. */
final class GroupAffinity extends SharedConstraint {
  static final String CLASH = "it does not go with where the other members are";

  /**
   * In a larger group, naming the peer for each pending member would cost the square of its size.
   */
  private static final int MOST_PEERS_SEARCHED = 500;

  private final boolean together;

  GroupAffinity(boolean together) {
    super(together ? "together" : "apart", List.of(Verdict.Member.class));
    this.together = together;
  }

  private boolean covers(Group group) {
    return group.hard() && group.together() == together;
  }

  @Override
  UniConstraintStream<Breach> breaches(ConstraintFactory factory) {
    return factory
        .forEach(Assignment.class)
        .filter(each -> each.item().inHardGroup())
        .flattenLast(each -> each.residualCapacity().attendance(each.item(), each.layout()))
        .filter(each -> covers(each.peers().group()))
        .groupBy(Attendance::peers, ConstraintCollectors.toList())
        .map(
            (peers, members) ->
                new Breach.OfGroups(
                    List.of(peers.group()), ResidualCapacity.friction(peers, members)));
  }

  @Override
  @Nullable Layout admit(Ledger ledger, Item item, Layout layout) {
    return ledger.groups().clashes(item, layout, together) ? null : layout;
  }

  @Override
  void measure(UnenforcedRule rule, Ledger ledger, Item item, Layout layout, Excess excess) {
    for (Group group : item.groups()) {
      long pairs =
          covers(group) && rule.forms(group)
              ? ledger.groups().occupancy(group).clashes(item, layout)
              : 0;
      if (pairs > 0) {
        Reason reason = group.verdict().reason();
        Reason named =
            reason.reworded(
                "%s: it %s its %s with another member of %s",
                reason.text(),
                together ? "does not share" : "shares",
                group.domains().topology(),
                group.verdict().group());
        excess.add(0, (double) pairs, "pair", named, -1);
      }
    }
  }

  @Override
  void explainCluster(Ledger ledger, Item item, int cluster, int units, List<Obstacle> found) {
    for (Group group : item.groups()) {
      if (covers(group) && !ledger.groups().occupancy(group).openTo(item).test(cluster)) {
        found.add(peerObstacle(ledger, group, cluster));
      }
    }
  }

  @Override
  void explain(Ledger ledger, Item item, Layout layout, List<Obstacle> found) {
    blame(ledger, item, Verdict.Member.class, CLASH, found);
  }

  @Override
  void explainDrift(Ledger ledger, Item item, Layout layout, List<Obstacle> found) {
    for (Group group : item.groups()) {
      MemberDomains presence =
          covers(group) && !layout.placed() ? group.presence(item, layout) : null;
      if (presence != null) {
        Arrays.stream(layout.clusters())
            .filter(cluster -> ledger.groups().occupancy(group).strains(presence, cluster))
            .limit(1)
            .forEach(cluster -> found.add(peerObstacle(ledger, group, cluster)));
      }
    }
  }

  private Obstacle peerObstacle(Ledger ledger, Group group, int cluster) {
    Domains domains = group.domains();
    BitSet here = domains.covering(new int[] {cluster});
    String peer =
        group.members().stream()
            .limit(MOST_PEERS_SEARCHED)
            .filter(member -> !ledger.lifted(member) && ledger.layout(member).size() > 0)
            .filter(
                member ->
                    domains.covering(ledger.layout(member).clusters()).intersects(here) != together)
            .findFirst()
            .map(Item::toString)
            .orElse("a member");
    Reason reason = group.verdict().reason();
    String where = peer + (together ? " is not in this " : " is in this ") + domains.topology();
    return firm(
        nameOf(ledger, cluster),
        reason,
        reason.text() + " " + group.verdict().group() + ": " + where);
  }

  @Override
  @Nullable String effect(Verdict verdict, Item item) {
    return verdict instanceof Verdict.Member member && member.together() == together
        ? "It %s %s %s with the group %s"
            .formatted(
                member.weight() == 0 ? "must" : "should",
                together ? "share its" : "not share a",
                member.topology(),
                member.group())
        : null;
  }
}
