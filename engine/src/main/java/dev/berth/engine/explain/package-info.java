/**
 * Internal: turns a finished ledger into decisions, and says why by asking the code that decided.
 */
@NullMarked
package dev.berth.engine.explain;

import org.jspecify.annotations.NullMarked;
