package dev.berth.engine.problem;

import java.util.BitSet;

/**
 * The domains of one member of a group. The sets are never changed.
 *
 * @param added those that it did not have before the plan
 * @param newcomer whether it ran nowhere before the plan
 * @param strict whether it may use only what every peer has, because weights split it over that
 */
public record MemberDomains(BitSet domains, BitSet added, boolean newcomer, boolean strict) {
  /** Whether the two may not both be as they are. What already ran is never at fault. */
  boolean conflictsWith(MemberDomains peer, boolean together) {
    return together
        ? !follows(peer) || !peer.follows(this)
        : added.intersects(peer.domains) || peer.added.intersects(domains);
  }

  /** The same, with no excuse for what already ran. */
  boolean atOddsWith(MemberDomains peer, boolean together) {
    return together
        ? conflictsWith(peer, true)
            || !(within(domains, peer.domains) || within(peer.domains, domains))
        : domains.intersects(peer.domains);
  }

  private boolean follows(MemberDomains peer) {
    return within(added, peer.domains)
        || (!strict && peer.newcomer && within(peer.domains, domains));
  }

  private static boolean within(BitSet inner, BitSet outer) {
    for (int bit = inner.nextSetBit(0); bit >= 0; bit = inner.nextSetBit(bit + 1)) {
      if (!outer.get(bit)) {
        return false;
      }
    }
    return true;
  }
}
