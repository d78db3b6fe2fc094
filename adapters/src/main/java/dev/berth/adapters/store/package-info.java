/**
 * The standalone service's objects, kept in SQLite.
 *
 * <p>The file and its log have mode 0600.
 */
@NullMarked
package dev.berth.adapters.store;

import org.jspecify.annotations.NullMarked;
