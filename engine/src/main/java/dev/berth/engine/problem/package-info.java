/** Internal: a fleet and its verdicts as numbers, and the books that track a plan in the making. */
@NullMarked
package dev.berth.engine.problem;

import org.jspecify.annotations.NullMarked;
