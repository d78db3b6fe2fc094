package dev.berth.engine.problem;

import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Workloads that share domains, or keep out of each other's. A weight of 0 makes that hard. */
public final class Group {
  private final int index;
  private final Verdict.Member verdict;
  private final Domains domains;
  private final List<Item> members = new ArrayList<>();

  Group(int index, Verdict.Member verdict, Domains domains) {
    this.index = index;
    this.verdict = verdict;
    this.domains = domains;
  }

  public int index() {
    return index;
  }

  public Verdict.Member verdict() {
    return verdict;
  }

  public boolean together() {
    return verdict.together();
  }

  public boolean hard() {
    return verdict.weight() == 0;
  }

  public Domains domains() {
    return domains;
  }

  public List<Item> members() {
    return members;
  }

  /** Where a member is under this layout; null if it is nowhere. */
  public @Nullable MemberDomains presence(Item member, Layout layout) {
    if (layout.size() == 0) {
      return null;
    }
    BitSet reached = domains.covering(layout.clusters());
    BitSet added = reached;
    if (member.current().size() > 0) {
      added = (BitSet) reached.clone();
      added.andNot(domains.covering(member.current().clusters()));
    }
    return new MemberDomains(
        reached, added, !member.workload().running(), member.followsOpenClusters());
  }
}
