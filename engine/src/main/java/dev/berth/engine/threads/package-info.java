/** Work on other threads. */
@NullMarked
package dev.berth.engine.threads;

import org.jspecify.annotations.NullMarked;
