/** JMH benchmarks of the engine's inner loops. */
@NullMarked
package dev.berth.benchmarks.micro;

import org.jspecify.annotations.NullMarked;
