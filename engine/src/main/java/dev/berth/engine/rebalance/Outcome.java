package dev.berth.engine.rebalance;

/**
 * How far a goal was reached. Its figures are better the lower they are.
 *
 * @param measure what the figures count, such as "bindings pending"
 * @param unbudgeted what the search reaches with no budget; {@code after} if no budget held it back
 */
public record Outcome(
    String goal, String measure, double before, double after, double unbudgeted) {}
