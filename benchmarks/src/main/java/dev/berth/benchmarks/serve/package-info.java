/** A server in a process of its own, and clients that load it on loopback. */
@NullMarked
package dev.berth.benchmarks.serve;

import org.jspecify.annotations.NullMarked;
