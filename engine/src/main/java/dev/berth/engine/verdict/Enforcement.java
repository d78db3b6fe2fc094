package dev.berth.engine.verdict;

import java.util.Locale;

/** How far a rule's verdicts bind a plan. */
public enum Enforcement {
  /** No plan breaks them. */
  ENFORCED,
  /** A plan may break them, at a penalty. */
  SOFT,
  /** They change nothing, and what breaks them is reported. */
  WARN;

  /** As rule files, flags and reports spell it. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
