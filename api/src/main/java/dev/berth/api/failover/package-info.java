/** The commands for losing and gaining clusters. */
@NullMarked
package dev.berth.api.failover;

import org.jspecify.annotations.NullMarked;
