/** Compiles rule files with Drools and runs them, within limits, to collect their verdicts. */
@NullMarked
package dev.berth.engine.rules;

import org.jspecify.annotations.NullMarked;
