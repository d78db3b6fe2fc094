/** The commands and flags for a live control plane. */
@NullMarked
package dev.berth.api.live;

import org.jspecify.annotations.NullMarked;
