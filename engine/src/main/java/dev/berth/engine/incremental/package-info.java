/** A fleet that changes a little at a time, and the small part of it that a batch needs. */
@NullMarked
package dev.berth.engine.incremental;

import org.jspecify.annotations.NullMarked;
