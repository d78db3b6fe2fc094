/** What makes one valid plan better than another, and in which order. */
@NullMarked
package dev.berth.engine.objective;

import org.jspecify.annotations.NullMarked;
