/**
 * A CP-SAT model of a fleet and its verdicts, which shares no code with the search or the verifier.
 */
@NullMarked
package dev.berth.benchmarks.exact;

import org.jspecify.annotations.NullMarked;
