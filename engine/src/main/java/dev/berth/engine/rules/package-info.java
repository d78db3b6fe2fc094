/**
 * Compiles rule files with Drools and runs them, within limits, to collect their verdicts.
 *
 * <p>A match may hold 1 KiB, so a runaway on a small fleet may take 2 GiB, and a smaller heap ends
 * it sooner. A rule that is stuck in library code ends the run too, but its thread uses a core
 * until that call returns.
 */
@NullMarked
package dev.berth.engine.rules;

import org.jspecify.annotations.NullMarked;
