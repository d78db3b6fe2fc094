package dev.berth.engine.search;

/**
 * How hard to search, in steps rather than time, so that a seed always gives the same plan.
 *
 * @param attempts the most moves to try in a round that places more
 * @param refinements the most moves to try in a round that refines
 * @param patience how many rounds in a row may fail to place more. A rebalance repacks for longer
 *     in proportion
 */
public record Effort(int attempts, int refinements, int patience) {}
