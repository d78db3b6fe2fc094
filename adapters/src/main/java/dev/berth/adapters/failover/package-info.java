/** Reports on failovers, drills, onboarding and a workload's status. */
@NullMarked
package dev.berth.adapters.failover;

import org.jspecify.annotations.NullMarked;
