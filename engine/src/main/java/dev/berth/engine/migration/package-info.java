/** Shifts work from one cluster to another, a share at a time. */
@NullMarked
package dev.berth.engine.migration;

import org.jspecify.annotations.NullMarked;
