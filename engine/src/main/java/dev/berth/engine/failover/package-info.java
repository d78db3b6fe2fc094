/** Losing clusters and gaining them: eviction, failover, drills and onboarding. */
@NullMarked
package dev.berth.engine.failover;

import org.jspecify.annotations.NullMarked;
