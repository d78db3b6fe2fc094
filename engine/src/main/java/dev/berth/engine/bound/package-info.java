/** What the Lagrangian relaxations share: prices for rows, and the search for good ones. */
@NullMarked
package dev.berth.engine.bound;

import org.jspecify.annotations.NullMarked;
