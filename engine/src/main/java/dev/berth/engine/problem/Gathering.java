package dev.berth.engine.problem;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a group's members are. Alike members are counted together, so a large group stays cheap.
 */
public final class Gathering {
  private final Group group;
  private final List<Presence> presences = new ArrayList<>(2);
  private int[] counts = new int[2];

  public Gathering(Group group) {
    this.group = group;
  }

  public Gathering copy() {
    Gathering copy = new Gathering(group);
    copy.presences.addAll(presences);
    copy.counts = counts.clone();
    return copy;
  }

  public void add(Presence presence) {
    int at = presences.indexOf(presence);
    if (at < 0) {
      at = presences.size();
      presences.add(presence);
      counts = at < counts.length ? counts : Arrays.copyOf(counts, 2 * at);
    }
    counts[at]++;
  }

  void remove(Presence presence) {
    int at = presences.indexOf(presence);
    if (--counts[at] == 0) {
      int last = presences.size() - 1;
      presences.set(at, presences.get(last));
      presences.remove(last);
      counts[at] = counts[last];
      counts[last] = 0;
    }
  }

  /** For a hard group, how many members clash with one more; for a soft one, what they cost. */
  public long friction(Presence presence) {
    long sum = 0;
    for (int i = 0; i < presences.size(); i++) {
      if (!group.hard()) {
        sum +=
            counts[i]
                * group.verdict().weight()
                * presence.discordWith(presences.get(i), group.together());
      } else if (presence.conflictsWith(presences.get(i), group.together())) {
        sum += counts[i];
      }
    }
    return sum;
  }

  /**
   * Whether being on the cluster goes against the group, even for a member that already ran there.
   */
  public boolean strains(Presence presence, int cluster) {
    BitSet here = group.domains().covering(new int[] {cluster});
    Presence arriving = new Presence(presence.domains(), here, true, false);
    return presences.stream()
        .anyMatch(
            peer ->
                group.together()
                    ? !peer.domains().intersects(here)
                        && arriving.conflictsWith(
                            new Presence(peer.domains(), peer.domains(), true, false), true)
                    : peer.domains().intersects(here));
  }

  /** Whether the members leave the cluster open to one more, which ran in {@code held} before. */
  boolean leavesOpen(int cluster, @Nullable BitSet held) {
    for (int domain : group.domains().of(cluster)) {
      boolean stays = held != null && held.get(domain);
      for (int i = 0; i < presences.size(); i++) {
        Presence peer = presences.get(i);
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
