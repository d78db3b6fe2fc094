package dev.berth.engine.problem;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Where a group's members are. Alike members are counted together, so a large group stays cheap.
 */
public final class GroupOccupancy {
  /** A smaller group keeps a list, lest many pairs on many clusters fill the heap. */
  private static final int DOMAINS_PER_MEMBER = 128;

  private final Group group;
  private final List<MemberDomains> presences = new ArrayList<>(2);
  private int[] counts = new int[2];

  /** Whether it is a hard group that keeps apart, and is counted by domain. */
  private final boolean dense;

  /** The members in each domain, for a soft or a dense group. */
  private int[] byDomain;

  /** For a dense group, those of them that were not there before the plan. */
  private int[] arrivals;

  private long memberships;
  private int members;

  public GroupOccupancy(Group group) {
    this.group = group;
    int domains = group.domains().count();
    dense =
        group.hard() && !group.together() && domains / DOMAINS_PER_MEMBER < group.members().size();
    byDomain = new int[group.hard() && !dense ? 0 : domains];
    arrivals = new int[dense ? domains : 0];
  }

  public GroupOccupancy copy() {
    GroupOccupancy copy = new GroupOccupancy(group);
    copy.presences.addAll(presences);
    copy.counts = counts.clone();
    copy.byDomain = byDomain.clone();
    copy.arrivals = arrivals.clone();
    copy.memberships = memberships;
    copy.members = members;
    return copy;
  }

  public void add(MemberDomains presence) {
    if (dense) {
      presence.added().stream().forEach(domain -> arrivals[domain]++);
    }
    if (dense || !group.hard()) {
      tally(presence, 1);
      return;
    }
    int at = presences.indexOf(presence);
    if (at < 0) {
      at = presences.size();
      presences.add(presence);
      counts = at < counts.length ? counts : Arrays.copyOf(counts, 2 * at);
    }
    counts[at]++;
  }

  /** Counts a member in, or out again. */
  public void count(Item member, Layout layout, boolean present) {
    if (dense) {
      for (int cluster : layout.clusters()) {
        for (int domain : group.domains().of(cluster)) {
          byDomain[domain] += present ? 1 : -1;
          arrivals[domain] +=
              group.domains().covers(member.current(), domain) ? 0 : present ? 1 : -1;
        }
      }
      return;
    }
    MemberDomains presence = group.presence(member, layout);
    if (presence != null && present) {
      add(presence);
    } else if (presence != null) {
      remove(presence);
    }
  }

  private void remove(MemberDomains presence) {
    if (!group.hard()) {
      tally(presence, -1);
      return;
    }
    int at = presences.indexOf(presence);
    if (--counts[at] == 0) {
      int last = presences.size() - 1;
      presences.set(at, presences.get(last));
      presences.remove(last);
      counts[at] = counts[last];
      counts[last] = 0;
    }
  }

  private void tally(MemberDomains presence, int sign) {
    BitSet domains = presence.domains();
    for (int domain = domains.nextSetBit(0); domain >= 0; domain = domains.nextSetBit(domain + 1)) {
      byDomain[domain] += sign;
      memberships += sign;
    }
    members += sign;
  }

  /**
   * For a hard group, how often members clash with one more. For a soft one, the weight for each
   * member and domain in which the two go against the wish.
   */
  public long friction(MemberDomains presence) {
    long sum = 0;
    if (dense) {
      return presence.domains().stream()
          .mapToLong(domain -> rivals(domain, !presence.added().get(domain)))
          .sum();
    }
    if (group.hard()) {
      for (int i = 0; i < presences.size(); i++) {
        sum += presence.conflictsWith(presences.get(i), group.together()) ? counts[i] : 0;
      }
      return sum;
    }
    BitSet domains = presence.domains();
    for (int domain = domains.nextSetBit(0); domain >= 0; domain = domains.nextSetBit(domain + 1)) {
      sum += byDomain[domain];
    }
    long discord =
        group.together() ? (long) members * domains.cardinality() + memberships - 2 * sum : sum;
    return Amounts.times(discord, group.verdict().weight());
  }

  /** The same for a member under a layout. */
  long friction(Item member, Layout layout) {
    if (!dense) {
      MemberDomains presence = group.presence(member, layout);
      return presence == null ? 0 : friction(presence);
    }
    long sum = 0;
    for (int cluster : layout.clusters()) {
      sum += rivals(member, cluster);
    }
    return sum;
  }

  /** How often a hard group's members clash with one more, even where they always have. */
  public long clashes(Item member, Layout layout) {
    long sum = 0;
    if (dense) {
      for (int cluster : layout.clusters()) {
        for (int domain : group.domains().of(cluster)) {
          sum += byDomain[domain];
        }
      }
      return sum;
    }
    MemberDomains presence = group.presence(member, layout);
    for (int i = 0; presence != null && i < presences.size(); i++) {
      sum += presence.atOddsWith(presences.get(i), group.together()) ? counts[i] : 0;
    }
    return sum;
  }

  private int rivals(Item member, int cluster) {
    int sum = 0;
    for (int domain : group.domains().of(cluster)) {
      sum += rivals(domain, group.domains().covers(member.current(), domain));
    }
    return sum;
  }

  /** One that stays in a domain clashes only with those that have come since. */
  private int rivals(int domain, boolean stays) {
    return stays ? arrivals[domain] : byDomain[domain];
  }

  /**
   * Whether being on the cluster goes against the group, even for a member that already ran there.
   */
  public boolean strains(MemberDomains presence, int cluster) {
    if (dense) {
      return Arrays.stream(group.domains().of(cluster)).anyMatch(domain -> byDomain[domain] > 0);
    }
    BitSet here = group.domains().covering(new int[] {cluster});
    MemberDomains arriving = new MemberDomains(presence.domains(), here, true, false);
    return presences.stream()
        .anyMatch(
            peer ->
                group.together()
                    ? !peer.domains().intersects(here)
                        && arriving.conflictsWith(
                            new MemberDomains(peer.domains(), peer.domains(), true, false), true)
                    : peer.domains().intersects(here));
  }

  /** The clusters that the members leave open to one more. */
  public IntPredicate openTo(Item item) {
    if (dense) {
      return cluster -> rivals(item, cluster) == 0;
    }
    BitSet held =
        item.current().size() == 0 ? null : group.domains().covering(item.current().clusters());
    return cluster -> leavesOpen(cluster, held);
  }

  private boolean leavesOpen(int cluster, @Nullable BitSet held) {
    for (int domain : group.domains().of(cluster)) {
      boolean stays = held != null && held.get(domain);
      for (int i = 0; i < presences.size(); i++) {
        MemberDomains peer = presences.get(i);
        boolean closed =
            group.together()
                ? !stays && !peer.domains().get(domain)
                : (stays ? peer.added() : peer.domains()).get(domain);
        if (closed) {
          return false;
        }
      }
    }
    return true;
  }
}
