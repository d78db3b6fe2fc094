/** The order in which changes are made, so that no wave counts on room that is not yet free. */
@NullMarked
package dev.berth.engine.waves;

import org.jspecify.annotations.NullMarked;
