package dev.berth.adapters.loop;

import dev.berth.engine.model.Workload;

/** A binding as the store has it. Each write gives it a higher version. */
public record Stored(Workload workload, long version) {}
