package dev.berth.engine.problem;

import dev.berth.engine.verdict.Reason;

/** How many domains receive replicas. With no limit, {@code max} is the largest int. */
public record Spread(Domains domains, int min, int max, Reason reason) {
  public boolean limited() {
    return max != Integer.MAX_VALUE;
  }
}
