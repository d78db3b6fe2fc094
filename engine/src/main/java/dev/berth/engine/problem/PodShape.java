package dev.berth.engine.problem;

import dev.berth.engine.model.NodeClaim;

/** What one pod takes, by resource index, and which nodes it accepts. Equal shapes share an id. */
public record PodShape(int id, int[] resources, long[] amounts, NodeClaim claim) {}
