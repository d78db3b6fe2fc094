/** Internal: the joint search over a batch. It runs Timefold. */
@NullMarked
package dev.berth.engine.search;

import org.jspecify.annotations.NullMarked;
