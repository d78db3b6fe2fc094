/** Internal: the joint search over a batch. Only this package uses Timefold. */
@NullMarked
package dev.berth.engine.search;

import org.jspecify.annotations.NullMarked;
