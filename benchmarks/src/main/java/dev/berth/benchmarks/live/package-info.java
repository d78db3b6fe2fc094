/** Schedulers as processes, on a throw-away control plane. */
@NullMarked
package dev.berth.benchmarks.live;

import org.jspecify.annotations.NullMarked;
