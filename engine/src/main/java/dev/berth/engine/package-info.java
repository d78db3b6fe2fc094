/** The engine's entry points. */
@NullMarked
package dev.berth.engine;

import org.jspecify.annotations.NullMarked;
