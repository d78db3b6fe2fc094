package dev.berth.engine.problem;

/** {@code count} pods of one part of a unit, on one node of a cluster's {@link NodePool}. */
public record NodeAssignment(int cluster, int node, int part, int count) {}
