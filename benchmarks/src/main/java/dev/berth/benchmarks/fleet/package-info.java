/** Seeded generators of fleets, as the files that users would have. */
@NullMarked
package dev.berth.benchmarks.fleet;

import org.jspecify.annotations.NullMarked;
