/** Internal: dividing replicas, and finding a valid layout for one workload. */
@NullMarked
package dev.berth.engine.layout;

import org.jspecify.annotations.NullMarked;
