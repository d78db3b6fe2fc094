package dev.berth.engine.standing;

import dev.berth.engine.model.Resources;
import java.time.Instant;

/**
 * Capacity that was promised on a cluster, and that the cluster's reports do not show yet.
 *
 * @param units the replicas, or sets of components, that hold room on its nodes
 * @param mark the highest use reported since the promise; only a rise above it can be this work
 */
public record Reservation(
    String cluster, Resources amounts, int units, Resources mark, Instant since) {}
