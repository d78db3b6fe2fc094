/** Keeps Services on the clusters of their pods. */
@NullMarked
package dev.berth.engine.follow;

import org.jspecify.annotations.NullMarked;
