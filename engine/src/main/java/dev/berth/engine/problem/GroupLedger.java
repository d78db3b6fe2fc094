package dev.berth.engine.problem;

import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The part of a {@link Ledger} that knows where the members of each group are. */
public final class GroupLedger {

  private final @Nullable Layout[] layouts;
  private final GroupOccupancy[] occupancies;
  private final int[] liftedMembers;

  /** By group, the movable members whose split depends on what the group leaves open. */
  private final List<List<Item>> dependants;

  /** The groups in which a member has left a cluster, which may have opened one to a dependant. */
  private final BitSet loosened = new BitSet();

  GroupLedger(Problem problem, @Nullable Layout[] layouts) {
    this.layouts = layouts;
    occupancies = problem.groups().stream().map(GroupOccupancy::new).toArray(GroupOccupancy[]::new);
    liftedMembers = new int[occupancies.length];
    dependants =
        problem.groups().stream()
            .map(
                group ->
                    group.members().stream()
                        .filter(
                            member ->
                                group.hard()
                                    && member.role() == Item.Role.OPEN
                                    && member.followsOpenClusters())
                        .toList())
            .toList();
    problem.items().forEach(item -> gather(item, item.current(), true));
  }

  public GroupOccupancy occupancy(Group group) {
    return occupancies[group.index()];
  }

  void enter(Item item, Layout layout) {
    for (int g = 0; g < item.groups().size(); g++) {
      liftedMembers[item.groups().get(g).index()]--;
    }
    gather(item, layout, true);
  }

  void leave(Item item, Layout layout) {
    for (int g = 0; g < item.groups().size(); g++) {
      int group = item.groups().get(g).index();
      liftedMembers[group]++;
      if (layout.size() > 0 && !dependants.get(group).isEmpty()) {
        loosened.set(group);
      }
    }
    gather(item, layout, false);
  }

  private void gather(Item item, Layout layout, boolean present) {
    for (int g = 0; g < item.groups().size(); g++) {
      Group group = item.groups().get(g);
      MemberDomains presence = group.presence(item, layout);
      if (presence != null && present) {
        occupancy(group).add(presence);
      } else if (presence != null) {
        occupancy(group).remove(presence);
      }
    }
  }

  /** The clusters that its hard groups leave open to a lifted item. */
  public IntPredicate openTo(Item item) {
    IntPredicate open = null;
    for (int g = 0; g < item.groups().size(); g++) {
      Group group = item.groups().get(g);
      if (group.hard()) {
        open = open == null ? openTo(item, group) : open.and(openTo(item, group));
      }
    }
    return open == null ? cluster -> true : open;
  }

  public IntPredicate openTo(Item item, Group group) {
    GroupOccupancy occupancy = occupancy(group);
    BitSet held =
        item.current().size() == 0 ? null : group.domains().covering(item.current().clusters());
    return cluster -> occupancy.leavesOpen(cluster, held);
  }

  /** Whether the layout clashes with no peer, and leaves every peer's split right. */
  public boolean accepts(Item item, Layout layout) {
    for (int g = 0; g < item.groups().size(); g++) {
      Group group = item.groups().get(g);
      if (group.hard()
          && (friction(item, layout, group) > 0 || upsetsDependant(item, layout, group))) {
        return false;
      }
    }
    return true;
  }

  /** See {@link GroupOccupancy#friction}. */
  public long friction(Item item, Layout layout, Group group) {
    MemberDomains presence = group.presence(item, layout);
    return presence == null ? 0 : occupancy(group).friction(presence);
  }

  /** Judged by the last lifted member to land, since only then is it known what is open. */
  private boolean upsetsDependant(Item item, Layout layout, Group group) {
    if (!loosened.get(group.index()) || liftedMembers[group.index()] > 1) {
      return false;
    }
    gather(item, layout, true);
    boolean upset = false;
    for (Item peer : dependants.get(group.index())) {
      Layout theirs = layouts[peer.index()];
      if (!upset && theirs != null && theirs.placed()) {
        gather(peer, theirs, false);
        upset = !Breaches.none(peer, theirs, openTo(peer));
        gather(peer, theirs, true);
      }
    }
    gather(item, layout, false);
    return upset;
  }
}
