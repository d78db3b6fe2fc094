/** Operations on a running fleet: which settled bindings move, and in which order. */
@NullMarked
package dev.berth.engine.rebalance;

import org.jspecify.annotations.NullMarked;
