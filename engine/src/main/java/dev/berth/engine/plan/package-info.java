/** What planning takes as options and gives as its result. */
@NullMarked
package dev.berth.engine.plan;

import org.jspecify.annotations.NullMarked;
