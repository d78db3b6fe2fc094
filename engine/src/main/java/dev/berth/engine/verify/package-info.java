/**
 * Internal: checks a plan against the verdicts, with plain code that shares nothing with the
 * search.
 */
@NullMarked
package dev.berth.engine.verify;

import org.jspecify.annotations.NullMarked;
