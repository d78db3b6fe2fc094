package dev.berth.engine.explain;

import dev.berth.engine.plan.Cause;

/**
 * Why a workload has no layout.
 *
 * @param cause the same for every workload that is stuck in this way
 * @param resource the one that is short, if the cause names one
 * @param text with this workload's numbers
 */
record Finding(String rule, Cause cause, String resource, String text, boolean curable) {
  static final Finding OUT_OF_TIME =
      new Finding(
          "",
          Cause.OUT_OF_TIME,
          "the search was cut short before it found a layout or a cause",
          true);
  static final Finding NO_LAYOUT_FOUND =
      new Finding(
          "", Cause.NO_LAYOUT_FOUND, "no valid layout was found within the search's effort", true);

  Finding(String rule, Cause cause, String text, boolean curable) {
    this(rule, cause, "", text, curable);
  }
}
