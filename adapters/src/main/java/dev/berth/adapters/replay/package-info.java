/** Replays a trace of jobs through the scheduling loop, on a virtual clock, and sums it up. */
@NullMarked
package dev.berth.adapters.replay;

import org.jspecify.annotations.NullMarked;
