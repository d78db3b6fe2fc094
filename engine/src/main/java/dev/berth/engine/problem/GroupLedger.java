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
  private final SpreadCounts spread;
  private final BesideCounts beside;

  /** By group, the movable members whose split depends on what the group leaves open. */
  private final List<List<Item>> dependants;

  /** The groups in which a member has left a cluster, which may have opened one to a dependant. */
  private final BitSet loosened = new BitSet();

  GroupLedger(Problem problem, @Nullable Layout[] layouts) {
    this.layouts = layouts;
    occupancies = problem.groups().stream().map(GroupOccupancy::new).toArray(GroupOccupancy[]::new);
    liftedMembers = new int[occupancies.length];
    spread = problem.spreadCounts();
    beside = problem.besideCounts();
    dependants =
        problem.groups().stream()
            .map(
                group ->
                    group.members().stream()
                        .filter(member -> group.hard() && member.dependsOnPeers())
                        .toList())
            .toList();
    problem.items().forEach(item -> gather(item, item.current(), true));
  }

  public GroupOccupancy occupancy(Group group) {
    return occupancies[group.index()];
  }

  public SpreadCounts spread() {
    return spread;
  }

  public BesideCounts beside() {
    return beside;
  }

  /**
   * Whether the groups that it has joined rule the cluster out. Unlike {@link #openTo}, this bends
   * no weights.
   */
  public boolean closes(Item item, int cluster) {
    return spread.closes(item, cluster) || beside.closes(item, cluster);
  }

  /** Whether the item would still be adrift from those groups if it were all on the cluster. */
  public boolean leavesAdrift(Item item, int cluster) {
    return !beside.missing(item, cluster, true).isEmpty() || !spread.widenedBy(item, cluster);
  }

  /**
   * Stops counting a lifted item where it was, so that its peers may leave before it lands. Once
   * all have landed, ask {@link #unbroken}.
   */
  public void forget(Item item) {
    spread.move(item, Layout.NOWHERE);
    beside.move(item, Layout.NOWHERE);
  }

  public boolean unbroken() {
    return spread.breach() == 0 && beside.breach() == 0;
  }

  /** Whether those groups would accept the item on this cluster and no other. */
  public boolean acceptAlone(Item item, int cluster) {
    return spread.allowsAlone(item, cluster) && beside.allowsAlone(item, cluster);
  }

  void enter(Item item, Layout layout) {
    spread.move(item, layout);
    beside.move(item, layout);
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
      occupancy(item.groups().get(g)).count(item, layout, present);
    }
  }

  /** The clusters that its hard groups leave open to a lifted item. */
  public IntPredicate openTo(Item item) {
    IntPredicate open = null;
    for (int g = 0; g < item.groups().size(); g++) {
      Group group = item.groups().get(g);
      if (group.hard()) {
        IntPredicate own = occupancy(group).openTo(item);
        open = open == null ? own : open.and(own);
      }
    }
    return open == null ? cluster -> true : open;
  }

  /** Whether the layout clashes with no peer, and leaves every peer's split right. */
  public boolean accepts(Item item, Layout layout) {
    return !clashes(item, layout, true)
        && !clashes(item, layout, false)
        && !upsetsDependant(item, layout)
        && spread.allows(item, layout)
        && beside.allows(item, layout);
  }

  public boolean clashes(Item item, Layout layout, boolean together) {
    for (int g = 0; g < item.groups().size(); g++) {
      Group group = item.groups().get(g);
      if (group.hard() && group.together() == together && friction(item, layout, group) > 0) {
        return true;
      }
    }
    return false;
  }

  /** Whether the layout leaves clusters open under which a peer's split is no longer right. */
  public boolean upsetsDependant(Item item, Layout layout) {
    for (int g = 0; g < item.groups().size(); g++) {
      if (upsetsDependant(item, layout, item.groups().get(g))) {
        return true;
      }
    }
    return false;
  }

  /** See {@link GroupOccupancy#friction}. */
  public long friction(Item item, Layout layout, Group group) {
    return occupancy(group).friction(item, layout);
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
        upset = !peer.allows(theirs, openTo(peer));
        gather(peer, theirs, true);
      }
    }
    gather(item, layout, false);
    return upset;
  }
}
