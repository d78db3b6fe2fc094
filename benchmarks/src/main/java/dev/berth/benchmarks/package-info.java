/** The benchmark scenarios and their command line. */
@NullMarked
package dev.berth.benchmarks;

import org.jspecify.annotations.NullMarked;
