/** The standalone service's objects, kept in SQLite. */
@NullMarked
package dev.berth.adapters.store;

import org.jspecify.annotations.NullMarked;
