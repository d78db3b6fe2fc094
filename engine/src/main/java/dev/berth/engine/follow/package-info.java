/** Keeps Services, and the objects that pods name, on the clusters of those pods. */
@NullMarked
package dev.berth.engine.follow;

import org.jspecify.annotations.NullMarked;
