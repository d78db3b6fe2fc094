/** Internal: the catalogue of what a plan must keep to, one class for each constraint. */
@NullMarked
package dev.berth.engine.constraint;

import org.jspecify.annotations.NullMarked;
