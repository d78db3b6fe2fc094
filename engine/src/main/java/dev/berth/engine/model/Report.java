package dev.berth.engine.model;

import org.jspecify.annotations.Nullable;

/**
 * What one cluster says about its copy of a workload: an entry of {@code aggregatedStatus}.
 *
 * @param message why the copy could not be applied; else empty
 * @param health Healthy, Unhealthy or Unknown
 * @param status the copy's own status, as maps, lists and scalars; null if it has none
 */
public record Report(
    String cluster, boolean applied, String message, String health, @Nullable Object status) {}
