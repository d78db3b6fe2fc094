package dev.berth.engine.problem;

import dev.berth.engine.verdict.Reason;

/** How many domains receive replicas. With no limit, {@code max} is the largest int. */
public record Spread(Domains domains, int min, int max, Reason reason) {
  public boolean limited() {
    return max != Integer.MAX_VALUE;
  }

  /** Domains too few or too many. A maximum is missed unless it is proved to hold. */
  public long missedBy(Item item, Layout layout) {
    int reached = domains.reachedBy(layout.clusters());
    boolean over =
        reached > max && DomainCover.of(this, layout.clusters()) != DomainCover.Answer.YES;
    return Math.max(0L, item.least(this, layout.total()) - reached) + (over ? reached - max : 0);
  }

  /** Whether its maximum counts as missed only because no proof was found that it holds. */
  public boolean inDoubt(Layout layout) {
    return DomainCover.of(this, layout.clusters()) == DomainCover.Answer.UNKNOWN;
  }

  /** Its bounds, in words. */
  public String range() {
    String bounds =
        !limited() ? "at least " + min : min == max ? "exactly " + min : min + " to " + max;
    return bounds + (max == 1 ? " domain" : " domains");
  }
}
