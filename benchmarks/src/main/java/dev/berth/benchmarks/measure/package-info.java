/** Timing of whole processes, and the tables and charts that show it. */
@NullMarked
package dev.berth.benchmarks.measure;

import org.jspecify.annotations.NullMarked;
